"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

Lake = Annotated[str, Option(metavar="DIR", help="The lake: a folder or a URL such as s3://bucket/lake.")]
ConfigFile = Annotated[
    Path | None, Option(metavar="FILE", help="The configuration.  [default: the dataset's own, or rayqc.toml]")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Overrides a setting, such as blur.max_lap_var=12."),
]
Preset = Annotated[
    Literal["default", "reference"] | None, Option(help="'reference' gives the published picture rules.")
]
Format = Annotated[Literal["text", "json"], Option("--format", help="How to print the result.")]
By = Annotated[
    str | None, Option(metavar="FIELD", help="Also sum up by task, batch, or a column of the episode table.")
]
FailOn = Annotated[
    Literal["exclude", "review", "new", "never"],
    Option(help="Exit 1 from this recommendation on. 'new': only for what the judgement before did not exclude."),
]
Engine = Annotated[
    Literal["auto", "ray", "local"], Option(help="'auto' runs small jobs on threads and the rest on Ray.")
]
Address = Annotated[str | None, Option(metavar="HOST:PORT", help="Joins a running Ray cluster; 'auto' finds it.")]
Workers = Annotated[int | None, Option(min=1, max=100_000, metavar="N", help="How many cores to use.  [default: all]")]
Datasets = Annotated[
    list[str] | None, Option("--dataset", metavar="NAME", help="Only this dataset of the lake. It may be repeated.")
]
Decisions = Annotated[
    Path | None,
    Option(metavar="CSV", help="Keep or exclude decisions, as the report saves them. They overrule the lake's."),
]
Codec = Annotated[
    Literal["ffv1", "av1", "h264", "h264-long", "hevc"], Option(help="ffv1 is lossless; av1 is LeRobot's own encode.")
]
Seed = Annotated[int, Option(min=0, max=2**31, help="Decides what is left open.")]

DEFAULT_LAKE = "rayqc-lake"
