"""Prints the explanations that the rules carry."""

from collections.abc import Mapping, Sequence

from rayqc.judging.rulebook import Rule, Value
from rayqc.outputs.terminal.text import console, indented, plain, table


def shown_value(value: Value | None) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else f"{value:g}"


def paragraphs(text: str) -> list[str]:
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
    for paragraph in paragraphs(f"{rule.explanation}\n\n{rule.remedy and 'Remedy: '}{rule.remedy}"):
        out.print()
        out.print(plain(paragraph))
    if rule.explained_by:
        out.print(plain(f"\nCan be explained by {', '.join(rule.explained_by)}."))
    if rule.settings:
        grid = table("setting", "value", "meaning")
        for name, setting in rule.settings.items():
            grid.add_row(plain(f"{rule.name}.{name}"), plain(shown_value(values[name])), plain(setting.help))
        out.print()
        out.print(indented(grid))
    out.print(plain(f"\nSQL: {rule.path}", "dim"), soft_wrap=True)
