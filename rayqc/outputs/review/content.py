"""Gathers what the page shows of each dataset, worst first, until each part's share of the file is used."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from rayqc.judging.session import Session
from rayqc.lake.folders import CALIBRATION
from rayqc.lake.sources import catalogued_source
from rayqc.lake.store import partition
from rayqc.outputs.review.budget import Budget
from rayqc.outputs.review.curves import HISTOGRAM_EPISODES, Gauges
from rayqc.outputs.review.footage import Footage, Row
from rayqc.outputs.review.geometry import error_curve, outlines
from rayqc.outputs.summary import DatasetSummary, summarise
from rayqc.outputs.terminal.text import ranges
from rayqc.pipeline.threads import usable_cores

_FINDING_BYTES = 5e6
_EVIDENCE_BYTES = 9e6
_PAIRING_BYTES = 2e6
_TASK_BYTES = 2e6
_LISTED_FINDINGS = 50_000
_PICTURED_FINDINGS = 300
_PLOTTED_FINDINGS = 60

_EPISODES = """
    select episode_index, status, recommendation, decision, reasons, round(selection.duration_s, 2) as duration_s,
        left(array_to_string(tasks, ' / '), 300) as task
    from selection
    join episodes using (dataset, episode_index)
    where dataset = ?
    order by episode_index
"""

# Every episode's worst finding comes before any episode's second.
_FINDINGS = """
    select
        episode_index, camera, dimension, rule, variant, severity, left(message, 900) as message, waiver_reason,
        start_frame, end_frame, round(start_ns / 1e9, 3) as start_s, round(end_ns / 1e9, 3) as end_s,
        kind <> 'unmeasured' and (severity <> 'info' or rule <> 'idle') as is_worth_seeing,
        count(*) over () as total
    from findings
    where dataset = ? and episode_index is not null
    order by
        severity = 'info' or is_waived,
        row_number() over (partition by episode_index order by weight desc, camera, start_frame, rule, message),
        weight desc, episode_index
    limit ?
"""

_PAIRING = """
    select episode_index, any_value(verdict) as verdict,
        list([camera, arm] order by camera, arm) as pairs,
        list(round(speed_correlation::double, 2) order by camera, arm) as correlations
    from camera_arm_motion
    join selection using (dataset, episode_index)
    left join pairing using (dataset, episode_index)
    where dataset = ?
    group by episode_index, status
    order by status in ('PASS', 'SCREENED'), episode_index
