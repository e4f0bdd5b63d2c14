"""The commands that explain and tune the rules."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rayqc
from rayqc.calibration.faults import KINDS
from rayqc.cli.options import (
    DEFAULT_LAKE,
    Codec,
    ConfigFile,
    Datasets,
    Format,
    Lake,
    Preset,
    Seed,
    Settings,
)


def rules(
    name: Annotated[str | None, Argument(help="The rule to explain.")] = None,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    output_format: Format = "text",
) -> None:
    """List the rules, or explain one."""
    from rayqc.outputs.terminal.rules import print_rule, print_rules
    from rayqc.outputs.terminal.text import print_json

    found = rayqc.rules(name, config=config, settings=settings, preset=preset)
    if output_format == "json":
        print_json(found)
    elif name:
        print_rule(found[0], found[0].current)
    else:
        print_rules(found)


def signals(lake: Lake = DEFAULT_LAKE, config: ConfigFile = None, dataset: Datasets = None) -> None:
    """Print what states and actions were taken to mean, as TOML to edit."""
    print(rayqc.signals(lake=lake, config=config, dataset=dataset), end="")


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
    from rayqc.outputs.terminal.text import counted, print_json

    faults = rayqc.inject(
        source, output, fault, episodes=episodes, cameras=cameras, start=start, end=end, strength=strength,
        dimension=dimension, codec=codec, seed=seed, config=config,
    )  # fmt: skip
    if output_format == "json":
        print_json(faults)
    else:
        print(f"Wrote {output} with {counted(len(faults), 'fault')}, and the truth to {truth_path(output)}.")


def calibrate(
    source: Annotated[str | None, Argument(help="A dataset to check first.  [default: the lake's]")] = None,
    lake: Lake = DEFAULT_LAKE,
    config: ConfigFile = None,
    settings: Settings = None,
    preset: Preset = None,
    dataset: Annotated[list[str] | None, Option(metavar="NAME", help="One dataset of the lake.")] = None,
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
    from rayqc.outputs.terminal.calibration import commented
    from rayqc.outputs.terminal.text import print_json
    from rayqc.storage.folders import refuse_existing

    if output:
        refuse_existing(output)
    name = dataset[0] if dataset else None
    if set(dataset or ()) - {name}:
        raise rayqc.RayqcError("Thresholds are calibrated for one dataset at a time. Give --dataset once.")
    result = rayqc.calibrate(
        source, lake=lake, config=config, settings=settings, preset=preset, dataset=name, cameras=cameras,
        labels=labels, codec=codec, trials=trials, seed=seed, progress=True,
    )  # fmt: skip
    text = commented(result.dataset, result.method, result.sweeps) + "\n" + result.toml
    if output:
        rayqc.open_lake(lake).refuse_to_overwrite_data(output)
        output.write_text(text, encoding="utf-8")
    if output_format == "json":
        print_json(result)
    else:
        print(text, end="")
