"""The lake as the review app sees it. It follows new audits, and the decisions made in other windows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import lru_cache
from hashlib import blake2b
from threading import Lock, RLock
from weakref import finalize

import msgspec

from rayqc.errors import unknown_name
from rayqc.judging.judgement import reading
from rayqc.lake.catalog import catalog_paths
from rayqc.lake.decisions import add_decisions, decision_paths
from rayqc.lake.judgements import manifests
from rayqc.lake.sources import catalogued_source
from rayqc.lake.store import reading_again
from rayqc.outputs.lake import Lake
from rayqc.outputs.review.edits import Edit, Seen, as_decision
from rayqc.outputs.review.footage import Footage
from rayqc.outputs.review.listing import Row, listing
from rayqc.outputs.review.series import Series, load_series

_SEEN = """
    select dataset, episode_index, coalesce(length, 0) as length, files_hash, content_hash
    from episode_hashes
    join episodes using (dataset, episode_index)
"""


class Audited:
    """One judgement, open. It closes once no request uses it."""

    def __init__(self, lake: Lake, stamp: str) -> None:
        self.stamp, stack = stamp, ExitStack()
        finalize(self, stack.close)
        self.session = stack.enter_context(reading(lake.location, lake.request, lake.datasets, "review"))
        self.seen = {
            (row["dataset"], row["episode_index"]): msgspec.convert(row, Seen) for row in self.session.rows(_SEEN)
        }
        self._footage = {name: Footage(catalogued_source(lake.location, name)) for name in self.session.configs}
        for footage in self._footage.values():
            stack.callback(footage.close)
        self.session.make(["records", "gauges", "contract", "stored_signals"])
        self._loading, self._load = Lock(), lru_cache(8)(self._load_series)

    def footage(self, dataset: str) -> Footage:
        if dataset not in self._footage:
            raise unknown_name("dataset", dataset, self._footage)
        return self._footage[dataset]

    def series(self, dataset: str, episode: int) -> Series:
        # One at a time: an episode's plots and its evidence are asked for together, and playback needs a core.
        with self._loading:
            return self._load(dataset, episode)

    def _load_series(self, dataset: str, episode: int) -> Series:
        return load_series(self.session, self.footage(dataset).source, [episode]).get(episode) or Series(0, 1)


class Desk:
    def __init__(self, lake: Lake) -> None:
        self._lake = lake
        self._opening, self._saving = RLock(), Lock()
        self._audited = reading_again(self._open)
        self._listed = ("", b"")

    def _open(self) -> Audited:
        return Audited(self._lake, self._audit_stamp())

    def _audit_stamp(self) -> str:
        """Catalogs stand in until there is a judgement. They change as soon as a check starts."""
        location = self._lake.location
        return repr(manifests(location)[-1:] or catalog_paths(location, *self._lake.datasets))

    def version(self) -> str:
        """It changes with every audit and every decision."""
        stamps = [self._audit_stamp(), *decision_paths(self._lake.location, *self._lake.datasets)]
        return blake2b(repr(stamps).encode(), digest_size=8).hexdigest()

    def read[T](self, read: Callable[[Audited], T]) -> T:
        def attempt() -> T:
            audited = self._audited
            try:
                return read(audited)
            except FileNotFoundError:
                # Another run has replaced a file of the lake.
                with self._opening:
                    self._audited = self._open() if audited is self._audited else self._audited
                raise

        return reading_again(attempt)

    def listing(self) -> bytes:
        """As JSON. Only this takes in what has changed, so that a key press never waits for SQL."""
        with self._opening:
            if (version := self.version()) != self._listed[0]:
                if self._audit_stamp() != self._audited.stamp:
                    self._audited = reading_again(self._open)
                self._listed = version, msgspec.json.encode(self.read(_relisted) | {"version": version})
            return self._listed[1]

    def save(self, edits: Sequence[Edit]) -> Row:
        """Returns the versions before and after, by which a page knows whether it has missed anything."""
        by_dataset = defaultdict(list)
        for edit in edits:
            by_dataset[edit.dataset].append(
                as_decision(edit, self._audited.seen.get((edit.dataset, edit.episode_index)))
            )
        with self._saving:
            before = self.version()
            for dataset, decisions in by_dataset.items():
                add_decisions(self._lake.location, dataset, decisions)
            return {"before": before, "after": self.version()}


def _relisted(audited: Audited) -> Row:
    audited.session.reread_decisions()
    return listing(audited.session)
