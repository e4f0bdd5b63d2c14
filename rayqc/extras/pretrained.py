"""Loads a model from the Hub or a folder, once in each process."""

from functools import lru_cache
from threading import Lock
from typing import Any

from rayqc.errors import StorageError

_loading = Lock()


def pretrained(class_name: str, name: str) -> Any:
    """`class_name` is one of transformers."""
    with _loading:
        return _load(class_name, name)


@lru_cache(4)
def _load(class_name: str, name: str) -> Any:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Each worker has one core.
    torch.set_num_threads(1)
    try:
        return getattr(transformers, class_name).from_pretrained(name)
    except (OSError, ValueError) as error:
        raise StorageError(f"The model {name} does not load: {str(error).splitlines()[0]}") from error
