"""Opens the files of a dataset."""

from rayqc.errors import BadFileError
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.reader import FileReader

_LARGEST_LFS_POINTER = 200


def is_lfs_pointer(root: Location, path: str, info: FileInfo) -> bool:
    """What a clone without git-lfs leaves in a large file's place: the file itself is absent."""
    if info.size >= _LARGEST_LFS_POINTER or info.is_denied or path.endswith((".json", ".jsonl")):
        return False
    return root.read(path).startswith(b"version https://git-lfs")


def open_file(root: Location, path: str, info: FileInfo) -> FileReader:
    if info.is_denied:
        raise BadFileError("permission denied")
    file = root.open(path, info.size)
    if info.ending:
        file.end_with(info.ending.length, bytes.fromhex(info.ending.footer_hex))
    return file
