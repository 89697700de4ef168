"""Opening labeled data, whichever format it is in."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Protocol, runtime_checkable

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.photo_files import UnreadablePhoto
from synthtext_ml.core.sample import EncodedSample, Kind, Sample
from synthtext_ml.formats.icdar.reader import UnlabeledImages, open_icdar
from synthtext_ml.formats.images import QUALITY, UnreadableImage
from synthtext_ml.formats.lmdb import LmdbWords
from synthtext_ml.formats.synthtext.h5 import H5Scenes
from synthtext_ml.formats.synthtext.mat import MatScenes
from synthtext_ml.store.dataset import Dataset
from synthtext_ml.store.manifest import NAME as MANIFEST

READERS = (LmdbWords, MatScenes, H5Scenes)
GENERATED_SAMPLES = {"words": 5000, "scenes": 200}
"""How many samples stand for a generator, unless a count is given."""


class Data(Protocol):
    """Any sequence of samples that says whether they are "scenes" or "words"."""

    @property
    def kind(self) -> Kind: ...

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Sample: ...


@runtime_checkable
class _HoldsFiles(Protocol):
    def encoded_at(self, index: int) -> EncodedSample: ...


def open_data(path: str | Path) -> Data:
    """Open a data set of ours, or ICDAR, SynthText or LMDB files, as a sequence of samples.

    Args:
        path: The data's folder, or its main file.
    """
    if (data := _labeled(Path(path))) is not None:
        return data
    raise InputError(
        f"{path} is not a data set: it has no {MANIFEST} of ours, no ICDAR ground truth (gt.txt or gt_*.txt), "
        "and no SynthText or LMDB files. Check the path."
    )


def open_data_or_images(path: str | Path) -> Data:
    """Open labeled data as `open_data` does, or else a plain folder of images, as crops whose text is `###`.

    Args:
        path: The data's folder, or its main file.
    """
    if not Path(path).is_dir():
        return open_data(path)
    return UnlabeledImages(Path(path), "words") if (data := _labeled(Path(path))) is None else data


def _labeled(path: Path) -> Data | None:
    for reader in READERS:
        if reader.recognizes(path):
            return reader(path)
    return Dataset(path) if (path / MANIFEST).is_file() else open_icdar(path)


def encoded_samples(data: Data, count: int, unreadable: set[str]) -> Iterator[EncodedSample]:
    """Yield samples in order, with their images' own bytes where the data holds image files.

    Args:
        data: Any data set or generator.
        count: How many to read, from the first.
        unreadable: Collects a message for each broken image that is skipped. Large published sets hold a few.
    """
    if isinstance(data, Dataset):
        yield from islice(data.encoded(), count)
        return
    if hasattr(data, "limit") and isinstance(data, Iterable):
        # A generator makes samples in batches when it is iterated, but stops at its length.
        made = chain(islice(data, count), map(data.__getitem__, range(len(data), count)))
        yield from (sample.encode(QUALITY) for sample in made)
        return
    read = data.encoded_at if isinstance(data, _HoldsFiles) else lambda index: data[index].encode(QUALITY)
    for index in range(count):
        try:
            yield read(index)
        except (UnreadableImage, UnreadablePhoto) as error:
            unreadable.add(str(error))
