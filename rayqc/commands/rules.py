"""`rayqc rules`."""

import os

import msgspec

from rayqc.config import ConfigRequest, Overrides, Preset
from rayqc.errors import unknown_name
from rayqc.judging.config import Config
from rayqc.judging.rulebook import Rule, Value


class RuleInUse(Rule, kw_only=True):
    current: dict[str, Value]
    """Each setting's value, before any per-dataset or per-camera one."""


def rules(
    name: str | None = None,
    *,
    config: str | os.PathLike[str] | None = None,
    settings: Overrides | None = None,
    preset: Preset | None = None,
) -> list[RuleInUse]:
    """Every rule, the user's own included, or the one that is named, which may be a view with settings."""
    configuration = Config(ConfigRequest(config, settings, preset).given)
    book, values = configuration.rulebook, configuration.general_values
    if name is not None and name not in book.tunable:
        raise unknown_name("rule", name, book.tunable)
    chosen = [book.tunable[name]] if name else book.rules.values()
    return [RuleInUse(**msgspec.structs.asdict(rule), current=values[rule.name]) for rule in chosen]
