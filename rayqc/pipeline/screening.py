"""A quick audit's later rounds: SQL picks clips, and the workers decode those in full."""

from collections import Counter
from collections.abc import Sequence

from rayqc.judging.config import Configs
from rayqc.judging.session import Session
from rayqc.lake.runs import Manifest
from rayqc.lake.snapshot import Snapshot
from rayqc.lake.store import reading_again
from rayqc.lake.tidy import tidy
from rayqc.measure.frames.table import FrameRecord
from rayqc.pipeline.audit import Plan, recording
from rayqc.pipeline.plan import group_records
from rayqc.pipeline.run import Execution, run_records, unstored
from rayqc.pipeline.selection import Selection
from rayqc.storage.location import Location

Place = tuple[str, int, str]
"""A clip's dataset, episode and camera."""


class Screening:
    def __init__(
        self,
        lake: Location,
        plans: Sequence[Plan],
        configs: Configs,
        selection: Selection,
        execution: Execution,
        manifest: Manifest,
    ) -> None:
        self._lake, self._configs, self._execution, self._manifest = lake, configs, execution, manifest
        self._sources = {plan.name: plan.subject.source for plan in plans}
        self._untried: dict[Place, list[FrameRecord]] = {}
        for plan in plans:
            for record in plan.selected(selection, configs[plan.name]):
                if isinstance(record, FrameRecord):
                    place = (plan.name, record.clip.episode_index, record.clip.camera)
                    self._untried.setdefault(place, []).append(record)

    def decode_suspects(self) -> None:
        self._decode(reading_again(self._first_choice))

    def decode_more(self, judged: Session) -> bool:
        """What the findings so far call for. Returns whether there was any."""
        return bool(self._untried) and self._decode(_picks(judged, "from clips_to_decode"))

    def _first_choice(self) -> dict[Place, str]:
        with Session(Snapshot(self._lake, *self._sources), self._configs) as session:
            # Where nothing could be screened, there is nothing to weigh.
            is_any_screened = session.rows("select 1 from stored_screens limit 1")
            return _picks(session, "from first_choice" if is_any_screened else "from unscreened_clips")

    def _decode(self, picks: dict[Place, str]) -> bool:
        places = [place for place in self._untried if place in picks]
        records: dict[str, list[FrameRecord]] = {}
        for place in places:
            records.setdefault(place[0], []).extend(self._untried.pop(place))
        sources, manifest = self._sources, self._manifest
        groups = [each for name in records for each in group_records(sources[name], records[name], sources[name].root)]
        if not (work := unstored(self._lake, groups)):
            return False
        manifest.clips_picked = dict(Counter(manifest.clips_picked) + Counter(picks[place] for place in places))
        manifest.records_planned += sum(len(group.records) for group in work)
        with recording(self._lake, manifest):
            run_records(self._execution, self._lake, work, manifest)
            for name in records:
                tidy(self._lake, name)
        return True


def _picks(session: Session, query: str) -> dict[Place, str]:
    return {(row["dataset"], row["episode_index"], row["camera"]): row["reason"] for row in session.rows(query)}
