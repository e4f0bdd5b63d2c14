"""Each source episode, with what the audit found in it and whether any of it may be exported."""

from collections.abc import Mapping, Sequence
from math import prod

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from rayqc.errors import RayqcError, unknown_name
from rayqc.judging.session import Session
from rayqc.outputs.export.dataset.options import Options
from rayqc.outputs.export.dataset.origin import Origin
from rayqc.outputs.export.dataset.timing import true_times
from rayqc.outputs.export.repairs.edits import Edits, apply_repair

Key = tuple[str, int]
"""A dataset and an episode of it."""
Span = tuple[int, int]
"""Rows [start, end)."""


class Fault(Struct):
    rule: str
    camera: str | None
    treatment: str
    implied_status: str | None
    start_frame: int | None
    end_frame: int | None
    repair: str | None
    is_moved: bool = False
    """A person moved its cut, which is then among their own."""


class Take(Struct):
    dataset: str
    episode_index: int
    status: str
    decision: str | None
    tasks: list[str]
    task_indexes: list[int | None]
    path: str
    rows: int
    fps: float
    duration_s: float
    corrected_task: str | None
    times: NDArray[np.float64] | None = None
    """When each row was recorded, where that is not row / fps."""
    faults: list[Fault] = []
    """Those that are neither mended nor repaired."""
    own_cuts: list[Fault] = []
    """Those that a person made. They hold even where the episode is kept by decision."""
    edits: Edits = msgspec.field(default_factory=Edits)
    repaired: list[str] = []
    left_out_for: str | None = None
    spans: list[Span] = []
    """What is exported."""
    cut_for: list[str] = []
    split: str = "train"

    @property
    def key(self) -> Key:
        return self.dataset, self.episode_index

    def seconds(self, start: int, end: int) -> float:
        if self.times is None:
            return (end - start) / self.fps
        return float(self.times[end - 1] - self.times[start]) + 1 / self.fps


CHOSEN = "(select unnest($1) as dataset, unnest($2) as episode_index)"
"""A table of some takes, whose parameters `keys_of` gives."""


def keys_of(takes: Sequence[Take]) -> list[list[str] | list[int]]:
    return [[take.dataset for take in takes], [take.episode_index for take in takes]]


_TAKES = """
    select
        dataset, episode_index, status, decision, tasks, coalesce(task_indexes, []) as task_indexes,
        coalesce(path, '') as path, coalesce(rows, 0) as rows, episodes.fps, episodes.duration_s, corrected_task,
        -- Shuffled rows are sorted as they are written.
        if(frame_break_row is null, timestamps, list_sort(timestamps)) as timestamps
    from selection
    join episodes using (dataset, episode_index)
    join (select dataset, episode_index, corrected_task from outcomes) using (dataset, episode_index)
    left join episode_rows using (dataset, episode_index)
    left join row_timestamps using (record_key, episode_index)
    order by list_position(?, dataset), episode_index
"""

# A finding on the whole dataset counts against no episode, and its repair applies to each.
_FAULTS = """
    select dataset, episode_index, rule, camera, treatment, implied_status, start_frame, end_frame, repair,
        decision.value = 'cut' is true as is_moved
    from (
        from reviewed_findings where episode_index is not null
        union all by name
        select findings.* replace (episodes.episode_index as episode_index, null as implied_status)
        from findings join episodes using (dataset)
        where findings.episode_index is null and repair is not null
    )
    where treatment <> 'mend'
    order by weight desc, rule, camera, start_frame
"""


def read_takes(session: Session, origins: Mapping[str, Origin], options: Options, strict: bool) -> dict[Key, Take]:
    """`session` has the table `selection`."""
    repairs = _repairs(session, options)
    takes = {}
    for row in session.rows(_TAKES, [list(origins)]):
        stored, take = row.pop("timestamps"), Take(**row)
        take.times = None if stored is None else true_times(np.array(stored, np.float64), take.fps)
        if take.rows:
            take.duration_s = take.seconds(0, take.rows)
        takes[take.key] = take
    for row in session.rows(_FAULTS):
        take, fault = takes[row.pop("dataset"), row.pop("episode_index")], Fault(**row)
        if fault.repair and (name := repairs.get((take.dataset, fault.rule))):
            apply_repair(take.edits, name, fault.rule, fault.camera, fault.repair)
            take.repaired.append(fault.rule)
        elif fault.implied_status:
            take.faults.append(fault)
    for row in session.rows("from manual_cuts"):
        cut = Fault("your cut", None, "cut", None, row["start_frame"], row["end_frame"], None)
        takes[row["dataset"], row["episode_index"]].own_cuts.append(cut)
    for take in takes.values():
        take.left_out_for = _objection(take, options, strict)
        if take.left_out_for is None:
            _refuse_impossible(take, origins[take.dataset])
    return takes


def _repairs(session: Session, options: Options) -> dict[tuple[str, str], str]:
    """The repair of each dataset and rule that was asked for."""
    offered = {
        (dataset, rule.name): rule.repair
        for dataset, config in session.configs.items()
        for rule in config.rulebook.rules.values()
        if rule.repair
    }
    names = {rule for _, rule in offered}
    for name in set(options.repair) - names:
        raise unknown_name("rule with a repair", name, names)
    return {key: repair for key, repair in offered.items() if key[1] in options.repair}


def _objection(take: Take, options: Options, strict: bool) -> str | None:
    if take.decision:
        return None if take.decision == "keep" else "your decision"
    against = (fault for fault in take.faults if strict or fault.implied_status != "WARN")
    return next((fault.rule for fault in against if not (options.salvage and fault.treatment == "cut")), None)


def _refuse_impossible(take: Take, origin: Origin) -> None:
    if not take.rows:
        raise RayqcError(f"Episode {take.episode_index} of {take.dataset} has no rows that can be read. Exclude it.")
    if take.repaired:
        edits, cameras = take.edits, {camera.key: camera for camera in origin.dataset.cameras}
        widths = {
            feature.key: prod(feature.shape or [1]) for feature in origin.dataset.features if not feature.is_camera
        }
        for each in edits.rescalings:
            if not 0 <= each.index < widths.get(each.feature, 0):
                raise RayqcError(f"--repair {take.repaired[0]}: {take.dataset} has no {each.feature}[{each.index}].")
        for key in {*edits.exported_as, *edits.lags, *edits.exchanged_channels} - cameras.keys():
            raise RayqcError(f"--repair {take.repaired[0]}: {unknown_name('camera', key, cameras)}")
        for old, new in edits.exported_as.items():
            if old in origin.ignored_cameras:
                raise RayqcError(f"{old} of {take.dataset} is ignored, so it cannot take the place of {new}.")
            if len({(cameras[key].dtype, cameras[key].width, cameras[key].height) for key in (old, new)}) > 1:
                raise RayqcError(f"{old} and {new} of {take.dataset} differ in size or kind, and cannot be exchanged.")
