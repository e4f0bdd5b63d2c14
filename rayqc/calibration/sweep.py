"""Sweeps each picture threshold through the real views, and scores it against labels frame by frame."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from rayqc.calibration.labels import Label
from rayqc.judging.config import Config, Configs, Threshold
from rayqc.judging.relations import literal, rows_of
from rayqc.judging.rulebook import Rulebook
from rayqc.judging.session import Session

PERCENTILES = (0.1, 1, 25, 50, 95, 99)

# A threshold whose F1 is this near the best is as good.
_F1_SLACK = 0.02


class Knob(NamedTuple):
    rule: str
    name: str
    metric: str
    variant: str | None
    values: Sequence[float]

    @property
    def setting(self) -> str:
        return f"{self.rule}.{self.name}"

    @property
    def flags_low_values(self) -> bool:
        return self.name.startswith("max_")


KNOBS = (
    Knob("black", "min_black_ratio", "black_ratio", None, (0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)),
    Knob("exposure", "min_black_ratio", "black_ratio", "dark", (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 0.98)),
    Knob("exposure", "max_peak_gray", "peak_gray", "dark", (10, 20, 30, 42, 55, 70, 90, 120, 160)),
    Knob("exposure", "min_bright_ratio", "bright_ratio", "bright", (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 0.98)),
    Knob("exposure", "min_gray_step", "abs(gray_step)", "hunting", (1, 2, 3, 6, 12, 20, 35, 60, 100)),
    Knob("blur", "max_lap_var", "lap_var", None, (0, 1, 2, 3, 5, 8, 12, 20, 35, 60, 100, 200, 400, 800, 1600)),
    Knob("blur", "max_sharpness", "edge_sharpness", None, (0.1, 0.15, 0.18, 0.21, 0.25, 0.3, 0.35, 0.4, 0.5)),
    Knob("freeze", "max_mad", "mad", None, (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 2, 4)),
    Knob("freeze", "max_changed_ratio", "changed_ratio", None, (0, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2)),
    Knob("freeze", "max_block_change", "block_change", None, (0.2, 0.5, 1, 2, 3, 5, 8, 15)),
)


class Point(Struct):
    value: float
    precision: float
    recall: float
    f1: float
    flagged_frames: int
    clips_found: int
    """Faulty clips in which most of the fault is flagged."""


class Sweep(Struct):
    camera: str
    setting: str
    metric: str
    fault: str
    faulty_clips: int
    clean_percentiles: list[float]
    faulty_percentiles: list[float]
    gap: float
    """Between the 1st and 99th percentiles that face each other; negative where they overlap."""
    points: list[Point]
    current: float
    best: float
    """Of the highest F1, the value that flags least."""
    recommended: float
    holds_from: float
    """The margin: every swept value from here to `holds_to` is about as good."""
    holds_to: float


def sweep(session: Session, labels: Sequence[Label], current: dict[tuple[str, str], float]) -> Iterator[Sweep]:
    """`current` has each camera's value of each setting."""
    session.rows(f"create table labels as {rows_of(Label, labels)}")
    session.rows(_LABELLED_FRAMES)
    original = session.configs
    for knob in KNOBS:
        variant = (
            "true" if knob.variant is None else f"coalesce(variant, {literal(knob.variant)}) = {literal(knob.variant)}"
        )
        is_target = f"rule = {literal(knob.rule)} and {variant}"
        spreads = session.rows(
            _PERCENTILES.format(metric=knob.metric, is_target=is_target, shares=[p / 100 for p in PERCENTILES])
        )
        if not spreads:
            continue
        # Inside a fault that explains this rule's findings, what it flags is neither a hit nor a false alarm.
        causes = Rulebook().rules[knob.rule].explained_by
        points: dict[str, list[Point]] = {row["camera"]: [] for row in spreads}
        # The fixed values are far apart, and the best one often lies just past the faults' own.
        edges = (float(f"{row['faulty'][4 if knob.flags_low_values else 1]:.2g}") for row in spreads)
        for value in sorted({*knob.values, *edges, *(current[camera, knob.setting] for camera in points)}):
            session.retune(retuned(original, knob, value), knob.setting)
            for row in session.rows(_SCORES.format(rule=knob.rule, variant=variant, is_target=is_target), [causes]):
                if row["camera"] in points:
                    points[row["camera"]].append(_point(value, row))
        session.retune(original, knob.setting)
        for row in spreads:
            yield _summarise(knob, row, points[row["camera"]], current[row["camera"], knob.setting])


