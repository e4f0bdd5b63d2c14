"""The commands that read a lake."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import rayqc
from rayqc.cli.options import (
    DEFAULT_LAKE,
    Address,
    ConfigFile,
    Datasets,
    Decisions,
    Engine,
    Format,
    Lake,
    Preset,
    Settings,
    Workers,
)


def sql(
    query: Annotated[str | None, Argument(help='Such as "from verdicts". "show tables" lists the views.')] = None,
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: Datasets = None,
    output_format: Annotated[
        Literal["table", "text", "csv", "json"] | None, Option("--format", help="[default: table]")
    ] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write a .csv, .json, .jsonl or .parquet file.")] = None,
    dump: Annotated[bool, Option("--dump", help="Write a script that gives plain DuckDB every view.")] = False,
) -> None:
    """Query the lake's views."""
    from rayqc.outputs.tables import print_relation

    if dump == (query is not None):
        raise rayqc.RayqcError('Give either a query, such as "from verdicts", or --dump.')
    opened = rayqc.open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset)
    file_format = None if output_format in ("table", "text") else output_format
    if query is None:
        script = opened.dump(output)
        if not output:
            print(script, end="")
    elif output:
        opened.write(query, output, file_format)
    else:
        opened.fetch(query, lambda relation: print_relation(relation, file_format))


def review(
    lake: Lake = DEFAULT_LAKE,
    dataset: Datasets = None,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Watch episodes beside their joints in a browser, and decide on them."""
    rayqc.review(lake=lake, dataset=dataset, port=port, browser=not no_browser)


def report(
    lake: Lake = DEFAULT_LAKE,
    output: Annotated[Path, Option(metavar="FILE", help="The HTML file.")] = Path("rayqc-report.html"),
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: Datasets = None,
    decisions: Decisions = None,
    output_format: Format = "text",
) -> None:
    """Write one HTML file that shows the faults, and opens offline."""
    from rayqc.outputs.terminal.text import print_json

    path = rayqc.report(
        output, lake=lake, config=config, settings=settings, preset=preset, dataset=dataset, decisions=decisions
    )
    if output_format == "json":
        print_json({"output": str(path)})
    else:
        print(f"Wrote {path}.")


def export(
    what: Annotated[
        Literal["episodes", "verdicts", "findings", "metrics", "summary", "mask", "dataset"],
        Argument(metavar="WHAT", help="episodes, verdicts, findings, metrics, summary, mask or dataset."),
    ],
    output: Annotated[
        str | None, Option(metavar="PATH", help="A table's ending sets its format. A dataset needs a new folder.")
    ] = None,
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: Datasets = None,
    strict: Annotated[bool, Option("--strict", help="Keep only PASS and SCREENED episodes, not WARN too.")] = False,
    decisions: Decisions = None,
    whole: Annotated[bool, Option("--whole", help="Cut nothing out of a dataset's episodes.")] = False,
    salvage: Annotated[bool, Option("--salvage", help="Also take the sound pieces of excluded episodes.")] = False,
    trim_idle: Annotated[bool, Option("--trim-idle", help="Cut out pauses too.")] = False,
    validation: Annotated[
        float | None, Option(metavar="SHARE", help="Set this share of the episodes aside, such as 0.1.")
    ] = None,
    repair: Annotated[
        list[str] | None, Option(metavar="RULE", help="Apply this rule's corrections. It may be repeated.")
    ] = None,
    engine: Engine = "auto",
    address: Address = None,
    workers: Workers = None,
    output_format: Format = "text",
) -> None:
    """Write the episodes to train on, a table, a frame mask or a cleaned dataset."""
    from rayqc.outputs.export.products import episode_list
    from rayqc.outputs.terminal.export import print_export
    from rayqc.outputs.terminal.text import print_json

    result = rayqc.export(
        what, output, lake=lake, config=config, settings=settings, preset=preset, dataset=dataset, strict=strict,
        decisions=decisions, whole=whole, salvage=salvage, trim_idle=trim_idle, validation=validation,
        repair=repair or (), engine=engine, address=address, workers=workers,
    )  # fmt: skip
    if output_format == "json":
        print_json(result)
    elif result.output is None:
        print(episode_list(result.episodes or []))
    else:
        print_export(result)
