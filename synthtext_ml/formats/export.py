"""Writing a data set in another trainer's format."""

from collections.abc import Iterator
from pathlib import Path

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import claim_folder
from synthtext_ml.core.sample import EncodedSample
from synthtext_ml.formats.icdar import write_icdar_mlt
from synthtext_ml.store.dataset import Dataset

WRITERS = {"icdar-mlt": write_icdar_mlt}


def export(data: Dataset | str | Path, out: str | Path, format: str, *, progress: Progress = silent) -> None:
    """Write a data set to a new or empty folder. Images are copied, not encoded again.

    >>> export("out", "out-mlt", format="icdar-mlt")
    """
    if format.lower() not in WRITERS:
        raise InputError(f"There is no format '{format}'. Choose one of: {', '.join(WRITERS)}.")
    dataset = data if isinstance(data, Dataset) else Dataset(data)
    claim_folder(Path(out))

    def samples() -> Iterator[EncodedSample]:
        for done, sample in enumerate(dataset.encoded(), 1):
            yield sample
            if done % 100 == 0 or done == len(dataset):
                progress("Exporting", done, len(dataset))

    WRITERS[format.lower()](samples(), dataset.kind, Path(out))
