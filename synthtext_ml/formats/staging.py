"""Filling a folder so that no trainer ever finds half an export in it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import LOCK_FILE, claim_folder

STAGE = ".export.partial"
IMAGES_AND_FOLDERS = (".jpg", ".png", "")
"""They move first, so that no label file names an image that is not there yet."""


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden folder whose content moves up into a new or empty one when the block ends well."""
    claim_folder(folder)
    stage = folder / STAGE
    stage.mkdir(exist_ok=True)
    try:
        lock = FileLock(stage / LOCK_FILE).acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another export is writing to {folder}. Wait for it, or name another folder.") from None
    try:
        with lock:
            claim_folder(folder)
            shutil.rmtree(files := stage / "files", ignore_errors=True)
            files.mkdir()
            yield files
            _move_up(files, folder, IMAGES_AND_FOLDERS)
            _move_up(files, folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _move_up(files: Path, folder: Path, suffixes: tuple[str, ...] | None = None) -> None:
    with os.scandir(files) as entries:
        for path in map(Path, entries):
            if suffixes is None or path.suffix in suffixes:
                path.rename(folder / path.name)
