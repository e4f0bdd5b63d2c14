"""The evidence of the extra checks, from the lake: kinematic errors, and outlines to lay over frames."""

import numpy as np

from rayqc.judging.session import Session
from rayqc.outputs.review.footage import Row, thinned

_ERRORS = """
    select fps, position_error_m, rotation_error_deg
    from stored_kinematics
    join declared_datasets using (dataset)
    where dataset = ? and episode_index = ? and 'arm ' || arm = ?
"""
_OUTLINES = """
    select frame_index as frame, iou, drawn, seen
    from stored_overlaps
    where dataset = ? and episode_index = ? and camera = ?
    qualify row_number() over (order by iou, frame_index) <= 3
    order by frame_index
"""


def error_curve(session: Session, dataset: str, finding: Row) -> Row | None:
    for row in session.rows(_ERRORS, [dataset, finding["episode_index"], finding["dimension"]]):
        series = {
            "position error in mm": 1000 * np.array(row["position_error_m"], float),
            "rotation error in degrees": np.array(row["rotation_error_deg"], float),
        }
        return thinned(series, row["fps"])
    return None


def outlines(session: Session, dataset: str, finding: Row) -> list[Row]:
    """Of the three frames that overlap least, as the points of SVG polygons."""

    def polygons(found: list[Row]) -> list[str]:
        return [" ".join(f"{x:.3f},{y:.3f}" for x, y in zip(one["x"], one["y"], strict=True)) for one in found]

    rows = session.rows(_OUTLINES, [dataset, finding["episode_index"], finding["camera"]])
    return [row | {"drawn": polygons(row["drawn"]), "seen": polygons(row["seen"])} for row in rows]
