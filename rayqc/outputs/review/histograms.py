"""How a dataset's frames lie against the picture rules' thresholds, and its last calibration."""

import json
from collections import defaultdict
from contextlib import suppress

from rayqc.judging.relations import one_of
from rayqc.judging.session import Session
from rayqc.lake.folders import CALIBRATION
from rayqc.lake.store import partition
from rayqc.outputs.review.listing import Row
from rayqc.outputs.review.series import METRICS

_EPISODES = 300
_BINS = 40

_THRESHOLDS = """
    select camera, metric, basis, median(threshold) as threshold
    from gauges
    where dataset = ? and rule in ('black', 'exposure', 'blur', 'freeze', 'covered') and {episodes}
    group by camera, metric, basis, rank
    qualify rank = min(rank) over (partition by camera, metric)
    order by camera, rank
"""
_COUNTS = """
    with measured as (select camera, {columns} from picture_frames where dataset = ? and {episodes}),
    stacked as (from measured unpivot (value for metric in (columns(* exclude (camera)))) where isfinite(value)),
    widths as (select camera, metric, greatest(max(value), 1) / {bins} as width from stacked group by all)
    select camera, metric, width, histogram(least(floor(value / width), {bins} - 1)::int) as counts
    from stacked
    join widths using (camera, metric)
    group by all
"""


def measurements(session: Session, dataset: str) -> Row:
    every = session.table("select episode_index from episodes where dataset = ? order by 1", [dataset])[0].to_pylist()
    sample = one_of(every[:: -(-len(every) // _EPISODES) or 1])
    histograms = defaultdict(list)
    if gauges := session.rows(_THRESHOLDS.format(episodes=sample), [dataset]):
        columns = ", ".join(f"({METRICS[name]})::double as {name}" for name in {row["metric"] for row in gauges})
        rows = session.rows(_COUNTS.format(columns=columns, episodes=sample, bins=_BINS), [dataset])
        counted = {(row["camera"], row["metric"]): row for row in rows}
        for gauge in gauges:
            if row := counted.get((gauge["camera"], gauge["metric"])):
                counts = [row["counts"].get(place, 0) for place in range(_BINS)]
                histograms[gauge["camera"]].append(gauge | {"width": row["width"], "counts": counts})
    calibration = None
    with suppress(FileNotFoundError):
        calibration = json.loads(
            session.snapshot.lake.read(f"{partition(CALIBRATION, dataset=dataset)}/calibration.json")
        )
    return {"histograms": histograms, "is_sampled": len(every) > _EPISODES, "calibration": calibration}
