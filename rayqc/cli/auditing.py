"""The commands that measure and judge."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import rayqc
from rayqc.cli.options import (
    DEFAULT_LAKE,
    Address,
    By,
    ConfigFile,
    Engine,
    FailOn,
    Format,
    Lake,
    Preset,
    Settings,
    Workers,
)

if TYPE_CHECKING:
    from rayqc.outputs.summary import Audit


def print_error(message: str) -> None:
    from rayqc.outputs.terminal.text import printable

    print(f"rayqc: {printable(message)}", file=sys.stderr)


def _finish(audit: Audit, output_format: Format, fail_on: FailOn, *, shows_changes: bool = False) -> None:
    from rayqc.outputs.terminal.audit import print_audit
    from rayqc.outputs.terminal.text import print_json

    if output_format == "json":
        print_json(audit)
    else:
        print_audit(audit, shows_changes=shows_changes)
    for error in audit.errors:
        print_error(error)
    raise typer.Exit(audit.exit_code(fail_on))


def _follow(source: str, options: dict[str, Any], workers: int, output_format: Format) -> None:
    import msgspec

    from rayqc.outputs.terminal.takes import print_take
    from rayqc.pipeline.recording import step_aside

    step_aside(workers)
    print_error(f"watching {source}. Ctrl-C stops.")
    with suppress(KeyboardInterrupt):
        for take in rayqc.watch(source, workers=workers, **options):
            if output_format == "json":
                print(msgspec.json.encode(take).decode(), flush=True)
            else:
                print_take(take)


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
    episodes: Annotated[str | None, Option(metavar="LIST", help="Measure only these, such as 0,3,10-19.")] = None,
    cameras: Annotated[list[str] | None, Option(metavar="LIST", help="Measure only these, such as left,top.")] = None,
    no_video: Annotated[bool, Option("--no-video", help="Run everything that needs no decoding.")] = False,
    quick: Annotated[bool, Option("--quick", help="Screen the video, and decode only what is suspect.")] = False,
    watch: Annotated[bool, Option("--watch", help="Follow a recording, and print a line for each take.")] = False,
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
    by: By = None,
    output_format: Format = "text",
    fail_on: FailOn = "exclude",
) -> None:
    """Measure what the lake lacks, judge, and print a summary."""
    if watch:
        others = (episodes, cameras, no_video, quick, engine == "ray", address, shard, camera, state, lengths, by)
        if len(sources or []) != 1 or len(dataset or []) > 1 or any(others) or episode is not None:
            raise rayqc.RayqcError(
                "--watch takes one folder, and only --lake, --dataset, --workers, --format and settings."
            )
        (source,), name = sources or [], dataset[0] if dataset else None
        options = {"lake": lake, "config": config, "settings": settings, "preset": preset, "dataset": name}
        _follow(source, options, workers or 1, output_format)
        return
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
        quick=quick,
        engine=engine,
        address=address,
        workers=workers,
        shard=shard,
        camera=camera,
        episode=episode,
        state=state,
        lengths=lengths,
        by=by,
        progress=True,
    )
    _finish(audit, output_format, fail_on)


def judge(
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: Annotated[list[str] | None, Option(metavar="NAME", help="Judge only this dataset anew.")] = None,
    by: By = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Save nothing.")] = False,
    output_format: Format = "text",
    fail_on: FailOn = "exclude",
) -> None:
    """Judge again from the lake alone, and say what changed."""
    audit = rayqc.judge(
        lake=lake, config=config, settings=settings, preset=preset, dataset=dataset, by=by, dry_run=dry_run
    )
    _finish(audit, output_format, fail_on, shows_changes=True)


def remove(
    datasets: Annotated[list[str], Argument(metavar="NAME...", help="Datasets of the lake.")],
    lake: Lake = DEFAULT_LAKE,
) -> None:
    """Take datasets out of the lake. Their sources are not touched."""
    rayqc.remove(*datasets, lake=lake)
    print(f"Removed {', '.join(datasets)} from {lake}.")


def demo(
    folder: Annotated[Path, Argument(help="Where the dataset and its lake go.")] = Path("rayqc-demo"),
    lake: Annotated[str | None, Option(metavar="DIR", help="The lake.  [default: FOLDER/lake]")] = None,
    engine: Engine = "auto",
    workers: Workers = None,
    output_format: Format = "text",
) -> None:
    """Make a small dataset with planted faults, and audit it."""
    from rayqc.outputs.terminal.demo import print_demo
    from rayqc.outputs.terminal.text import print_json

    result = rayqc.demo(folder, lake=lake, engine=engine, workers=workers, progress=True)
    if output_format == "json":
        print_json(result)
    else:
        print_demo(result.audit, result.faults)
    for error in result.audit.errors:
        print_error(error)
    raise typer.Exit(result.audit.exit_code("never"))
