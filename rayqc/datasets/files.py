"""Opens the files of a dataset."""

from rayqc.errors import BadFileError
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location
from rayqc.storage.reader import FileReader


def open_file(root: Location, path: str, info: FileInfo) -> FileReader:
    if info.is_denied:
        raise BadFileError("permission denied")
    file = root.open(path, info.size)
    if info.ending:
        file.end_with(info.ending.length, bytes.fromhex(info.ending.footer_hex))
    return file
