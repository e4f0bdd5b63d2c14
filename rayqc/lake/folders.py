"""Every folder that a dataset has in the lake."""

from rayqc.lake.catalog import CATALOG
from rayqc.lake.configurations import CONFIGURATION
from rayqc.lake.decisions import DECISIONS
from rayqc.lake.snapshot import FAILURES
from rayqc.lake.sources import FILES
from rayqc.lake.store import dataset_of, partition
from rayqc.lake.tables import TABLES
from rayqc.storage.location import Location

REBUILT = "rebuilt"
CALIBRATION = "calibration"

# The catalog goes first, which takes a dataset out of the views at once.
_FOLDERS = (CATALOG, CONFIGURATION, FILES, FAILURES, REBUILT, CALIBRATION, DECISIONS, *TABLES)


def names_with_files(lake: Location) -> set[str]:
    """Also of datasets without a catalog, which a run that outlived a removal leaves."""
    return {dataset_of(path) for folder in _FOLDERS for path in lake.list_files(folder) if "/dataset=" in path}


def remove_dataset(lake: Location, dataset: str) -> None:
    for folder in _FOLDERS:
        lake.delete_folder(partition(folder, dataset=dataset))
