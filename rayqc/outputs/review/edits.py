"""Checks the decisions that a page sends."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from rayqc.errors import RayqcError
from rayqc.lake.decisions import Decision

_LONGEST_TEXT = 10_000
_VALUES = {"episode": ("keep", "exclude"), "finding": ("dismiss", "cut"), "cut": ("cut",)}

Text = Annotated[str, Meta(max_length=_LONGEST_TEXT)]
Frame = Annotated[int, Meta(ge=-(1 << 53), le=1 << 53)]


class Edit(Struct, kw_only=True):
    """A `Decision` without what the server adds."""

    dataset: str
    episode_index: int
    subject: Literal["episode", "finding", "cut", "task", "note"]
    rule: Text | None = None
    variant: Text | None = None
    camera: Text | None = None
    dimension: Text | None = None
    start_frame: Frame | None = None
    end_frame: Frame | None = None
    value: Text | None
    cut_start: Frame | None = None
    cut_end: Frame | None = None


class Seen(Struct, gc=False):
    """An episode as it was audited."""

    length: int
    files_hash: str
    content_hash: str


def as_decision(edit: Edit, seen: Seen | None) -> Decision:
    if seen is None:
        raise RayqcError(f"{edit.dataset} has no episode {edit.episode_index}.")
    if edit.value is not None and edit.value not in (allowed := _VALUES.get(edit.subject, (edit.value,))):
        raise RayqcError(f"The decision on the {edit.subject} is '{edit.value}'; expected {' or '.join(allowed)}.")
    if edit.subject == "finding" and edit.rule is None:
        raise RayqcError("A decision on a finding names its rule.")
    decision = Decision(
        episode_index=edit.episode_index,
        subject=edit.subject,
        value=(edit.value or "").strip() or None,
        files_hash=seen.files_hash,
        content_hash=seen.content_hash,
    )
    if edit.subject not in ("finding", "cut"):
        return decision
    names = ["rule", "variant", "camera", "dimension", "start_frame", "end_frame"]
    if edit.value == "cut":
        if edit.cut_start is None or edit.cut_end is None or not 0 <= edit.cut_start < edit.cut_end <= seen.length:
            raise RayqcError(f"A cut must end after it starts, within the episode's {seen.length} frames.")
        names += ["cut_start", "cut_end"]
    return structs.replace(decision, **{name: getattr(edit, name) for name in names})
