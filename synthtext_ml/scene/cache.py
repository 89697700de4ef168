"""The photo cache: which entry belongs to which file, and making those that are missing."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import atomic_path, cache_folder, file_key, file_sha256
from synthtext_ml.scene.entry import DamagedEntry, usable_share
from synthtext_ml.scene.files import UnreadablePhoto, find_photos, reading_photo
from synthtext_ml.scene.launch import run_analyser, run_on_cluster
from synthtext_ml.scene.model_choice import find_model, model_digest
from synthtext_ml.scene.synthtext_photos import archived_image, files_behind, given_maps, is_archived

ANALYSIS_VERSION = 1
"""Raise it whenever analysis would find something else, or entries change their layout."""


class Record(NamedTuple):
    digest: str
    usable: float = 0.0
    fault: str = ""
    """Why the photo cannot be read, if it cannot."""


class PhotoCache:
    def __init__(self, model: str | Path | None = None, device: str = "auto", scheduler: str | None = None) -> None:
        self.model = find_model(model)
        self.device = device
        self.scheduler = scheduler
        self.folder = cache_folder("photos").absolute() / f"v{ANALYSIS_VERSION}-{model_digest(self.model)[:16]}"
        self.folder.mkdir(exist_ok=True)

    def entry(self, digest: str) -> Path:
        return self.folder / f"{digest}.h5"

    def fill(self, sources: Sequence[Path], workers: int | None, progress: Progress = silent) -> dict[Path, Record]:
        """A record for each photo under the sources, analysing those that the cache lacks."""
        photos = find_photos(sources)
        places = json.dumps([str(Path(source).absolute()) for source in sources])
        index = self.folder / f"index-{hashlib.sha256(places.encode()).hexdigest()[:16]}.json"
        stamps = {photo: "".join(map(_stamp, files_behind(photo))) for photo in photos}
        records = self._remembered(index, stamps)
        if unknown := [photo for photo in photos if photo not in records]:
            records |= self._examine(unknown, workers, progress)
            rows = {
                str(photo): [stamps[photo], _stamp(self.entry(record.digest)), record]
                for photo, record in records.items()
            }
            with suppress(OSError), atomic_path(index) as scratch:
                scratch.write_text(json.dumps(rows))
        return {photo: records[photo] for photo in photos}

    def mend(self, photo: Path, digest: str) -> None:
        """Make an entry again after it was damaged or removed."""
        self.folder.mkdir(parents=True, exist_ok=True)
        record = self._examine([photo], 1, silent)[photo]
        if record.fault or record.digest != digest:
            raise InputError(f"{photo} changed or went missing during the run. Restore it, or start again.")

    def _remembered(self, index: Path, stamps: dict[Path, str]) -> dict[Path, Record]:
        """The index's records for which neither photo nor entry has been touched. It only saves time."""
        records = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            rows = json.loads(index.read_bytes())
            for photo, stamp in stamps.items():
                if row := rows.get(str(photo)):
                    record = Record(*row[2])
                    if row[:2] == [stamp, _stamp(self.entry(record.digest))]:
                        records[photo] = record
        return records

    def _examine(self, photos: Sequence[Path], workers: int | None, progress: Progress) -> dict[Path, Record]:
        records, digests, by_content, missing = {}, {}, {}, {}
        for done, photo in enumerate(photos, 1):
            try:
                digest = digests[photo] = _digest(photo)
                by_content[digest] = Record(digest, usable_share(self.entry(digest)))
            except DamagedEntry:
                missing[digest] = photo
            except UnreadablePhoto as error:
                records[photo] = Record("", fault=error.reason)
            progress("Checking photos", done, len(photos))
        jobs = [(photo, self.entry(digest)) for digest, photo in missing.items()]
        if self.scheduler:
            faults = run_on_cluster(jobs, self.model, self.device, self.scheduler, progress)
        else:
            faults = run_analyser(jobs, self.model, self.device, workers)
        for done, (digest, fault) in enumerate(zip(missing, faults, strict=True), 1):
            by_content[digest] = Record(digest, 0.0 if fault else usable_share(self.entry(digest)), fault)
            progress("Analysing photos", done, len(jobs))
        return records | {photo: by_content[digest] for photo, digest in digests.items()}


def _digest(photo: Path) -> str:
    """Of the photo's content, and of the depth and regions that came with it."""
    with reading_photo(photo):
        own = hashlib.sha256(archived_image(photo).data).hexdigest() if is_archived(photo) else file_sha256(photo)
        maps = given_maps(photo)
    return hashlib.sha256(own.encode() + b"".join(values.tobytes() for values in maps)).hexdigest() if maps else own


def _stamp(path: Path) -> str:
    try:
        return file_key(path)
    except InputError:
        return ""
