"""Chooses the plots of an episode, and those that show what decided a finding."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from rayqc.outputs.review.listing import Row
from rayqc.outputs.review.plots import Limit, Plot, Span, Values, View, plot
from rayqc.outputs.review.series import Joint, Series
from rayqc.outputs.terminal.text import short_camera

_CHANGES = {"mad", "block_mad", "block_mad_two_back", "block_change", "gray_step", "lap_var"}
_ALSO_SHOWN = {
    "exposure": [["mean_gray"]],
    "stray-frames": [["block_mad", "block_mad_two_back"], ["seam"]],
    "channel-swap": [["warmth", "coolness"]],
}
_NEED_THE_ARMS = {"freeze", "low-frame-rate"}
_OF_MOTION = {"cameras-crossed", "camera-name", "video-lag", "joined-episodes", "idle", "empty-take", "stale-feed"}
_OF_ALL_ACTIONS = {"action-state-mismatch", "filler-action", "next-state"}
_OF_TIMESTAMPS = {"timestamps", "frame-lookup"}
# A test that accounts for fewer of a finding's frames did not decide it.
_LEAST_SHARE = 0.1
_MOST_SIZE_RATIO = 4
_POINTS_OF_ALL_JOINTS = 40_000


def episode_plots(series: Series, view: View) -> list[Plot]:
    """Motion first, then each state with its action."""
    own_view = replace(view, stretches=min(view.stretches, max(50, _POINTS_OF_ALL_JOINTS // (len(series.joints) or 1))))
    states = {joint.dimension.id for joint in series.joints if joint.dimension.side == "state"}
    leading = (joint for joint in series.joints if joint.dimension.drives not in states)
    joints = (each for joint in leading for each in _joint_plots(series, joint, own_view))
    return _drawn([*_motion_plots(series, view), *joints])


def finding_plots(series: Series, finding: Row, view: View) -> list[Plot]:
    rule, fault = finding["rule"], (finding.get("start_frame", 0), finding.get("end_frame", series.length))
    named = (joint for joint in series.joints if joint.label == finding.get("dimension"))
    if joint := next(named, None) or (_busiest_action(series) if rule in _OF_ALL_ACTIONS else None):
        usual = zip(("usual low", "usual high"), joint.usual_range, strict=True)
        limits = [Limit(name, end) for name, end in usual if end is not None and rule == "extreme-value"]
        return _drawn(_joint_plots(series, joint, view, fault, limits))
    if rule in _OF_TIMESTAMPS and series.steps_s is not None:
        title = "seconds between rows"
        return _drawn(
            [plot(title, {title: series.steps_s}, view, limits=[Limit("1 / fps", 1 / series.fps)], is_whole=True)]
        )
    if rule in _OF_MOTION:
        return _drawn(_motion_plots(series, view))
    speeds = [_speed_plot(series, view)] if rule in _NEED_THE_ARMS else []
    return _drawn([*_picture_plots(series, finding, view, fault), *speeds])


def _busiest_action(series: Series) -> Joint | None:
    driving = (
        joint for joint in series.joints if joint.dimension.drives is not None and joint.dimension.role == "joint"
    )
    return max(driving, key=lambda joint: float(np.nansum(np.abs(np.diff(joint.values)))), default=None)


def _drawn(plots: Iterable[Plot | None]) -> list[Plot]:
    return [each for each in plots if each]


def _speed_plot(series: Series, view: View) -> Plot | None:
    return plot("arm speed", series.speeds, view, is_root=True)


def _motion_plots(series: Series, view: View) -> Iterator[Plot | None]:
    yield _speed_plot(series, view)
    changes = {short_camera(camera): metrics["block_mad"] for camera, metrics in series.metrics.items()}
    yield plot("picture change", changes, view, is_root=True)


def _picture_plots(series: Series, finding: Row, view: View, fault: Span) -> Iterator[Plot | None]:
    """Of the rule's tests, those that the finding's frames really fail."""
    camera, rule = finding.get("camera", ""), finding["rule"]
    if not (metrics := series.metrics.get(camera)):
        return
    is_explained = np.zeros(len(metrics["mad"][slice(*fault)]), bool)
    limits: dict[str, list[Limit]] = defaultdict(list)
    for gauge in series.gauges.get(camera, []):
        if gauge.rule == rule and gauge.variant in (None, finding.get("variant")):
            values = metrics[gauge.metric]
            fails = (np.less_equal if gauge.is_low_bad else np.greater_equal)(values[slice(*fault)], gauge.threshold)
            if (fails & ~is_explained).sum() > _LEAST_SHARE * len(fails) * is_explained.any():
                is_explained |= fails
                limits[gauge.metric].append(Limit(gauge.basis, gauge.threshold))
    for name, own in limits.items():
        yield plot(name, {name: metrics[name]}, view, fault=fault, limits=own, is_root=name in _CHANGES)
    for names in _ALSO_SHOWN.get(rule, []):
        yield plot(names[0], {name: metrics[name] for name in names}, view, fault=fault, is_whole=True)


def _joint_plots(
    series: Series, joint: Joint, view: View, fault: Span | None = None, limits: list[Limit] | None = None
) -> Iterator[Plot | None]:
    """The joint with the state or the actions that are paired with it. Only positions of one size share an axis."""
    own, together, apart = joint.dimension, {joint.dimension.side: joint.values}, []
    for other in series.joints:
        if own.id == other.dimension.drives or own.drives == other.dimension.id:
            action = own if own.side == "action" else other.dimension
            is_alike = action.kind in ("absolute", "next-state") and _are_of_one_size(joint.values, other.values)
            if is_alike and other.dimension.side not in together:
                together[other.dimension.side] = other.values
            else:
                apart.append(other)
    yield plot(joint.label, together, view, fault=fault, limits=limits or ())
    for other in apart:
        yield plot(other.label, {other.dimension.side: other.values}, view, fault=fault)


def _are_of_one_size(one: Values, other: Values) -> bool:
    """Whether the one that moves more would still fill a fair part of their common axis."""
    if not np.isfinite(one).any() or not np.isfinite(other).any():
        return True
    ends = np.array([np.nanpercentile(each, [2, 98]) for each in (one, other)])
    return bool(np.ptp(ends) <= _MOST_SIZE_RATIO * np.ptp(ends, axis=1).max())
