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
READY = "ready"
IMAGES_AND_FOLDERS = (".jpg", ".png", "")
"""They move first, so that no label file names an image that is not there yet."""


def claim_export_folder(folder: Path) -> None:
    if (folder / STAGE / READY).is_dir():
        with _stage(folder) as stage:
            _publish(stage / READY, folder)
        raise InputError(f"An export to {folder} was cut off at its last step. It is now complete, and ready to use.")
    claim_folder(folder)


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden folder whose content moves up into a new or empty one when the block ends well."""
    claim_export_folder(folder)
    with _stage(folder) as stage:
        claim_folder(folder)
        shutil.rmtree(files := stage / "files", ignore_errors=True)
        files.mkdir()
        yield files
        _publish(files.rename(stage / READY), folder)


@contextmanager
def _stage(folder: Path) -> Iterator[Path]:
    """Locked, and removed afterwards unless it holds the rest of a finished export."""
    (stage := folder / STAGE).mkdir(exist_ok=True)
    try:
        lock = FileLock(stage / LOCK_FILE).acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another export is writing to {folder}. Wait for it, or name another folder.") from None
    try:
        with lock:
            yield stage
    finally:
        if not (stage / READY).exists():
            shutil.rmtree(stage, ignore_errors=True)


def _publish(ready: Path, folder: Path) -> None:
    _move_up(ready, folder, IMAGES_AND_FOLDERS)
    _move_up(ready, folder)
    ready.rmdir()


def _move_up(files: Path, folder: Path, suffixes: tuple[str, ...] | None = None) -> None:
    with os.scandir(files) as entries:
        for path in map(Path, entries):
            if suffixes is None or path.suffix in suffixes:
                if (place := folder / path.name).exists():
                    raise InputError(f"{place} is in the way of the export. Move it, and give the command again.")
                path.rename(place)
