"""What every reader returns: a dataset as its metadata declares it, with the files that were found."""

from msgspec import Struct

from rayqc.datasets.identity import KnownFile
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location

LOOSE = "videos"
"""The version of a dataset that is only videos, with no LeRobot metadata."""

BOOKKEEPING_COLUMNS = ("timestamp", "frame_index", "episode_index", "index", "task_index")


class Feature(Struct):
    key: str
    dtype: str
    shape: list[int] | None
    names: list[str] | None = None
    # The rest describes cameras.
    is_depth: bool = False
    width: int | None = None
    height: int | None = None
    codec: str | None = None
    pixel_format: str | None = None
    fps: float | None = None

    @property
    def is_camera(self) -> bool:
        return self.dtype in ("video", "image")


class EpisodeField(Struct, gc=False):
    """A column of the episode table that is no part of the format, such as an operator."""

    name: str
    value: str


class Episode(Struct, gc=False):
    episode_index: int
    length: int | None
    tasks: list[str] = []
    from_index: int | None = None
    to_index: int | None = None
    data_path: str | None = None
    is_listed: bool = True
    """False when only file names or totals tell of the episode."""
    next_state_columns: list[str] = []
    """Its columns, such as body_source, whose text declares that actions are the next state."""
    is_piece: bool = False
    """An export cut it out of a longer episode."""
    fields: list[EpisodeField] = []


class Clip(Struct, gc=False):
    """One camera's part in one episode."""

    episode_index: int
    camera: str
    path: str | None
    is_present: bool
    length: int | None
    fps: float
    from_s: float = 0.0
    to_s: float | None = None
    """As declared. The loader ignores it."""
    end_s: float | None = None
    """Where the episode's frames end; None for the end of the file."""


class Task(Struct):
    task_index: int | None
    text: str | None


class Statistics(Struct):
    """A feature's stored statistics, flattened."""

    feature: str
    min: list[float | None] | None = None
    max: list[float | None] | None = None
    mean: list[float | None] | None = None
    std: list[float | None] | None = None
    q01: list[float | None] | None = None
    q99: list[float | None] | None = None


class Slice(Struct):
    """A named range of a vector, from modality.json."""

    role: str
    name: str
    feature: str
    start: int
    end: int
    is_absolute: bool | None = None


class Problem(Struct):
    """A deviation that only a reader can see. SQL decides how much it matters."""

    code: str
    path: str
    detail: str
    episode_index: int | None = None
    camera: str | None = None


class Dataset(Struct):
    name: str
    source: str
    version: str
    fps: float
    robot_type: str | None = None
    total_episodes: int | None = None
    total_frames: int | None = None
    total_tasks: int | None = None
    total_videos: int | None = None
    features: list[Feature] = []
    episodes: list[Episode] = []
    clips: list[Clip] = []
    tasks: list[Task] = []
    annotated_episodes: list[int | None] | None = None
    statistics: list[Statistics] = []
    slices: list[Slice] = []
    problems: list[Problem] = []
    state_table: str | None = None
    """The file that loose videos were given their rows by, and a hash of it."""
    state_table_hash: str | None = None

    @property
    def cameras(self) -> list[Feature]:
        return [feature for feature in self.features if feature.is_camera]


class Source(Struct):
    """A dataset together with where its files are."""

    dataset: Dataset
    root: Location
    files: dict[str, FileInfo]
    data_files: list[str] = []
    episode_statistics_files: list[str] = []
    score_files: list[str] = []
    rebuilt: dict[str, bytes] = {}
    """Files that the reader made, rows among them. They are kept in the lake, where every node sees them."""
    known: dict[str, KnownFile] = {}
    """What has been found of the content of each file that it has had."""


def names_camera(name: str, key: str) -> bool:
    """A camera goes by its full key or by the key's last parts."""
    return key == name or key.endswith(f".{name}")
