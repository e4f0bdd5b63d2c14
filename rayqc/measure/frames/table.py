"""The row and the records of the table `frames`."""

from collections.abc import Hashable, Iterator
from math import ceil

from msgspec import Struct

from rayqc.measure.settings import Levels
from rayqc.measure.table import (
    SECONDS_PER_FILE,
    ClipRecord,
    Subject,
    Table,
)
from rayqc.storage.tables import Byte, Float32

THUMBNAIL_SIDE = 24

_USUAL_SIZE = (640, 480)
_SECONDS_PER_PIXEL = 1e-3 / (640 * 480)
_SECONDS_PER_FRAME = 5e-5
# A long episode is split by its own size alone, so that keys never depend on the worker count.
_PIECE_S = 1.0


class FrameRow(Struct):
    record_key: int
    clip_id: int
    episode_index: int
    video_path: str
    frame_index: int
    timestamp_ns: int
    frame_end_ns: int
    is_surplus: bool
    """The frame lies after the episode's last row."""
    mean_gray: float
    black_ratio: float
    bright_ratio: float
    lap_var: float
    tenengrad: float
    mad: float | None
    changed_ratio: float | None
    edge_sharpness: Float32
    """The share of the strong edges' rise over seven pixels that happens within one, at 640 wide."""
    edge_strength: Float32
    """The strongest rise, in gray levels."""
    warmth: Float32
    """The root mean square of how far red exceeds blue; `coolness` is the reverse."""
    coolness: Float32
    warmth_by_light: Float32
    """How much more red exceeds blue in pixels a standard deviation lighter; `warmth_by_hue`, in greener ones."""
    warmth_by_hue: Float32
    peak_gray: Float32
    """The brightest block of the thumbnail; `contrast` is the standard deviation of its blocks."""
    contrast: Float32
    block_mad: Float32 | None
    """The mean change of a block since the previous frame; `block_change` is the largest."""
    block_change: Float32 | None
    shift_x: Float32 | None
    """How far the picture moved, in widths. `shift_fit` is the share of the change that this explains."""
    shift_y: Float32 | None
    shift_fit: Float32 | None
    moved_share: Float32 | None
    """Of the blocks that hold an edge, the share that changed."""
    seam: Float32
    """The largest change from one row of pixels to the next, over those just above and below."""
    block_mad_two_back: Float32 | None
    fingerprint: int | None
    frame_width: int
    """As decoded, which need not be what the container states."""
    frame_height: int
    is_keyframe: bool
    gray_step: Float32 | None
    """The change of mean_gray since the previous frame. Stored so that SQL need not sort frames to find it."""
    lap_var_ratio: Float32 | None
    """lap_var over the previous frame's, likewise."""
    thumbnail: list[Byte] | None
    """Gray, THUMBNAIL_SIDE square, row by row. Only the first and the last frame of a record have one."""
    still_thumbnail: list[Byte] | None
    """What stays still in the record: the median of a few thumbnails. It is on the first frame, as is:"""
    rotation: int | None
    """The degrees by which the video's tag asks a player to turn it."""


_FIELDS = FrameRow.__struct_fields__
MEASURED_COLUMNS = _FIELDS[_FIELDS.index("mean_gray") : _FIELDS.index("gray_step")]
"""What the meter writes, in its order. A new per-frame measurement is a field above and a value there."""


class FrameRecord(ClipRecord, gc=False):
    """A time range of one episode in one file: the `piece`-th of `pieces` equal shares of its frames."""

    clip_id: int
    piece: int
    pieces: int
    levels: Levels

    @property
    def frames(self) -> float:
        return (self.clip.length or 0) / self.pieces

    @property
    def stream(self) -> Hashable:
        return self.clip.camera, self.levels


def _plan(subject: Subject) -> Iterator[FrameRecord]:
    source, levels = subject.source, subject.settings.levels
    cameras = {camera.key: camera for camera in source.dataset.cameras}
    present = (clip for clip in source.dataset.clips if clip.is_present)
    for clip in sorted(present, key=lambda clip: (clip.camera, clip.path, clip.from_s, clip.episode_index)):
        assert clip.path is not None
        camera = cameras[clip.camera]
        pixels = min(abs((camera.width or _USUAL_SIZE[0]) * (camera.height or _USUAL_SIZE[1])), 8192 * 4320)
        file = source.files[clip.path]
        # No frame takes less than a byte, whatever the metadata claims.
        cost_s = min(clip.length or 0, file.size) * (pixels * _SECONDS_PER_PIXEL + _SECONDS_PER_FRAME)
        pieces = min(max(1, ceil(cost_s / _PIECE_S)), 10_000)
        window = (clip.episode_index, clip.camera, clip.from_s, clip.end_s, clip.length, clip.fps)
        clip_id = TABLE.key(source, clip.path, window, pieces, levels)
        for piece in range(pieces):
            yield FrameRecord(
                TABLE.name, clip_id + piece, clip.path, file, cost_s / pieces + SECONDS_PER_FILE,
                clip, clip_id, piece, pieces, levels,
            )  # fmt: skip


TABLE = Table(
    "frames",
    FrameRow,
    1,
    _plan,
    "rayqc.measure.frames.measurer:FrameMeasurer",
    partitions=("dataset", "camera"),
    is_small=False,
)
