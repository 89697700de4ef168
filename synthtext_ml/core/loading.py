"""Feeding samples to a PyTorch DataLoader."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from synthtext_ml.core.sample import Sample


class Loadable(ABC):
    """With no `collate_fn`, a DataLoader over this gives each batch as a list of samples, since their sizes differ."""

    @abstractmethod
    def __getitem__(self, index: int) -> Sample: ...

    def __getitems__(self, indices: Sequence[int]) -> list[Sample]:
        # A loader calls this in the process that collates, so torch is loaded already. The table is the one that
        # the documentation of `default_collate` says to extend.
        from torch.utils.data._utils.collate import default_collate_fn_map

        default_collate_fn_map.setdefault(Sample, lambda batch, **_: list(batch))
        return [self[index] for index in indices]
