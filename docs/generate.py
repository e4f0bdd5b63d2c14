"""Writes the reference pages from the rules, the views and the commands' help: `python docs/generate.py`."""

import re
from itertools import takewhile
from pathlib import Path

import typer

from rayqc.cli.main import app
from rayqc.judging.rulebook import QUERIES, Rulebook
from rayqc.outputs.terminal.rules import paragraphs, shown_value

GROUPS = {
    "pictures": "Pictures",
    "signals": "States and actions",
    "crossmodal": "Across modalities",
    "batches": "Takes and batches that differ",
    "files": "Files",
    "time": "Time",
    "rows": "Rows",
    "metadata": "Metadata",
    "tasks": "Tasks",
    "extras": "Geometry and language",
}


def page(title, introduction, blocks):
    return "\n\n".join([f"# {title}", "<!-- Written by docs/generate.py. -->", introduction, *blocks]) + "\n"


def rule_blocks(rule):
    yield from (f"### `{rule.name}`", rule.summary, *paragraphs(rule.explanation))
    if rule.remedy:
        yield f"**Remedy.** {' '.join(rule.remedy.split())}"
    rows = [
        f"| `{name}` | {shown_value(setting.default)} | {shown_value(setting.reference)} | {setting.help} |"
        for name, setting in rule.settings.items()
        if name != "enabled" or setting.reference is not None
    ]
    if rows:
        yield "\n".join(["| Setting | Default | Reference | Meaning |", "|---|---|---|---|", *rows])
    if rule.explained_by:
        yield f"Can be explained by {', '.join(f'`{name}`' for name in rule.explained_by)}."
    if rule.is_essential:
        yield "It cannot be switched off."


def rules_page():
    rules, blocks = Rulebook().rules.values(), []
    for folder, title in GROUPS.items():
        blocks.append(f"## {title}")
        blocks += [block for rule in rules if Path(rule.path).parent.name == folder for block in rule_blocks(rule)]
    blocks += ["## Shared settings", "These views serve several rules. Their settings are changed as a rule's are."]
    blocks += [block for view in Rulebook().shared.values() for block in rule_blocks(view)]
    introduction = (
        "`rayqc rules NAME` prints the same text. Change a setting with `--set RULE.SETTING=VALUE` or in the "
        "[configuration](configuration.md); `RULE.enabled = false` switches a rule off. Reference is the value under "
        "`--preset reference`, where that differs."
    )
    return page("Rules", introduction, blocks)


def views_page():
    rows = []
    for path in sorted(QUERIES.rglob("*.sql"), key=lambda path: path.stem):
        if "detectors" not in path.relative_to(QUERIES).parts:
            lines = path.read_text().splitlines()
            comment = " ".join(line[2:].strip() for line in takewhile(lambda line: line.startswith("--"), lines))
            kind = " (macro)" if re.search(r"^create macro", path.read_text(), re.MULTILINE) else ""
            rows.append(f"| `{path.stem}`{kind} | {' '.join(comment.split())} |")
    introduction = (
        "Every view and macro that a query can name. [Lake and SQL](lake.md) lists those whose columns are kept from "
        "release to release; the others are the rules' building blocks, and may change. "
        '`rayqc sql "describe NAME"` gives the columns.'
    )
    return page("Views", introduction, ["\n".join(["| Name | What it holds |", "|---|---|", *rows])])


def commands_page():
    blocks = []
    for name, command in typer.main.get_command(app).commands.items():
        context = typer.Context(command, info_name=f"rayqc {name}", terminal_width=110, max_content_width=110)
        blocks += [f"## `rayqc {name}`", f"```text\n{command.get_help(context)}\n```"]
    introduction = (
        "Each command is a function of the same name in `rayqc`, with its options as keywords: `--set` is `settings`, "
        "and `--no-video` is `video=False`; `--watch` is `rayqc.watch`. "
        "A function raises `rayqc.RayqcError` where its command could not run."
    )
    return page("Commands", introduction, blocks)


PAGES = {"rules.md": rules_page, "views.md": views_page, "commands.md": commands_page}

if __name__ == "__main__":
    for file_name, write in PAGES.items():
        Path(__file__).with_name(file_name).write_text(write(), encoding="utf-8")
