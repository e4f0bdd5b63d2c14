"""quality_summary.json: for each episode and camera, the file facts, time facts and picture detectors."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rayqc.judging.rulebook import Rule, Rulebook
from rayqc.judging.session import Session

SCHEMA_VERSION = "1.1"

_DETECTORS = ("black", "exposure", "blur", "freeze", "covered", "interleaved", "low-frame-rate", "channel-swap")
_FILE_FACTS = ("path", "state", "error", "size_bytes", "codec", "pixel_format", "width", "height", "file_frames")
_TIME_FACTS = (
    *("fps", "indexed_frames", "decoded_frames", "covered_rows", "first_s", "last_s"),
    *("min_step_s", "max_step_s", "unaccounted_s", "coverage_ratio"),
)

_EPISODES = """
    select
        dataset, episode_index, status, recommendation, reasons, length as total_frames, selection.duration_s, fps,
        if(verdict is null, null, {'status': verdict, 'margin': margin, 'frames_used': frames_used}) as pairing
    from selection
    join episodes using (dataset, episode_index)
    left join pairing using (dataset, episode_index)
    order by dataset, episode_index
"""

_FOUND = """
    select
        dataset, episode_index, camera, rule,
        arg_max(implied_status, weight) as status,
        arg_max(severity, weight) as severity,
        arg_max(message, weight) as detail,
        coalesce(sum(coalesce(bad_frames, end_frame - start_frame)), 0)::bigint as bad_frames,
        list({'start_ns': start_ns, 'end_ns': end_ns, 'duration_ns': end_ns - start_ns} order by start_ns)
            filter (start_ns is not null) as intervals
    from findings
    where not is_waived and rule in ?
    group by dataset, episode_index, camera, rule
"""


def quality_summaries(session: Session) -> Iterator[dict[str, Any]]:
    thresholds = {name: _thresholds(session, Rulebook().rules[name]) for name in _DETECTORS}
    found = {
        (row["dataset"], row["episode_index"], row["camera"], row["rule"]): row
        for row in session.rows(_FOUND, [list(_DETECTORS)])
    }
    clips = defaultdict(list)
    for clip in session.rows("select * from clips"):
        clips[clip["dataset"], clip["episode_index"]].append(clip)
    for episode in session.rows(_EPISODES):
        dataset, number = episode["dataset"], episode["episode_index"]
        cameras = {
            clip["camera"]: {
                "file_layer": {name: clip[name] for name in _FILE_FACTS},
                "time_layer": {name: clip[name] for name in _TIME_FACTS},
                "detectors": {
                    rule: _detector(
                        clip,
                        thresholds[rule][dataset, clip["camera"]],
                        found.get((dataset, number, clip["camera"], rule)),
                    )
                    for rule in _DETECTORS
                },
            }
            for clip in clips[dataset, number]
        }
        yield {"schema_version": SCHEMA_VERSION, **episode, "cameras": cameras}


def _thresholds(session: Session, rule: Rule) -> dict[tuple[str, str], dict[str, Any]]:
    values = ", ".join(f'"{rule.identifier}".{name}(dataset, camera) as {name}' for name in rule.settings)
    rows = session.rows(f"select dataset, camera, {values} from cameras")
    return {(row.pop("dataset"), row.pop("camera")): row for row in rows}


def _detector(clip: dict[str, Any], thresholds: dict[str, Any], found: dict[str, Any] | None) -> dict[str, Any]:
    total = clip["covered_rows"] or 0
    if found is None:
        is_checked = total and thresholds["enabled"] and not clip["is_depth"]
        status, detail = ("PASS", None) if is_checked else ("UNKNOWN", "Not checked.")
        if clip["state"] == "screened" and thresholds["enabled"]:
            status, detail = "SCREENED", "Not every frame is decoded."
        found = {"status": status, "severity": None, "detail": detail, "bad_frames": 0, "intervals": None}
    bad = min(found["bad_frames"], total)
    return {
        "status": found["status"],
        "severity": found["severity"],
        "bad_frames": bad,
        "total_frames": total,
        "bad_ratio": bad / total if total else None,
        "intervals": found["intervals"] or [],
        "thresholds": thresholds,
        "detail": found["detail"],
    }
