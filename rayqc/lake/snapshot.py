"""The lake at one moment: which part holds each record that a catalog asks for."""

from collections import defaultdict
from hashlib import blake2b
from typing import NamedTuple

from rayqc.lake.catalog import catalog_paths, read_catalog
from rayqc.lake.parts import Footer, read_footers
from rayqc.lake.store import dataset_of, partition
from rayqc.lake.tables import TABLES
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location

FAILURES = "failures"


class Part(NamedTuple):
    path: str
    footer: Footer
    live_keys: set[int]
    """Its records that count: current ones, which no later part holds too."""
    is_whole: bool


class Snapshot:
    def __init__(self, lake: Location, dataset: str | None = None) -> None:
        self.lake = lake
        self.dataset = dataset
        self.files: dict[str, FileInfo] = {}
        for table in (*TABLES, FAILURES):
            self.files |= lake.list_files(table if dataset is None else partition(table, dataset=dataset))
        # Catalogs are read after parts are listed: a part is never newer than the catalog that judges it.
        self.catalogs = {name: read_catalog(lake, path) for name, path in catalog_paths(lake, dataset).items()}
        self.failure_paths = [path for path in self.files if path.startswith(f"{FAILURES}/")]
        self.missing_keys = set().union(*(catalog.keys for catalog in self.catalogs.values()))
        self.errors: dict[int, str] = {}
        self.parts: dict[str, list[Part]] = defaultdict(list)

        measured = {path: info for path, info in self.files.items() if not path.startswith(f"{FAILURES}/")}
        for path, footer in reversed(read_footers(lake, measured).items()):
            keys = footer.all_keys
            live_keys = self.missing_keys.intersection(keys)
            self.missing_keys -= live_keys
            self.errors |= {key: error for key, error in footer.errors.items() if key in live_keys}
            self.parts[path.partition("/")[0]].append(Part(path, footer, live_keys, len(live_keys) == len(keys)))
        self.failure_paths = [
            path
            for path in self.failure_paths
            if dataset_of(path) in self.catalogs
            and not self.missing_keys.isdisjoint(self.catalogs[dataset_of(path)].keys)
        ]

    @property
    def stored_keys(self) -> set[int]:
        return set().union(*(part.live_keys for parts in self.parts.values() for part in parts))

    @property
    def fingerprint(self) -> str:
        """Equal for two snapshots that hold the same facts, however they are spread over parts."""
        paths = sorted(catalog.path for catalog in self.catalogs.values())
        return blake2b(
            repr((paths, sorted(self.missing_keys), self.failure_paths)).encode(), digest_size=12
        ).hexdigest()
