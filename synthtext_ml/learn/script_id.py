"""Naming the script of crops."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from synthtext_ml.core.found import FoundWord
from synthtext_ml.learn.data.crops import batches_by_width, grey_line, is_tall, laid_down
from synthtext_ml.learn.model import Model


def lying(crop: np.ndarray) -> np.ndarray:
    """The classifier sees every tall crop on its side, in training and in use."""
    return laid_down(crop) if is_tall(crop) else crop


class ScriptClassifier:
    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, crops: Sequence[np.ndarray]) -> list[FoundWord]:
        height = cast(int, self._model.net.height)
        answers = {}
        for indices, batch in batches_by_width([grey_line(lying(crop), height) for crop in crops]):
            chances, classes = self._model(batch).softmax(1).max(1)
            for index, chance, number in zip(indices, chances.tolist(), classes.tolist(), strict=True):
                answers[index] = FoundWord(confidence=chance, script=self._model.spec.labels[number])
        return [answers[index] for index in range(len(crops))]
