"""The lake at one moment: which part holds each record that a catalog asks for."""

from collections import defaultdict
from hashlib import blake2b
from typing import NamedTuple

from rayqc.lake.catalog import StandIn, catalog_paths, read_catalog
from rayqc.lake.decisions import decision_paths
from rayqc.lake.parts import Footer, read_footers
from rayqc.lake.store import dataset_of, generation_of, partition, table_of
from rayqc.lake.tables import TABLES
from rayqc.measure.screens.table import TABLE as SCREENS
from rayqc.measure.screens.table import screened_clip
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
    def __init__(self, lake: Location, *datasets: str) -> None:
        """Of the named datasets, in their order, or of all."""
        self.lake = lake
        self.datasets = datasets
        self.files: dict[str, FileInfo] = {}
        for table in (*TABLES, FAILURES):
            for folder in [partition(table, dataset=name) for name in datasets] or [table]:
                self.files |= lake.list_files(folder)
        # Catalogs are read after parts are listed: a part is never newer than the catalog that judges it.
        self.catalogs = {name: read_catalog(lake, path) for name, path in catalog_paths(lake, *datasets).items()}
        self.decision_paths = decision_paths(lake, *datasets)
        self.errors: dict[int, str] = {}
        self.parts: dict[str, list[Part]] = defaultdict(list)
        """By table, the highest ranking first."""

        footers = read_footers(lake, {path: info for path, info in self.files.items() if table_of(path) != FAILURES})
        self.stand_ins = self._standing_in(footers)
        waiting = {key for clip in self.stand_ins for key in clip.keys}
        self.missing_keys = set().union(*(catalog.keys for catalog in self.catalogs.values())) - waiting
        self.missing_keys.update(key for clip in self.stand_ins for key in clip.earlier_keys)
        stored_screens = (footer.all_keys for path, footer in footers.items() if table_of(path) == SCREENS.name)
        self.screens = {key for keys in stored_screens for key in keys if screened_clip(key) in self.missing_keys}
        """No catalog lists these records. They count with their clips."""
        self.missing_keys |= self.screens
        for path in sorted(footers, key=lambda path: _rank(path, footers[path]), reverse=True):
            footer = footers[path]
            keys = footer.all_keys
            live_keys = self.missing_keys.intersection(keys)
            self.missing_keys -= live_keys
            self.errors |= {key: error for key, error in footer.errors.items() if key in live_keys}
            self.parts[table_of(path)].append(Part(path, footer, live_keys, len(live_keys) == len(keys)))
        self.missing_keys |= waiting
        lacking = {name for name, catalog in self.catalogs.items() if not self.missing_keys.isdisjoint(catalog.keys)}
        self.failure_paths = [path for path in self.files if table_of(path) == FAILURES and dataset_of(path) in lacking]

    def _standing_in(self, footers: dict[str, Footer]) -> list[StandIn]:
        offered = [clip for catalog in self.catalogs.values() for clip in catalog.stand_ins]
        stored = {key for footer in footers.values() for key in footer.all_keys} if offered else set()
        return [clip for clip in offered if stored.issuperset(clip.earlier_keys) and not stored.issuperset(clip.keys)]

    @property
    def stored_keys(self) -> set[int]:
        """The records that need no measuring, whether or not a catalog asks for them now."""
        return {
            key
            for name, parts in self.parts.items()
            for part in parts
            if TABLES[name].is_paid_for or not part.footer.lacks
            for key in part.footer.all_keys
        }

    @property
    def gaps(self) -> dict[tuple[str, ...], set[int]]:
        """The records that count though they lack columns, by those columns."""
        gaps: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for part in (part for parts in self.parts.values() for part in parts if part.footer.lacks and part.live_keys):
            gaps[tuple(part.footer.lacks)] |= part.live_keys
        return gaps

    @property
    def fingerprint(self) -> str:
        """Equal for two snapshots that hold the same facts, however they are spread over parts."""
        paths = sorted(catalog.path for catalog in self.catalogs.values())
        gaps = sorted((columns, sorted(keys)) for columns, keys in self.gaps.items())
        facts = (paths, sorted(self.missing_keys), self.failure_paths, self.stand_ins, gaps, sorted(self.screens))
        return blake2b(repr(facts).encode(), digest_size=12).hexdigest()


def _rank(path: str, footer: Footer) -> tuple[object, ...]:
    return path.rpartition("/")[0], -len(footer.lacks), generation_of(path), path
