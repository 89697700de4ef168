"""A run's data, divided into what it trains on and what it validates on."""

import logging
from collections.abc import Sequence
from typing import Any

from synthtext_ml.core.parallel import Progress
from synthtext_ml.training.data.holdout import choose_holdout
from synthtext_ml.training.data.inventory import Inventory
from synthtext_ml.training.data.mix import Part
from synthtext_ml.training.data.overlap import SampleSet
from synthtext_ml.training.data.record import RunRecord, TrainingRecord
from synthtext_ml.training.data.samples import Samples

_log = logging.getLogger(__name__)


class DataSplit:
    """Takes stock of the sources, and chooses the samples to validate on and those that training must skip.

    Args:
        parts: The sources to train on.
        given: Data to validate on. With none, part of each source is held out.
        count: The most samples to validate on from each source, or None for the default.
        earlier: What the starting model was trained on.
        progress: Receives progress reports.
    """

    def __init__(
        self,
        parts: Sequence[Part],
        given: Sequence[Samples],
        count: int | None,
        earlier: TrainingRecord,
        progress: Progress,
    ) -> None:
        self.parts, self._count, self._earlier, self._progress = list(parts), count, earlier, progress
        self._sources = [Inventory.of(part.samples, progress) for part in parts]
        self._given = [Inventory.of(samples, progress) for samples in given]
        holdout = choose_holdout(self._sources, self._given, count, earlier)
        if not holdout.validation and count != 0:
            _log.warning(
                "Note: there is no validation, since the data has too few samples or pictures to hold some out."
            )
        self.validation, self._keys = holdout.validation, holdout.keys
        self.excluded = SampleSet(holdout.keys, holdout.pictures)
        self.old_validation: list[tuple[Samples, Sequence[int]]] = []
        """That of the replayed languages."""

    def add_replay(self, samples: Samples, share: float) -> None:
        """Add a source in the model's old languages, which is validated apart.

        Args:
            samples: The source.
            share: Its share of all examples.
        """
        self.parts.append(Part(samples, sum(part.weight for part in self.parts) * share / (1 - share), True))
        self._sources.append(Inventory.of(samples, self._progress))
        self.old_validation = choose_holdout(self._sources[-1:], [], self._count, self._earlier).validation

    @property
    def identity(self) -> dict[str, Any]:
        """What a run stores, to refuse resuming on other data."""
        sources = enumerate(zip(self.parts, self._sources, strict=True), 1)
        given = {str(number): source.identity for number, source in enumerate(self._given, 1)}
        return {
            "data": {str(number): {"weight": part.weight} | source.identity for number, (part, source) in sources},
            "validation": given | {"samples": len(self._keys)},
        }

    @property
    def record(self) -> TrainingRecord:
        """What the model will have been trained on, in this run and in earlier ones."""
        return TrainingRecord(runs=[*self._earlier.runs, RunRecord.of(self._sources, self._keys, self.excluded)])
