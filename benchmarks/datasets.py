"""The public test datasets that the figures are measured on, and their labels. docs/figures.md gives their sources."""

import csv

from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.storage.location import Location

SET_ASIDE = (
    "agilex-v21", "aloha-loose", "bridge-images-v30", "franka-v30", "gr1-sim-v20", "so101-novideo-v30", "ur-v30",
)  # fmt: skip
"""No rule is tuned on these."""

# Episodes with a real fault that labels.csv, which lists only samples, does not have. None is all of them.
NOT_SOUND = {
    "biso101-v21": [0],  # A black camera and a slow one.
    "cr5b-v21": [10],  # Row 0 is 0.11 rad from the rows after it, in which the arm rests.
    "droid-v30": None,  # Values out of range.
    "hands-v30": None,  # The state trails its action by 0.9 s.
    "ur-v30": None,  # A stuck state.
}
# Spoilt footage that labels.csv does not list. In the hands, the focus hunts or is soft.
SPOILT_FOOTAGE = {("biso101-v21", 0), ("hands-v30", 8), ("hands-v30", 10), ("hands-v30", 11)}


def read(path):
    return read_source(path.name, Location(path), LooseOptions())


def paths_in(data):
    """The crashed recording has a planted fault, and no episodes that can be read."""
    return [path.absolute() for path in sorted(data.glob("*-*/")) if path.name != "crashed-v30"]


def labels_in(data):
    """The rows of labels.csv, with numbers as numbers and None for an empty cell."""
    with (data / "labels.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    return [{key: int(cell) if cell.isdecimal() else cell or None for key, cell in row.items()} for row in rows]
