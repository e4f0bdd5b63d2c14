"""`rayqc.read_mask`."""

import os

import pyarrow as pa

from rayqc.outputs.export.mask import mask_for
from rayqc.storage.location import Location


def read_mask(mask: str | os.PathLike[str], dataset: str | os.PathLike[str]) -> pa.Table:
    """The rows of a mask in the numbering of `dataset`: the one it was made for, or an export of it. Refuses others."""
    return mask_for(mask, Location(dataset))
