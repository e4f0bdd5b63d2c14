"""One task table for all sources. The first keeps its order, and the others join it by text."""

from collections.abc import Sequence

from rayqc.outputs.export.dataset.origin import Origin
from rayqc.outputs.export.dataset.takes import Key, Take


class Tasks:
    def __init__(self, origins: Sequence[Origin], takes: Sequence[Take]) -> None:
        self.texts: list[str] = []
        self.places: dict[str, dict[int, int]] = {}
        """The new index of each dataset's tasks."""
        self.fallbacks: dict[Key, int] = {}
        """For rows whose task_index names no task."""
        self.corrections: dict[Key, int] = {}
        """For all rows of an episode whose text a person corrected."""
        self._place_of: dict[str, int] = {}
        for origin in origins:
            listed: dict[int, str] = {}
            for task in origin.dataset.tasks:
                if task.task_index is not None and task.text is not None:
                    listed.setdefault(task.task_index, task.text)
            # Two indices with one text stay two, so that a dataset keeps its numbers.
            place = self._add if origin is origins[0] else self._join
            self.places[origin.name] = {index: place(listed[index]) for index in sorted(listed)}
        for take in takes:
            own = self.places[take.dataset]
            if take.corrected_task is not None:
                self.corrections[take.key] = self._join(take.corrected_task)
            elif not set(take.task_indexes or [None]) <= own.keys():
                self.fallbacks[take.key] = self._join(take.tasks[0] if take.tasks else self._first_text(own))

    def _add(self, text: str) -> int:
        self._place_of.setdefault(text, len(self.texts))
        self.texts.append(text)
        return len(self.texts) - 1

    def _join(self, text: str) -> int:
        return self._place_of[text] if text in self._place_of else self._add(text)

    def _first_text(self, places: dict[int, int]) -> str:
        return next((self.texts[place] for place in places.values()), "")

    def listed_for(self, take: Take, in_rows: Sequence[int]) -> list[str]:
        """The source's list, less the tasks whose rows were cut away."""
        own, present = self.places[take.dataset], [self.texts[place] for place in in_rows]
        if take.corrected_task is not None:
            return present
        gone = {self.texts[own[index]] for index in take.task_indexes if index in own} - set(present)
        return [text for text in take.tasks if text not in gone] or present
