"""Prints the explanations that the rules carry, for the terminal and for the rule reference."""

from collections.abc import Mapping, Sequence

from rayqc.judging.rulebook import Rule, Value
from rayqc.outputs.terminal import console, indented, plain, table


def _shown(value: Value | None) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else f"{value:g}"


def _paragraphs(text: str) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]


def print_rules(rules: Sequence[Rule]) -> None:
    grid = table("rule", "finds")
    for rule in rules:
        grid.add_row(plain(rule.name, "bold"), plain(rule.summary))
    out = console()
    out.print(grid)
    out.print("\n`rayqc rules NAME` explains one and lists its settings.")


def print_rule(rule: Rule, values: Mapping[str, Value]) -> None:
    out = console()
    out.width = min(out.width, 110)
    out.print(plain(rule.name, "bold"), plain(f"- {rule.summary}"))
    for paragraph in (*_paragraphs(rule.explanation), f"Remedy: {' '.join(rule.remedy.split())}"):
        out.print()
        out.print(plain(paragraph))
    if rule.settings:
        grid = table("setting", "value", "meaning")
        for name, setting in rule.settings.items():
            grid.add_row(plain(f"{rule.name}.{name}"), plain(_shown(values[name])), plain(setting.help))
        out.print()
        out.print(indented(grid))
    out.print(plain(f"\nSQL: {rule.path}", "dim"), soft_wrap=True)


def markdown(rule: Rule) -> str:
    blocks = [
        f"### `{rule.name}`",
        rule.summary,
        *_paragraphs(rule.explanation),
        f"**Remedy.** {' '.join(rule.remedy.split())}",
    ]
    rows = [
        f"| `{name}` | {_shown(setting.default)} | {_shown(setting.reference)} | {setting.help} |"
        for name, setting in rule.settings.items()
        if name != "enabled" or setting.reference is not None
    ]
    if rows:
        blocks.append("\n".join(["| Setting | Default | Reference | Meaning |", "|---|---|---|---|", *rows]))
    return "\n\n".join(blocks)
