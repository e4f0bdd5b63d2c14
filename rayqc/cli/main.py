"""The `rayqc` command. Libraries load inside commands, so that --help is instant."""

import io
import logging
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

import rayqc
from rayqc.calibration.faults import KINDS
from rayqc.cli.options import (
    DEFAULT_LAKE,
    Address,
    Codec,
    Seed,
    ConfigFile,
    Engine,
    FailOn,
    Format,
    Lake,
    OneDataset,
    Preset,
    Settings,
    Workers,
)

if TYPE_CHECKING:
    from rayqc.outputs.summary import Audit

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"rayqc {rayqc.__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tells which episodes of a LeRobot dataset are safe to train on, and why not."""


def _finish(audit: "Audit", output_format: Format, fail_on: FailOn, *, shows_changes: bool = False) -> None:
    from rayqc.outputs import terminal

    if output_format == "json":
        terminal.print_json(audit)
    else:
        terminal.print_audit(audit, shows_changes=shows_changes)
    for error in audit.errors:
        _print_error(error)
    raise typer.Exit(audit.exit_code(fail_on))


@app.command()
def check(
    sources: Annotated[
        list[str] | None, Argument(metavar="[SOURCE]...", help="Dataset folders, URLs or videos.")
    ] = None,
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: Annotated[
        list[str] | None, Option(metavar="NAME", help="Names a source, or picks one of the configuration.")
    ] = None,
    episodes: Annotated[str | None, Option(metavar="LIST", help="Only these, such as 0,3,10-19.")] = None,
    cameras: Annotated[list[str] | None, Option(metavar="LIST", help="Only these, such as left,top.")] = None,
    no_video: Annotated[bool, Option("--no-video", help="Run everything that needs no decoding.")] = False,
    engine: Engine = "auto",
    address: Address = None,
    workers: Workers = None,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Only measure the I-th of N shares, counted from 0.")
    ] = None,
    camera: Annotated[str | None, Option(metavar="NAME", help="The camera of a lone video.")] = None,
    episode: Annotated[int | None, Option(min=0, max=10**15, metavar="N", help="The episode of a lone video.")] = None,
    state: Annotated[Path | None, Option(metavar="FILE", help="A lone video's states: .parquet, .npy or .csv.")] = None,
    lengths: Annotated[
        str | None, Option(metavar="LIST", help="Rows per episode of --state, or a file of them.")
    ] = None,
    output_format: Format = "text",
    fail_on: FailOn = "exclude",
) -> None:
    """Measure what the lake lacks, judge, and print a summary."""
    audit = rayqc.check(
        *sources or [],
        lake=lake,
        config=config,
        settings=settings,
        preset=preset,
        dataset=dataset,
        episodes=episodes,
        cameras=",".join(cameras) if cameras else None,
        video=not no_video,
        engine=engine,
        address=address,
        workers=workers,
        shard=shard,
        camera=camera,
        episode=episode,
        state=state,
        lengths=lengths,
        progress=True,
    )
    _finish(audit, output_format, fail_on)


@app.command()
def judge(
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: Annotated[list[str] | None, Option(metavar="NAME", help="Sum up only this dataset.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Save nothing.")] = False,
    output_format: Format = "text",
    fail_on: FailOn = "exclude",
) -> None:
    """Judge again from the lake alone, and say what changed."""
    audit = rayqc.judge(lake=lake, config=config, settings=settings, preset=preset, dataset=dataset, dry_run=dry_run)
    _finish(audit, output_format, fail_on, shows_changes=True)


@app.command()
def sql(
    query: Annotated[str, Argument(help='Such as "from verdicts". "show tables" lists the views.')],
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: OneDataset = None,
    output_format: Annotated[
        Literal["table", "text", "csv", "json"] | None, Option("--format", help="[default: table]")
    ] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write a .csv, .json, .jsonl or .parquet file.")] = None,
) -> None:
    """Query the lake's views."""
    from rayqc.outputs.tables import print_relation

    opened = rayqc.open_lake(lake, config=config, settings=settings, preset=preset, dataset=dataset)
    file_format = None if output_format in ("table", "text") else output_format
    if output:
        opened.write(query, output, file_format)
    else:
        opened.fetch(query, lambda relation: print_relation(relation, file_format))


@app.command()
def rules(
    name: Annotated[str | None, Argument(help="The rule to explain.")] = None,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    output_format: Format = "text",
) -> None:
    """List the rules, or explain one."""
    from rayqc.outputs import rule_text, terminal

    found = rayqc.rules(name, config=config, settings=settings, preset=preset)
    if output_format == "json":
        terminal.print_json(found)
    elif name:
        rule_text.print_rule(found[0], found[0].current)
    else:
        rule_text.print_rules(found)


@app.command()
def remove(
    datasets: Annotated[list[str], Argument(metavar="NAME...", help="Datasets of the lake.")],
    lake: Lake = DEFAULT_LAKE,
) -> None:
    """Take datasets out of the lake. Their sources are not touched."""
    rayqc.remove(*datasets, lake=lake)
    print(f"Removed {', '.join(datasets)} from {lake}.")