def retuned(configs: Configs, knob: Knob, value: float) -> Configs:
    tuned = {config: Config(config.given) for config in set(configs.values())}
    for config in tuned.values():
        config.thresholds.append(Threshold(None, None, knob.rule, knob.name, value))
    return {name: tuned[config] for name, config in configs.items()}


def _point(value: float, row: dict[str, int]) -> Point:
    precision = row["hits"] / row["flagged"] if row["flagged"] else 1.0
    recall = row["hits"] / row["faulty"] if row["faulty"] else 1.0
    f1 = 2 * precision * recall / (precision + recall) if row["hits"] else 0.0
    return Point(value, precision, recall, f1, row["flagged"], row["clips_found"])


def _summarise(knob: Knob, spread: dict, points: list[Point], current: float) -> Sweep:
    cautious_first = points if knob.flags_low_values else points[::-1]
    best = max(cautious_first, key=lambda point: (round(point.f1, 4), -point.flagged_frames))
    # The good values around the best, on as many clips as it.
    runs = [
        list(run)
        for is_good, run in groupby(
            cautious_first, lambda p: p.f1 >= best.f1 - _F1_SLACK and p.clips_found >= best.clips_found
        )
        if is_good
    ]
    good = [point.value for point in next(run for run in runs if best in run)]
    # A value is changed only when it is not good, or lies at the edge towards false alarms.
    is_kept = not best.f1 or current in (good[:-1] if len(good) > 2 and good[-1] != cautious_first[-1].value else good)
    clean, faulty = spread["clean"], spread["faulty"]
    gap = clean[1] - faulty[-1] if knob.flags_low_values else faulty[1] - clean[-1]
    fault = knob.variant or knob.rule
    recommended = current if is_kept else good[(len(good) - 1) // 2]
    return Sweep(
        spread["camera"], knob.setting, knob.metric, fault, spread["clips"], clean, faulty, gap, points,
        current, best.value, recommended, min(good), max(good),
    )  # fmt: skip


_LABELLED_FRAMES = """
    create table labelled_frames as
    select frame.*, fault.rule, fault.variant
    from picture_frames as frame
    semi join labels as seen
        on frame.dataset = seen.dataset and frame.episode_index = seen.episode_index and frame.camera = seen.camera
        and coalesce(frame_index >= seen.start_frame and frame_index < seen.end_frame, true)
    left join labels as fault
        on frame.dataset = fault.dataset and frame.episode_index = fault.episode_index and frame.camera = fault.camera
        and frame_index >= fault.start_frame and frame_index < fault.end_frame and fault.rule is not null
    where frame_index > 0
"""

_PERCENTILES = """
    select
        camera,
        quantile_cont({metric}::double, {shares}) filter (rule is null) as clean,
        quantile_cont({metric}::double, {shares}) filter ({is_target}) as faulty,
        count(distinct clip_id) filter ({is_target}) as clips
    from labelled_frames
    group by camera
    having clean is not null and faulty is not null
    order by camera
"""

_SCORES = """
    with marked as (
        select frame.camera, frame.clip_id,
            coalesce({is_target}, false) as is_faulty, found.clip_id is not null as is_flagged
        from labelled_frames as frame
        left join (select clip_id, start_frame, end_frame from rule_{rule} where {variant}) as found
            on frame.clip_id = found.clip_id and frame_index >= start_frame and frame_index < end_frame
        where coalesce(frame.rule not in ?::varchar[], true)
    ),
    by_clip as (
        select camera, count_if(is_faulty) as faulty, count_if(is_flagged) as flagged,
            count_if(is_faulty and is_flagged) as hits
        from marked
        group by camera, clip_id
    )
    select camera, sum(faulty) as faulty, sum(flagged) as flagged, sum(hits) as hits,
        count_if(2 * hits > faulty) as clips_found
    from by_clip
    group by camera
"""
