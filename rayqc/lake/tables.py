"""The measured tables, in the order in which they are planned. A new one is a module, a line here, and a view."""

from rayqc.extras.instruction.table import ANSWERS, EMBEDDINGS
from rayqc.extras.kinematics.table import TABLE as KINEMATICS
from rayqc.extras.reprojection.table import TABLE as OVERLAPS
from rayqc.measure.containers import TABLE as CONTAINERS
from rayqc.measure.frames.table import TABLE as FRAMES
from rayqc.measure.rows import TABLE as ROWS
from rayqc.measure.scores import TABLE as SCORES
from rayqc.measure.screens.table import TABLE as SCREENS
from rayqc.measure.signals.table import TABLE as SIGNALS
from rayqc.measure.statistics import TABLE as STATISTICS

TABLES = {
    table.name: table
    for table in (
        ROWS,
        SIGNALS,
        STATISTICS,
        SCORES,
        CONTAINERS,
        SCREENS,
        FRAMES,
        KINEMATICS,
        OVERLAPS,
        EMBEDDINGS,
        ANSWERS,
    )
}