@app.command()
def demo(
    folder: Annotated[Path, Argument(help="Where the dataset and its lake go.")] = Path("rayqc-demo"),
    lake: Annotated[str | None, Option(metavar="DIR", help="The lake.  [default: FOLDER/lake]")] = None,
    engine: Engine = "auto",
    workers: Workers = None,
    output_format: Format = "text",
) -> None:
    """Make a small dataset with planted faults, and audit it."""
    from rayqc.outputs import demo_text, terminal

    result = rayqc.demo(folder, lake=lake, engine=engine, workers=workers, progress=True)
    if output_format == "json":
        terminal.print_json(result)
    else:
        demo_text.print_demo(result.audit, result.faults)
    for error in result.audit.errors:
        _print_error(error)
    raise typer.Exit(result.audit.exit_code("never"))


@app.command()
def signals(lake: Lake = DEFAULT_LAKE, config: ConfigFile = None, dataset: OneDataset = None) -> None:
    """Print what states and actions were taken to mean, as TOML to edit."""
    print(rayqc.signals(lake=lake, config=config, dataset=dataset), end="")


@app.command()
def inject(
    source: Annotated[str, Argument(help="A video or a dataset.")],
    output: Annotated[
        Path, Option(metavar="PATH", help="The copy to make. The truth goes beside it, in PATH.faults.csv.")
    ],
    fault: Annotated[str, Option(metavar="KIND", help=f"One of {', '.join(KINDS)}; or none, for the clean control.")],
    episodes: Annotated[
        str | None, Option(metavar="LIST", help="Each of these gets the fault.  [default: the last]")
    ] = None,
    cameras: Annotated[
        str | None, Option(metavar="LIST", help="Each fault goes to one of these.  [default: any]")
    ] = None,
    start: Annotated[int | None, Option(min=0, metavar="FRAME", help="The first faulty frame.")] = None,
    end: Annotated[int | None, Option(min=1, metavar="FRAME", help="The first sound frame after it.")] = None,
    strength: Annotated[float | None, Option(help="Gain, sigma, frames or share of range, by the fault.")] = None,
    dimension: Annotated[str | None, Option(metavar="NAME", help="The joint of a signal fault.")] = None,
    codec: Codec = "ffv1",
    seed: Seed = 0,
    config: ConfigFile = None,
    output_format: Format = "text",
) -> None:
    """Copy a video or dataset with known faults planted in it."""
    from rayqc.commands.inject import truth_path
    from rayqc.outputs import terminal

    faults = rayqc.inject(
        source, output, fault, episodes=episodes, cameras=cameras, start=start, end=end, strength=strength,
        dimension=dimension, codec=codec, seed=seed, config=config,
    )  # fmt: skip
    if output_format == "json":
        terminal.print_json(faults)
    else:
        print(f"Wrote {output} with {terminal.counted(len(faults), 'fault')}, and the truth to {truth_path(output)}.")


@app.command()
def calibrate(
    source: Annotated[str | None, Argument(help="A dataset to check first.  [default: the lake's]")] = None,
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: OneDataset = None,
    cameras: Annotated[str | None, Option(metavar="LIST", help="Only these.")] = None,
    labels: Annotated[
        Path | None, Option(metavar="CSV", help="Your own labelled intervals; nothing is then decoded.")
    ] = None,
    codec: Codec = "av1",
    trials: Annotated[int, Option(min=1, max=100, help="How often each fault is planted in each camera.")] = 2,
    seed: Seed = 0,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write the result to this new TOML file.")] = None,
    output_format: Format = "text",
) -> None:
    """Sweep picture thresholds on your own footage, and recommend values as TOML."""
    from rayqc.outputs import calibration_text, terminal
    from rayqc.writing.folders import refuse_existing

    if output:
        refuse_existing(output)
    result = rayqc.calibrate(
        source, lake=lake, config=config, settings=settings, preset=preset, dataset=dataset, cameras=cameras,
        labels=labels, codec=codec, trials=trials, seed=seed, progress=True,
    )  # fmt: skip
    text = calibration_text.commented(result.dataset, result.method, result.sweeps) + "\n" + result.toml
    if output:
        rayqc.open_lake(lake).refuse_to_overwrite_data(output)
        output.write_text(text, encoding="utf-8")
    if output_format == "json":
        terminal.print_json(result)
    else:
        print(text, end="")


def _print_error(message: str) -> None:
    from rayqc.outputs.terminal import printable

    print(f"rayqc: {printable(message)}", file=sys.stderr)


def _interrupt(*_: object) -> None:
    print("\nrayqc: stopping. What is measured is kept; the same command resumes.", file=sys.stderr)
    raise KeyboardInterrupt


def run() -> None:
    # No work here is BLAS's, and its idle threads would spin beside the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("rayqc: %(message)s"))
    logging.getLogger("rayqc").addHandler(handler)
    logging.getLogger("rayqc").propagate = False
    if "check" in sys.argv[1:2]:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, _interrupt)
    try:
        app(prog_name="rayqc")
    except rayqc.RayqcError as error:
        _print_error(str(error))
        sys.exit(2)
    except OSError as error:
        _print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(2)
