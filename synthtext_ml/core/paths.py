"""Where assets and caches live, and how files are found and written."""

import hashlib
import os
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TextIO

import platformdirs

from synthtext_ml.core.errors import InputError

CACHE_VARIABLE = "SYNTHTEXT_ML_CACHE"
DYING_SECONDS = 2
"""A run that has just been killed may take a moment to let go of its lock."""
LOCK_FILE = ".lock"
JUNK_FOLDERS = ("__MACOSX", "__pycache__")
BROKEN_LINK = "it is a link to something that does not exist"
CLOSED_FOLDER = "it is a folder that cannot be listed"


def bundled(folder: str) -> Path:
    """Return the asset `folder` of that name: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def cache_root() -> Path:
    """Return the user's cache folder, which may not exist yet."""
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("synthtext-ml"))


def cache_folder(kind: str) -> Path:
    """Make and return the cache's folder for that `kind` of thing, or raise InputError if it cannot be made."""
    folder = cache_root() / kind
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write the cache in {folder}: {error.strerror}. Set {CACHE_VARIABLE} to a writable folder."
        ) from None
    return folder


def file_key(path: Path, *settings: object) -> str:
    """Return a cache key that changes with the file at `path` and with `settings`, without reading the file."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    identity = (str(path.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns, settings)
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]


@cache
def code_key(*modules: str) -> str:
    """Return a cache key that changes with the code of `modules`, such as "core/pictures"."""
    package = Path(__file__).parent.parent
    return hashlib.sha256(b"".join((package / f"{module}.py").read_bytes() for module in modules)).hexdigest()


def file_sha256(path: Path) -> str:
    """Return the SHA-256 of the file at `path`, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def find_files(path: Path, suffixes: Collection[str]) -> list[Path]:
    """Return the files that `scan_files` finds. Raises InputError if some may be out of reach.

    Args:
        path: A file, or a folder to search at any depth.
        suffixes: The endings of the names that are wanted, in lower case.
    """
    found, unreachable = find_reachable_files(path, suffixes)
    for missing, reason in unreachable.items():
        raise InputError(f"{missing} {reason}. Restore or remove it.")
    return found


def find_reachable_files(path: Path, suffixes: Collection[str]) -> tuple[list[Path], dict[Path, str]]:
    """Return the files that `scan_files` finds, and the broken links and closed folders that may stand for more.

    Each of the latter has a reason, in words that follow its name.

    Args:
        path: A file, or a folder to search at any depth.
        suffixes: The endings of the names that are wanted, in lower case.
    """
    found, skipped = scan_files(path, suffixes)
    return found, {
        other: reason.removeprefix("it ")
        for other, reason in skipped
        if reason.startswith(CLOSED_FOLDER)
        or (reason == BROKEN_LINK and (not other.suffix or other.name.lower().endswith(tuple(suffixes))))
    }


def scan_files(path: Path, suffixes: Collection[str]) -> tuple[list[Path], list[tuple[Path, str]]]:
    """Return the file itself or the wanted files below a folder, sorted, and everything else there with a reason.

    What file managers and archivers leave behind, such as Thumbs.db, is in neither list.

    Args:
        path: A file, or a folder to search at any depth.
        suffixes: The endings of the names that are wanted, in lower case.
    """
    if path.is_file():
        return [path], []
    if not path.is_dir():
        raise InputError(f"{path} does not exist. Check the path.")
    endings = tuple(suffixes)
    found: list[Path] = []
    skipped: list[tuple[Path, str]] = []
    visited = set()

    def skip_folder(error: OSError) -> None:
        if not is_junk_file(folder := Path(error.filename)):
            skipped.append((folder, f"{CLOSED_FOLDER} ({error.strerror})"))

    for folder, children, names in os.walk(path, onerror=skip_folder, followlinks=True):
        real = os.path.realpath(folder)
        if real in visited:
            children.clear()
            continue
        visited.add(real)
        hidden = sorted(child for child in children if child.startswith((".", "__")))
        skipped += ((Path(folder, name), "it is a hidden folder") for name in hidden if name not in JUNK_FOLDERS)
        children[:] = sorted(set(children).difference(hidden))
        for name in sorted(names):
            file = Path(folder, name)
            if not (reason := _reason_to_skip(file, endings)):
                found.append(file)
            elif not is_junk_file(file) and not name.startswith("._"):
                skipped.append((file, reason))
    return found, skipped


def _reason_to_skip(file: Path, endings: tuple[str, ...]) -> str:
    if file.name.startswith("."):
        return "it is a hidden file"
    if not file.is_file():
        return BROKEN_LINK if file.is_symlink() else "it is not a regular file"
    return "" if file.name.lower().endswith(endings) else "it is not of a supported file type"


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` when the block ends well, so that no reader sees half a file."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def check_new_file(path: Path, what: str, suffixes: Collection[str]) -> None:
    """Refuse a `path` for `what`, such as "report", unless it is free, in a folder, and has one of the `suffixes`."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write the {what} {path}. Give a name that ends in {' or '.join(suffixes)}.")
    if os.path.lexists(path):
        raise InputError(f"{path} exists already. Name a new file for the {what}.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write the {what} in {path.parent}. Name a folder that exists and is writable.")


@contextmanager
def new_text_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file in that `encoding` that appears at `path` when the block ends well, and never in place of another."""
    with atomic_path(path) as scratch:
        with scratch.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
            yield file
        if os.path.lexists(path):
            raise InputError(f"{path} was made by something else meanwhile. Name a new file.")


def scratch_files(folder: Path) -> dict[Path, str]:
    """What `atomic_path` is writing in a folder, or was when it was killed, and the name that each was to take."""
    return {path: path.name[1:].rsplit(".", 2)[0] for path in folder.glob(f".*.{'[0-9a-f]' * 32}.partial")}


def claim_folder(folder: Path) -> None:
    """Make a folder to write in, unless something of the user's is there."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a new or empty folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = sorted(path.name for path in folder.iterdir() if not is_junk_file(path))
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None
    if held:
        raise InputError(f"{folder} already holds files, such as {held[0]}. Name a new or empty folder.")


def is_junk_file(path: Path) -> bool:
    """Return whether `path` is what a file manager, a file system or a killed run leaves in a folder."""
    return path.name in (".DS_Store", "Thumbs.db", "desktop.ini", "lost+found", LOCK_FILE) or path.match(".*.partial")
