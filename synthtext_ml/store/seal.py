"""A checksum inside the file that it covers, so that the two appear in one step."""

import hashlib
from pathlib import Path
from typing import BinaryIO

LABEL = b"sha256-seal:"
DIGITS = 64
BLANK = LABEL + b"0" * DIGITS
"""Goes near the end of the file. The seal is the SHA-256 of the file as it is with this blank."""
TAIL = 1 << 18


def seal(path: Path) -> None:
    with path.open("r+b") as file:
        position, digest = _locate(file)
        file.seek(position)
        file.write(digest)


def is_sealed(path: Path) -> bool:
    with path.open("rb") as file:
        position, digest = _locate(file)
        file.seek(position)
        return file.read(DIGITS) == digest


def _locate(file: BinaryIO) -> tuple[int, bytes]:
    """Where the digits are, and what they should be."""
    start = max(0, file.seek(0, 2) - TAIL)
    file.seek(0)
    digest = hashlib.sha256()
    while block := file.read(min(TAIL, start - file.tell())):
        digest.update(block)
    before, label, after = file.read().rpartition(LABEL)
    digest.update(before + BLANK + after[DIGITS:])
    return start + len(before + label), digest.hexdigest().encode()
