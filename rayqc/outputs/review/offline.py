"""Gathers all that the offline report shows, worst first, until each part's share of the file is used."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import takewhile

from rayqc.datasets.video.thumbnails import as_data_url
from rayqc.errors import BadFileError, StorageError
from rayqc.judging.session import Session
from rayqc.lake.sources import catalogued_source
from rayqc.machine import usable_cores
from rayqc.outputs.export.decisions import Choice
from rayqc.outputs.review.budget import Budget
from rayqc.outputs.review.details import details_of, findings_of
from rayqc.outputs.review.evidence import episode_plots
from rayqc.outputs.review.findings import evidence_of
from rayqc.outputs.review.footage import Footage
from rayqc.outputs.review.histograms import measurements
from rayqc.outputs.review.listing import Row, listing
from rayqc.outputs.review.plots import View
from rayqc.outputs.review.segments import Segment, small_clip
from rayqc.outputs.review.series import Series, load_series

_TASK_BYTES, _FINDING_BYTES, _EVIDENCE_BYTES, _EPISODE_BYTES, _CLIP_BYTES = 2e6, 5e6, 8e6, 5e6, 4e6
_LISTED_FINDINGS = 50_000
_EVIDENCED_FINDINGS, _PLOTTED_EPISODES, _CLIPS = 200, 100, 16
_PLOTTED_ROWS = 600_000
_STRETCHES = 150
_CLIP_S, _CLIP_CONTEXT_S = 4, 0.7
_WALL_SIDE = 200
_MOST_CAMERAS = 4


def gather(session: Session, choices: Sequence[Choice]) -> Row:
    listed = listing(session)
    for dataset in listed["datasets"]:
        chosen = {each.episode_index: each.decision for each in choices if each.dataset == dataset["name"]}
        columns = dataset["episodes"]
        columns["decision"] = [chosen.get(*pair) for pair in zip(columns["index"], columns["decision"], strict=True)]
        with closing(Footage(catalogued_source(session.snapshot.lake, dataset["name"]))) as footage:
            _Gathering(session, footage, dataset, 1 / len(listed["datasets"])).add_all()
    return listed


class _Gathering:
    def __init__(self, session: Session, footage: Footage, dataset: Row, share: float) -> None:
        self._session, self._footage, self._dataset, self._share = session, footage, dataset, share
        self._name = dataset["name"]
        self._details: dict[int, Row] = defaultdict(lambda: {"findings": []})
        self._notes: list[str] = []

    def add_all(self) -> None:
        dataset = self._dataset
        if len(tasks := self._fitting(dataset["tasks"], _TASK_BYTES)) < len(dataset["tasks"]):
            self._notes.append(f"The first {len(tasks):,} task texts are shown.")
        findings = self._list_findings()
        worth_seeing = [each for each in findings if each["kind"] != "unmeasured" and each["rule"] != "idle"]
        worst = worth_seeing[: self._most(_EVIDENCED_FINDINGS)]
        others = dataset["episodes"]["index"][: self._most(_PLOTTED_EPISODES)]
        numbers = self._within_rows([*(each["episode_index"] for each in worst), *others])
        series = load_series(self._session, self._footage.source, numbers)
        for number, details in details_of(self._session, self._name, numbers).items():
            self._details[number] |= details
        with ThreadPoolExecutor(usable_cores()) as pool:
            self._add_evidence(pool, [each for each in worst if each["episode_index"] in series], series, worth_seeing)
            self._add_clips(pool, [each for each in worst if each["severity"] != "info"])
            self._add_episodes(pool, {number: series[number] for number in numbers[: self._most(_PLOTTED_EPISODES)]})
        hashes = "select content_hash from episode_hashes where dataset = ? order by episode_index"
        dataset["episodes"]["hash"] = self._session.table(hashes, [self._name])[0].to_pylist()
        dataset |= {"tasks": tasks, "details": self._details, "notes": self._notes}
        dataset["measurements"] = measurements(self._session, self._name)

    def _most(self, count: int) -> int:
        return max(1, round(count * self._share))

    def _fitting[T](self, values: Iterable[T], size: float) -> list[T]:
        return list(takewhile(Budget(size * self._share).take, values))

    def _within_rows(self, numbers: Sequence[int]) -> list[int]:
        lengths = dict(zip(self._dataset["episodes"]["index"], self._dataset["episodes"]["length"], strict=True))
        within, rows = [], 0
        for number in dict.fromkeys(numbers):
            if number in lengths and rows < self._most(_PLOTTED_ROWS):
                within.append(number)
                rows += lengths[number]
        return within

    def _list_findings(self) -> list[Row]:
        found = findings_of(self._session, self._name, None, self._most(_LISTED_FINDINGS) + 1)
        listed = self._fitting(found[: self._most(_LISTED_FINDINGS)], _FINDING_BYTES)
        if len(listed) < len(found):
            self._notes.append(f"The worst {len(listed):,} findings are listed. `rayqc review` shows all.")
        for finding in listed:
            self._details[finding["episode_index"]]["findings"].append(finding)
        return listed

    def _cameras(self, finding: Row) -> list[str]:
        """A finding on no one camera or joint, such as crossed cameras, shows in all of them."""
        if "camera" in finding:
            return [finding["camera"]]
        return self._dataset["cameras"][: 1 if "dimension" in finding else _MOST_CAMERAS]

    def _add_evidence(
        self, pool: ThreadPoolExecutor, findings: list[Row], series: dict[int, Series], wanted: list[Row]
    ) -> None:
        def evidence(finding: Row) -> Row:
            own = series[finding["episode_index"]]
            return evidence_of(self._session, self._footage, own, finding, _whole(own), self._cameras(finding))

        shown = self._fitting(pool.map(evidence, findings), _EVIDENCE_BYTES)
        for finding, each in zip(findings, shown, strict=False):
            finding["evidence"] = each
        if len(shown) < len(wanted):
            limit = f"{len(shown):,} of {len(wanted):,} findings"
            self._notes.append(f"To keep this file small, pictures and curves are limited to {limit}.")
        if unseen := sum(
            1 for each in findings[: len(shown)] if self._cameras(each) and not each["evidence"]["stills"]
        ):
            self._notes.append(f"Findings without frames, since their source files are gone or changed: {unseen:,}.")

    def _add_clips(self, pool: ThreadPoolExecutor, findings: list[Row]) -> None:
        def clip(wanted: tuple[Row, str]) -> tuple[int, str, Segment | None]:
            finding, camera = wanted
            with (
                suppress(BadFileError, StorageError, OSError),
                self._footage.film(finding["episode_index"], camera) as film,
            ):
                return finding["episode_index"], camera, small_clip(film, *_clip_rows(finding, film.length, film.fps))
            return finding["episode_index"], camera, None

        wanted = [(finding, camera) for finding in findings for camera in self._cameras(finding)][: self._most(_CLIPS)]
        for number, camera, segment in self._fitting(pool.map(clip, wanted), _CLIP_BYTES):
            if segment:
                self._details[number].setdefault("clips", {}).setdefault(camera, []).append(segment)

    def _add_episodes(self, pool: ThreadPoolExecutor, series: dict[int, Series]) -> None:
        def shown(number: int) -> Row:
            return {"ends": list(self._ends(number)), "plots": episode_plots(series[number], _whole(series[number]))}

        fitting = self._fitting(pool.map(shown, series), _EPISODE_BYTES)
        for number, each in zip(series, fitting, strict=False):
            self._details[number] |= each
        if len(fitting) < len(self._dataset["episodes"]["index"]):
            self._notes.append(f"{len(fitting):,} episodes have plots and end frames here. `rayqc review` plays all.")

    def _ends(self, number: int) -> Iterator[str]:
        for camera in self._dataset["cameras"][:1]:
            with suppress(BadFileError, StorageError, OSError), self._footage.film(number, camera) as film:
                ends = (picture for row in (0, film.length - 1) for _, picture in film.shown(row, row + 1))
                yield from (as_data_url(picture, _WALL_SIDE) for picture in ends)


def _whole(series: Series) -> View:
    return View(0, series.length, _STRETCHES)


def _clip_rows(finding: Row, length: int, fps: float) -> tuple[int, int]:
    """From just before the fault; or, of one that fills the episode, from the middle, where the robot is at work."""
    start, end = finding.get("start_frame", 0), finding.get("end_frame", length)
    context, most = round(_CLIP_CONTEXT_S * fps), round(_CLIP_S * fps)
    first = max(0, (length - most) // 2 if end - start >= length else start - context)
    return first, min(first + most, end + context, length)
