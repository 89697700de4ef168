"""Output folders."""

from pathlib import Path

from synthtext_ml.core.errors import InputError


def claim_folder(folder: Path) -> None:
    """Makes sure that the folder exists and is empty, so that writing there can harm nobody's files."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        occupied = any(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot use {folder} as a folder: {error.strerror}. Choose another.") from None
    if occupied:
        raise InputError(f"{folder} already holds files. Give a new or empty folder.")
