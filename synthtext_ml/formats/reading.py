"""Opening labelled data, whichever format it is in."""

from pathlib import Path
from typing import Protocol

from synthtext_ml.core.sample import Kind, Sample
from synthtext_ml.store.dataset import Dataset


class Data(Protocol):
    @property
    def kind(self) -> Kind: ...

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> Sample: ...


def open_data(path: str | Path) -> Data:
    return Dataset(path)
