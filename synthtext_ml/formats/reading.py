"""Opening labelled data, whichever format it is in."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, runtime_checkable

from synthtext_ml.core.sample import EncodedSample, Kind, Sample
from synthtext_ml.formats.images import QUALITY
from synthtext_ml.formats.lmdb import LmdbWords
from synthtext_ml.formats.synthtext_h5 import H5Scenes
from synthtext_ml.formats.synthtext_mat import MatScenes
from synthtext_ml.store.dataset import Dataset

READERS = (LmdbWords, MatScenes, H5Scenes)


class Data(Protocol):
    @property
    def kind(self) -> Kind: ...

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> Sample: ...


@runtime_checkable
class _HoldsFiles(Protocol):
    def encoded(self) -> Iterator[EncodedSample]: ...


def open_data(path: str | Path) -> Data:
    for reader in READERS:
        if reader.recognises(Path(path)):
            return reader(Path(path))
    return Dataset(path)


def encoded_samples(data: Data) -> Iterator[EncodedSample]:
    """The samples in order, with their images' own bytes where the data holds image files."""
    if isinstance(data, _HoldsFiles):
        return data.encoded()
    return (data[index].encode(QUALITY) for index in range(len(data)))
