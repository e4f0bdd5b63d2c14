"""The measurements behind findings, from the lake: curves over time, histograms and thresholds."""

from collections import defaultdict
from typing import Any, NamedTuple

from rayqc.judging.relations import literal
from rayqc.judging.session import Session

CURVE_POINTS = 400
HISTOGRAM_EPISODES = 300
_BINS = 40


class Gauge(NamedTuple):
    """A metric, and the setting that it is held against."""

    metric: str
    setting: str | None
    is_low_bad: bool


_BLACK = Gauge("black_ratio", "black.min_black_ratio", False)
_DARK = Gauge("peak_gray", "exposure.max_peak_gray", True)
_BRIGHT = Gauge("bright_ratio", "exposure.min_bright_ratio", False)
_SOFT = Gauge("edge_sharpness", "blur.max_sharpness", True)
_STILL = Gauge("block_change", "freeze.max_block_change", True)
_PLAIN = Gauge("edge_strength", "covered.max_edge_strength", True)
_CHANGE = Gauge("mad", None, False)
_IN_REFERENCE = {
    _DARK: Gauge("black_ratio", "exposure.min_black_ratio", False),
    _SOFT: Gauge("lap_var", "blur.max_lap_var", True),
    _STILL: Gauge("mad", "freeze.max_mad", True),
}
_BY_RULE = {
    "black": _BLACK,
    "exposure dark": _DARK,
    "exposure bright": _BRIGHT,
    "exposure": Gauge("mean_gray", None, False),
    "blur": _SOFT,
    "freeze": _STILL,
    "covered": _PLAIN,
    "channel-swap": Gauge("warmth", None, False),
}
_WITHOUT_CURVE = ("reprojection-mismatch", "instruction-mismatch")


class Gauges:
    def __init__(self, session: Session, dataset: str) -> None:
        self._session, self._dataset = session, literal(dataset)
        self._is_reference = session.configs[dataset].preset == "reference"
        settings = {gauge.setting for gauge in (*_BY_RULE.values(), *_IN_REFERENCE.values()) if gauge.setting}
        values = ", ".join(
            '"{0}".{1}(dataset, camera) as "{0}.{1}"'.format(*setting.split(".")) for setting in sorted(settings)
        )
        rows = session.rows(f"select camera, {values} from cameras where dataset = {self._dataset}")
        self._thresholds = {row["camera"]: row for row in rows}

    def _in_use(self, gauge: Gauge, camera: str) -> Gauge:
        has_plain_blur = gauge == _SOFT and self._thresholds.get(camera, {}).get("blur.max_lap_var")
        is_plain = has_plain_blur or self._is_reference
        return _IN_REFERENCE.get(gauge, gauge) if is_plain else gauge

    def _labelled(self, gauge: Gauge, camera: str) -> dict[str, Any]:
        threshold = self._thresholds.get(camera, {}).get(gauge.setting or "")
        return {"metric": gauge.metric, "setting": gauge.setting, "threshold": threshold and float(threshold)}

    def curves(self, findings: list[dict[str, Any]]) -> list[dict[str, Any] | None]:
        """One for each finding. A long clip is thinned to the worst value of each stretch."""
        gauges = [
            self._in_use(_BY_RULE.get(f"{f['rule']} {f['variant']}") or _BY_RULE.get(f["rule"], _CHANGE), f["camera"])
            for f in findings
        ]
        if not gauges:
            return []
        columns = {g: f"{'min' if g.is_low_bad else 'max'}_{g.metric}" for g in gauges}
        worst = {f"{name[:3]}({gauge.metric}) as {name}" for gauge, name in columns.items()}
        lists = {f"list(round({name}::double, 3) order by at_s) as {name}" for name in columns.values()}
        episodes = ", ".join({str(finding["episode_index"]) for finding in findings})
        rows = self._session.rows(f"""
            with thinned as (
                select episode_index, camera, min(timestamp_s) as at_s, {", ".join(worst)}
                from frame_metrics
                join episodes using (dataset, episode_index)
                where dataset = {self._dataset} and frame_metrics.episode_index in ({episodes})
                group by episode_index, camera, frame_index // (1 + coalesce(length, 0) // {CURVE_POINTS})
            )
            select episode_index, camera, list(round(at_s, 3) order by at_s) as times, {", ".join(lists)}
            from thinned
            group by all
        """)
        clips = {(row["episode_index"], row["camera"]): row for row in rows}
        return [
            {"times": clip["times"], "lines": {gauge.metric: clip[columns[gauge]]}} | self._labelled(gauge, f["camera"])
            if (clip := clips.get((f["episode_index"], f["camera"]))) and f["rule"] not in _WITHOUT_CURVE
            else None
            for f, gauge in zip(findings, gauges, strict=True)
        ]

    def histograms(self, episodes: list[int]) -> dict[str, list[dict[str, Any]]]:
        """By camera, over evenly spaced episodes."""
        sampled = episodes[:: -(-len(episodes) // HISTOGRAM_EPISODES) or 1]
        gauges = {
            camera: [self._in_use(gauge, camera) for gauge in (_BLACK, _DARK, _BRIGHT, _SOFT, _STILL, _PLAIN)]
            for camera in self._thresholds
        }
        metrics = {gauge.metric for of_camera in gauges.values() for gauge in of_camera}
        if not metrics or not sampled:
            return {}
        rows = self._session.rows(f"""
            with measured as (
                select camera, {", ".join(f"{metric}::double as {metric}" for metric in metrics)}
                from frame_metrics
                where dataset = {self._dataset} and episode_index in ({", ".join(map(str, sampled))})
            ),
            stacked as (from measured unpivot (value for metric in ({", ".join(metrics)})) where isfinite(value)),
            widths as (select camera, metric, greatest(max(value), 1) / {_BINS} as width from stacked group by all)
            select camera, metric, width, histogram(least(floor(value / width), {_BINS - 1})::int) as counts
            from stacked
            join widths using (camera, metric)
            group by all
        """)
        counted = {(row["camera"], row["metric"]): row for row in rows}
        histograms = defaultdict(list)
        for camera, of_camera in sorted(gauges.items()):
            for gauge in of_camera:
                if row := counted.get((camera, gauge.metric)):
                    counts = [row["counts"].get(place, 0) for place in range(_BINS)]
                    histograms[camera].append({"width": row["width"], "counts": counts} | self._labelled(gauge, camera))
        return histograms
