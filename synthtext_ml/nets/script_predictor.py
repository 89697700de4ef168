"""Identifying the script of word crops."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from synthtext_ml.core.prediction import PredictedWord
from synthtext_ml.nets.model import Model
from synthtext_ml.nets.recognition.preprocess import InputFormat, rotate_if_tall


class ScriptClassifier:
    """Runs a script classifier on crops.

    Args:
        model: A model of the kind "script-id".
    """

    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, crops: Sequence[np.ndarray]) -> list[PredictedWord]:
        """Return each crop's likeliest script, with its probability as the confidence.

        Args:
            crops: RGB uint8 word crops.
        """
        inputs = cast(InputFormat, self._model.net.inputs)
        predictions = {}
        for indices, batch in inputs.batches([inputs.line(rotate_if_tall(crop)) for crop in crops]):
            probs, classes = self._model(batch).softmax(1).max(1)
            for index, probability, number in zip(indices, probs.tolist(), classes.tolist(), strict=True):
                predictions[index] = PredictedWord(confidence=probability, script=self._model.spec.labels[number])
        return [predictions[index] for index in range(len(crops))]
