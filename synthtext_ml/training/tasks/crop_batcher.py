"""Batches of word crops, for the recognizer and the script classifier."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from synthtext_ml.core.sample import Kind, Sample, Word
from synthtext_ml.nets.recognition.preprocess import InputFormat, padded_width, size_step
from synthtext_ml.training.data.crop_augment import varied_line, word_crops
from synthtext_ml.training.task import Batch
from synthtext_ml.training.tasks.text_batcher import TextBatcher

Label = TypeVar("Label")

CROPS_PER_SAMPLE: dict[Kind, int] = {"words": 1, "scenes": 20}
BATCH_OVERSIZE = 1.15
"""Makes up for the padding in a batch, and for rounding its size down."""


@dataclass
class CropBatcher(TextBatcher[tuple[np.ndarray, Label]]):
    """Batches crops of similar width. Batches are equal in pixels, so one of wide crops has fewer.

    Args:
        sampling: The sources and the mean batch size.
        inputs: The network's input format.
        labels: The model's alphabet or scripts.
    """

    inputs: InputFormat
    labels: tuple[str, ...]

    group_size = 24

    @abstractmethod
    def _label_arrays(self, labels: list[Label], rng: np.random.Generator) -> dict[str, np.ndarray]: ...

    def _batches(self, examples: list[tuple[np.ndarray, Label]], rng: np.random.Generator) -> list[Batch]:
        examples = sorted(examples, key=lambda example: -padded_width(example[0]))
        widths = [padded_width(line) for line, _ in examples]
        batches, start = [], 0
        for left in range(self.group_size, 0, -1):
            available = len(examples) - start - (left - 1)
            equal_pixels = max(1, round(BATCH_OVERSIZE * sum(widths[start:]) / left / widths[start]))
            count = available if left == 1 else min(available, equal_pixels)
            count -= count % size_step(count)
            # The last batch drops its widest crops, or the narrowest of all would never be seen.
            start = len(examples) - count if left == 1 else start
            lines, labels = zip(*examples[start : start + count], strict=True)
            batches.append(Batch({"crops": self.inputs.stack(lines)} | self._label_arrays(list(labels), rng)))
            start += count
        return [batches[index] for index in rng.permutation(self.group_size)]

    def _crops(self, sample: Sample, kind: Kind, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Word]]:
        crops = word_crops(sample, kind, rng if self.sampling.augment else None)
        return ((crop, word) for crop, word in crops if self.sampling.languages(word))

    def _line(
        self, crop: np.ndarray, rng: np.random.Generator, points: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray | None]:
        return (
            varied_line(crop, self.inputs, rng, points) if self.sampling.augment else (self.inputs.line(crop), points)
        )
