"""`rayqc signals`."""

import os
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from rayqc.commands.sql import open_lake
from rayqc.lake.store import DEFAULT_LAKE
from rayqc.outputs.terminal.contract import ContractRow, to_toml


def signals(
    *,
    lake: str | os.PathLike[str] = DEFAULT_LAKE,
    config: str | os.PathLike[str] | None = None,
    dataset: str | Sequence[str] | None = None,
) -> str:
    """What each dataset's states and actions were taken to mean, as TOML to edit and give to --config."""
    contracts = defaultdict(list)
    for row in open_lake(lake, config=config, dataset=dataset).sql("from signal_contract").to_pylist():
        contracts[row["dataset"]].append(msgspec.convert(row, ContractRow))
    return to_toml(contracts)
