"""Background photos with their surfaces, ready to draw on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.scene.cache import PhotoCache, Record
from synthtext_ml.scene.entry import LARGE_COPY, DamagedEntry, read_working_copy
from synthtext_ml.scene.files import read_photo, resized
from synthtext_ml.scene.surface import Surface

FAULTS_NAMED = 3


class PhotoSet:
    """The readable photos under some files and folders. Making one analyses those that are not cached.

    >>> photos = PhotoSet([Path("backgrounds")])
    >>> image, surfaces = photos.load(0, 640)
    """

    def __init__(
        self,
        sources: Sequence[Path],
        *,
        model: str | None = None,
        device: str = "auto",
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self._cache = PhotoCache(model, device, scheduler)
        self.analysis = self._cache.folder.name
        """Changes with the depth model, and with the way that surfaces are found."""
        records = self._cache.fill(sources, workers, progress)
        require_surfaces(records)
        self.skipped = [(path, record.fault) for path, record in records.items() if record.fault]
        self.paths = [path for path, record in records.items() if not record.fault]
        self.digests = [records[path].digest for path in self.paths]
        self.usable = np.array([records[path].usable for path in self.paths])

    def __len__(self) -> int:
        return len(self.paths)

    def load(self, index: int, size: int) -> tuple[np.ndarray, list[Surface]]:
        """A new RGB image whose longer side is `size`, and its surfaces in that image's pixels, largest first."""
        entry = self._cache.entry(self.digests[index])
        try:
            image, surfaces = read_working_copy(entry, size)
        except DamagedEntry:
            self._cache.mend(self.paths[index], self.digests[index])
            image, surfaces = read_working_copy(entry, size)
        stored = max(image.shape[:2])
        if size > stored == LARGE_COPY:
            image = read_photo(self.paths[index], size)
        elif size != stored:
            image = resized(image, size)
        return image, [surface.scaled(image.shape[1], image.shape[0]) for surface in surfaces]


def require_surfaces(records: dict[Path, Record]) -> None:
    """Raises an InputError that names the cause if text could go on none of the photos."""
    if any(record.usable for record in records.values()):
        return
    readable = [path for path, record in records.items() if not record.fault]
    if readable:
        raise InputError(
            f"No usable surface in any of the {len(readable)} readable photos, such as {readable[0]}. Text does not go "
            "on sky, foliage, water or people: add photos that show walls, floors or roads."
        )
    faults = "; ".join(f"{path}: {record.fault}" for path, record in list(records.items())[:FAULTS_NAMED])
    raise InputError(f"None of the {len(records)} photos can be read ({faults}). Replace them.")
