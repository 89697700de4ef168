"""A measured sample of crops, real or generated."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.sample import Word
from synthtext_ml.evaluation.traits import TRAITS, Traits, crop_traits
from synthtext_ml.formats.reading import Data
from synthtext_ml.training.data.crop_augment import word_crops
from synthtext_ml.training.data.samples import is_endless, read_samples, spread
from synthtext_ml.visualize.page import Picture, crop_picture

SHEET_CROPS, SHEET_HEIGHT = 60, 30
CROPS_PER_SCENE = 4


class CropSet:
    """The traits of up to `count` crops, which are spread evenly over `data`. Words are cut out of scenes.

    Args:
        data: A data set or a generator.
        count: The most crops to measure.
        progress: Receives progress reports.
    """

    def __init__(self, data: Data, count: int, progress: Progress = silent) -> None:
        self.traits: list[Traits] = []
        self.sheet: list[tuple[Picture, Word]] = []
        """Some of the crops, to look at."""
        self.unreadable = 0
        """How many images were broken."""
        step = math.ceil(min(count, len(data) * (1 if data.kind == "words" else CROPS_PER_SCENE)) / SHEET_CROPS)
        for number, (image, word) in enumerate(islice(self._crops(data, count, progress), count)):
            self.traits.append(crop_traits(image, word))
            if number % step == 0 and len(self.sheet) < SHEET_CROPS:
                self.sheet.append((crop_picture(image, SHEET_HEIGHT), word))
        if not self.traits:
            raise InputError("The data has no readable crop, and no scene with a labeled word. Give other data.")

    def __len__(self) -> int:
        return len(self.traits)

    def values(self, trait: str) -> list[Any]:
        """Return the values of a `trait`, for the crops that have it."""
        return [traits[trait] for traits in self.traits if trait in traits]

    def quantiles(self, trait: str, *shares: float) -> np.ndarray:
        """Return the values of a `trait` below which those `shares` of the crops lie."""
        return np.asarray(np.quantile(self.values(trait), shares))

    def color_pairs(self, count: int, gain: float = 1) -> list[list[str]]:
        """Return the text and background colors of `count` crops, which are spread over polarity and contrast.

        Each text color is moved from its background by the factor `gain`.
        """
        ranked = sorted(self.traits, key=lambda traits: (traits["polarity"], traits["contrast"]))
        count = min(count, len(ranked))
        chosen = (ranked[(2 * number + 1) * len(ranked) // (2 * count)] for number in range(count))
        colors = np.array([traits["colors"] for traits in chosen], float)
        colors[:, 0] += (gain - 1) * (colors[:, 0] - colors[:, 1])
        return [[f"#{bytes(color).hex()}" for color in pair] for pair in colors.clip(0, 255).astype(int).tolist()]

    def distances(self, other: "CropSet") -> dict[str, float]:
        """Return the distance from `other` in each trait that both have."""
        pairs = {name: (self.values(name), other.values(name)) for name in TRAITS}
        if all(pairs["length"]):
            del pairs["aspect"]  # It follows from the length and the width of a character.
        return {name: TRAITS[name].distance(*pair) for name, pair in pairs.items() if all(pair)}

    def _crops(self, data: Data, count: int, progress: Progress) -> Iterator[tuple[np.ndarray, Word]]:
        wanted = count if data.kind == "words" else math.ceil(count / CROPS_PER_SCENE)
        indices: Iterable[int] = spread(range(wanted if is_endless(data) else len(data)), wanted)
        total = min(wanted, len(data))
        for done, sample in enumerate(read_samples(data, indices), 1):
            progress("Measuring the real crops", done, total)
            if sample is None:
                self.unreadable += 1
                continue
            crops = list(word_crops(sample, data.kind))
            yield from (crops[place] for place in spread(range(len(crops)), math.ceil(count / total)))
