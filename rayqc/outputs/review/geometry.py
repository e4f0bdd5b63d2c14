"""The evidence of the extra checks, from the lake: kinematic errors, and outlines to lay over frames."""

import numpy as np

from rayqc.judging.session import Session
from rayqc.outputs.review.listing import Row
from rayqc.outputs.review.plots import Plot, View, plot

_ERRORS = """
    select position_error_m, rotation_error_deg
    from stored_kinematics
    where dataset = ? and episode_index = ? and 'arm ' || arm = ?
"""
_OUTLINES = """
    select frame_index as frame, iou, drawn, seen
    from stored_overlaps
    where dataset = ? and episode_index = ? and camera = ?
    qualify row_number() over (order by iou, frame_index) <= 3
    order by frame_index
"""


def error_plots(session: Session, dataset: str, finding: Row, view: View) -> list[Plot]:
    rows = session.rows(_ERRORS, [dataset, finding["episode_index"], finding.get("dimension")])
    plots = (plot(name, {name: np.array(values, float)}, view) for row in rows for name, values in row.items())
    return [each for each in plots if each]


def outlines(session: Session, dataset: str, finding: Row) -> list[Row]:
    """Of the three frames that overlap least, as the points of SVG polygons."""

    def polygons(found: list[Row]) -> list[str]:
        return [" ".join(f"{x:.3f},{y:.3f}" for x, y in zip(one["x"], one["y"], strict=True)) for one in found]

    rows = session.rows(_OUTLINES, [dataset, finding["episode_index"], finding["camera"]])
    return [row | {"drawn": polygons(row["drawn"]), "seen": polygons(row["seen"])} for row in rows]