"""


def gather(session: Session) -> list[Row]:
    """`session` has the table `selection`."""
    summaries = summarise(session, dict.fromkeys(session.snapshot.catalogs), None).datasets
    return [_dataset(session, summary, 1 / len(summaries)) for summary in summaries]


def _dataset(session: Session, summary: DatasetSummary, share: float) -> Row:
    name = summary.dataset
    episodes = session.rows(_EPISODES, [name])
    findings = session.rows(_FINDINGS, [name, round(_LISTED_FINDINGS * share)])
    total, budget = findings[0]["total"] if findings else 0, Budget(_FINDING_BYTES * share)
    listed = list(takewhile(lambda finding: budget.take(_compact(finding)), findings))
    gauges = Gauges(session, name)
    notes = _add_evidence(session, name, gauges, [finding for finding in listed if finding["is_worth_seeing"]], share)
    if len(listed) < total:
        notes.append(f"The worst {len(listed):,} of {total:,} findings are listed. `rayqc export findings` gives all.")
    by_episode = defaultdict(list)
    for finding in listed:
        by_episode[finding["episode_index"]].append(_compact(finding))
    task_budget = Budget(_TASK_BYTES * share)
    texts = takewhile(task_budget.take, dict.fromkeys(episode["task"] for episode in episodes))
    tasks = {text: place for place, text in enumerate(texts)}
    if task_budget.is_spent:
        notes.append(f"The first {len(tasks):,} task texts are shown.")
    cameras = session.rows("select distinct camera from clips where dataset = ? order by camera", [name])
    return {
        "summary": replace(summary, verdicts=[], causes=[]),
        "causes": [
            {"cause": replace(cause, episodes=[]), "count": len(cause.episodes), "episodes": ranges(cause.episodes)}
            for cause in summary.causes
        ],
        "cameras": [row["camera"] for row in cameras],
        "tasks": list(tasks),
        "episodes": [[*(episode | {"task": tasks.get(episode["task"])}).values()] for episode in episodes],
        "findings": by_episode,
        "pairing": _pairing(session, name, Budget(_PAIRING_BYTES * share)),
        "histograms": gauges.histograms([episode["episode_index"] for episode in episodes]),
        "is_sampled": len(episodes) > HISTOGRAM_EPISODES,
        "calibration": _calibration(session, name),
        "notes": notes,
    }


def _compact(finding: Row) -> Row:
    unshown = ("episode_index", "is_worth_seeing", "total")
    return {key: value for key, value in finding.items() if value is not None and key not in unshown}


def _add_evidence(session: Session, name: str, gauges: Gauges, findings: list[Row], share: float) -> list[str]:
    """Gives the first findings their frames and curve. Returns what the reader should know of the rest."""
    footage = Footage(catalogued_source(session.snapshot.lake, name))
    of_cameras = [finding for finding in findings if finding["camera"]]
    of_joints = [finding for finding in findings if finding["dimension"] and not finding["camera"]]
    pictured = of_cameras[: max(1, round(_PICTURED_FINDINGS * share))]
    plotted = of_joints[: max(1, round(_PLOTTED_FINDINGS * share))]
    budget, shown, unseen = Budget(_EVIDENCE_BYTES * share), 0, 0

    if plotted:
        contract = session.rows("select id, feature, index, drives, dimension from contract where dataset = ?", [name])
        files = session.rows("select episode_index, data_path from episodes where dataset = ?", [name])
        curves = footage.joint_curves(plotted, contract, {row["episode_index"]: row["data_path"] for row in files})
        for finding, joints in zip(plotted, curves, strict=True):
            curve = error_curve(session, name, finding) if finding["rule"] == "fk-mismatch" else joints
            if budget.take(curve):
                finding["curve"], shown, unseen = curve, shown + 1, unseen + (curve is None)
    for finding in pictured:
        if finding["rule"] == "reprojection-mismatch":
            finding["outlines"] = outlines(session, name, finding)
            budget.take(finding["outlines"])
    with ThreadPoolExecutor(usable_cores()) as pool:
        evidence = zip(pictured, gauges.curves(pictured), pool.map(footage.frames, pictured), strict=True)
        for finding, curve, frames in evidence:
            if budget.take([curve, frames]):
                finding["curve"], finding["frames"], shown, unseen = curve, frames, shown + 1, unseen + (frames is None)

    notes = []
    if shown < (wanted := len(of_cameras) + len(of_joints)):
        notes.append(f"To keep this file small, pictures and curves are limited to {shown:,} of {wanted:,} findings.")
    if unseen:
        notes.append(f"Findings without frames or joints, since their source files are gone or changed: {unseen:,}.")
    return notes


def _pairing(session: Session, name: str, budget: Budget) -> Row:
    pairs: dict[tuple[str, ...], int] = {}
    episodes = {}
    for row in session.rows(_PAIRING, [name]):
        places = [pairs.setdefault(tuple(pair), len(pairs)) for pair in row["pairs"]]
        entry = [row["verdict"], dict(zip(places, row["correlations"], strict=True))]
        if budget.take(entry):
            episodes[row["episode_index"]] = entry
    return {"pairs": list(pairs), "episodes": episodes}


def _calibration(session: Session, name: str) -> Any:
    with suppress(FileNotFoundError):
        return json.loads(session.snapshot.lake.read(f"{partition(CALIBRATION, dataset=name)}/calibration.json"))
    return None
