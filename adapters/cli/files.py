"""Files named on the command line."""

import sys
from pathlib import Path

from leonardo.core.errors import InputError
from leonardo.quiz.formats.limits import MAX_FILE_BYTES, MAX_FILE_MEGABYTES

STANDARD_STREAM = Path("-")


def read_file(path: Path) -> bytes:
    """The file's bytes, or standard input's for `-`."""
    try:
        with sys.stdin.buffer if path == STANDARD_STREAM else path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_MEGABYTES} MB")
    return data


def write_file(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
