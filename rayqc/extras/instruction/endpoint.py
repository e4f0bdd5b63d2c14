"""An OpenAI-compatible endpoint with a budget of calls, shared by the threads that ask it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Condition
from typing import Any, Literal

import msgspec
import openai
from msgspec import Struct

from rayqc.errors import BudgetError, RayqcError, StorageError
from rayqc.extras.instruction.settings import InstructionSettings

# The client waits as long as Retry-After says, and else backs off.
_RETRIES = 5


class Reply(Struct):
    """The verdict comes last, so that a model has reasoned by then."""

    objects: str
    action: str
    order: str
    verdict: Literal["yes", "no", "unsure"]


_PROPERTIES: dict[str, Any] = {name: {"type": "string"} for name in Reply.__struct_fields__}
_PROPERTIES["verdict"] |= {"enum": ["yes", "no", "unsure"]}
_SCHEMA = {"type": "object", "properties": _PROPERTIES, "required": list(_PROPERTIES), "additionalProperties": False}
_FORMAT: Any = {"type": "json_schema", "json_schema": {"name": "check", "strict": True, "schema": _SCHEMA}}


def api_key(settings: InstructionSettings) -> str:
    """Only the variable that the user names is read: another service's key must not go to this one."""
    if settings.api_key_variable and not os.environ.get(settings.api_key_variable):
        raise RayqcError(f"instruction.api_key_variable names {settings.api_key_variable}, which is not set.")
    return os.environ[settings.api_key_variable] if settings.api_key_variable else "none"


class Endpoint:
    def __init__(self, settings: InstructionSettings, calls: int) -> None:
        self.url, self.calls_left, self._key = settings.endpoint, calls, api_key(settings)
        self._client = openai.OpenAI(
            base_url=self.url, api_key=self._key, timeout=settings.timeout_s, max_retries=_RETRIES
        )
        self._reserved = 0
        self._changed = Condition()
        self._failure: str | None = None

    @contextmanager
    def reserving(self, calls: int) -> Iterator[Callable[[str, list[Any]], Reply | None]]:
        """An episode starts only if the budget covers all that it may ask, so that none is left half asked."""
        with self._changed:
            self._changed.wait_for(lambda: self.calls_left - self._reserved >= calls or not self._reserved)
            if self._failure:
                raise StorageError(self._failure)
            if self.calls_left < calls:
                raise BudgetError
            self._reserved += calls
        made = 0

        def ask(model: str, messages: list[Any]) -> Reply | None:
            nonlocal made
            made += 1
            return self._ask(model, messages)

        try:
            yield ask
        finally:
            with self._changed:
                self._reserved, self.calls_left = self._reserved - calls, self.calls_left - made
                self._changed.notify_all()

    def _ask(self, model: str, messages: list[Any]) -> Reply | None:
        """None for an answer that is no use."""
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=model, messages=messages, response_format=_FORMAT, max_completion_tokens=2000
            )
        except openai.APIError as error:
            # What failed after the client's retries will fail for the next episode too.
            cause = str(error).replace(self._key, "...") if self._key != "none" else str(error)
            self._failure = f"{self.url} failed for {model}: {cause:.300}"
            raise StorageError(self._failure) from None
        with suppress(msgspec.DecodeError, LookupError, TypeError):
            text = msgspec.json.decode(response.text)["choices"][0]["message"]["content"]
            # A server that ignores the format may wrap the object in a code fence.
            return msgspec.json.decode("".join(re.findall(r"\{.*\}", text, re.DOTALL)), type=Reply)
        return None
