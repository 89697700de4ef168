"""Reading crops with a CTC recognizer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import cast

import cv2
import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn import functional

from synthtext_ml.core.errors import InputError
from synthtext_ml.nets.model import Model
from synthtext_ml.nets.recognition.ctc_paths import PathDecoder, character_confidence, collapsed, path_log_probs
from synthtext_ml.nets.recognition.preprocess import InputFormat, rotate_to_horizontal
from synthtext_ml.nets.recognition.tta import tta_views
from synthtext_ml.text.unicode.bidi import flipped
from synthtext_ml.text.unicode.scripts import COMMON, HAN_SYSTEMS, script_of

MIN_COLUMN_ASPECT = 1.3
MAX_CHARACTER_ASPECT = 3.5
"""Both are a crop's height over its width."""
SIDEWAYS_PENALTY, UPSIDE_DOWN_PENALTY = 1.15, 1.3
"""These divide the score of a rotated reading."""
MIN_UPSIDE_DOWN_SCORE, MIN_UPSIDE_DOWN_LENGTH = 0.8, 3
"""Upside-down text is rare, and noise or a short word often looks like some text either way up."""
TTA_THRESHOLD = 0.95
"""A crop whose score is below this gets test-time augmentation."""


@dataclass(slots=True)
class Reading:
    """The transcription of a crop."""

    text: str
    probability: float
    """That the whole text is right: the sum over all its alignments."""
    character_confidence: float
    """The geometric mean of its characters' probabilities, which does not fall with its length."""
    score: float
    """The path's probability, normalized by the text's length. Readings of one crop are compared by it."""
    turns: int = 0
    """The counterclockwise quarter turns at which it was read."""


class Recognizer:
    """Runs a recognizer on crops, with greedy CTC decoding.

    Args:
        model: A model of the kind "recognizer".
        alphabet: If given, the characters that may be output.
        scripts: If given, the ISO 15924 scripts that may be output, besides `alphabet`.
    """

    def __init__(self, model: Model, alphabet: str = "", scripts: Sequence[str] = ()) -> None:
        self._model = model
        self._allowed = _allowed_classes(model.spec.labels, alphabet, scripts)
        characters = ("", *model.spec.labels)
        self._paths = PathDecoder([characters[number] for number in self._allowed.tolist()])
        self._inputs = cast(InputFormat, model.net.inputs)

    def __call__(self, crops: Sequence[np.ndarray], tta: bool = False) -> list[Reading]:
        """Transcribe crops.

        Args:
            crops: RGB uint8 word crops, which may be loose or skewed.
            tta: Whether those that score low get test-time augmentation.
        """
        if not tta:
            return self._best_orientations(crops)
        readings = [[reading] for reading in self._best_orientations(crops)]
        unsure = [index for index, (first,) in enumerate(readings) if first.score < TTA_THRESHOLD and not first.turns]
        augmented = [(index, line) for index in unsure for line in tta_views(crops[index], self._inputs)]
        for (index, _), reading in zip(augmented, self._read([line for _, line in augmented]), strict=True):
            readings[index].append(reading)
        return [_consensus(own) for own in readings]

    def read_any_way_up(self, crops: Sequence[np.ndarray], tta: bool = False) -> list[Reading]:
        """Transcribe crops that may be upside down.

        Args:
            crops: RGB uint8 word crops that are already rectified.
            tta: Whether those that score low get test-time augmentation.
        """
        return self._with_upside_down(crops, self(crops, tta))

    def _best_orientations(self, crops: Sequence[np.ndarray]) -> list[Reading]:
        views = [(index, *view) for index, crop in enumerate(crops) for view in _orientations(crop)]
        readings: list[list[Reading]] = [[] for _ in crops]
        for (index, turns, _), reading in zip(
            views, self._read([self._inputs.line(view) for *_, view in views]), strict=True
        ):
            reading.turns, reading.score = turns, reading.score / (SIDEWAYS_PENALTY if turns else 1)
            readings[index].append(reading)
        return [max(own, key=attrgetter("score")) for own in readings]

    def _with_upside_down(self, crops: Sequence[np.ndarray], readings: list[Reading]) -> list[Reading]:
        """Replace each poor reading by that of its crop turned by 180 degrees, if that is clearly better."""
        poor = [index for index, reading in enumerate(readings) if reading.score * UPSIDE_DOWN_PENALTY < 1]
        turned = self._read([self._inputs.line(cv2.rotate(crops[index], cv2.ROTATE_180)) for index in poor])
        for index, reading in zip(poor, turned, strict=True):
            plausible = reading.score >= MIN_UPSIDE_DOWN_SCORE and len(reading.text) >= MIN_UPSIDE_DOWN_LENGTH
            if plausible and (score := reading.score / UPSIDE_DOWN_PENALTY) > readings[index].score:
                readings[index] = replace(reading, score=score, turns=2)
        return readings

    def _read(self, lines: Sequence[np.ndarray]) -> list[Reading]:
        readings: dict[int, Reading] = {}
        for indices, batch in self._inputs.batches(lines):
            logits = self._model(batch)
            if len(self._allowed) < logits.shape[2]:
                logits = logits.index_select(2, self._allowed.to(logits.device))
            readings.update(zip(indices, map(self._decode, logits.log_softmax(2).cpu()), strict=True))
        return [readings[index] for index in range(len(lines))]

    def _decode(self, frames: Tensor) -> Reading:
        log_probs = frames.numpy()
        path = self._paths.best_path(log_probs)
        if not (text := self._paths.text(path)):
            return Reading("", 0, 0, 0)
        target = torch.tensor(collapsed(path))
        loss = functional.ctc_loss(frames, target, torch.tensor(len(frames)), torch.tensor(len(target)), 0, "sum")
        score = math.exp(path_log_probs(log_probs, path).sum() / len(text))
        return Reading(text, min(1, math.exp(-loss.item())), character_confidence(log_probs, path), score)


def _consensus(readings: list[Reading]) -> Reading:
    """Vote: return the reading that is most similar to the others, weighted steeply by their scores."""

    def support(text: str) -> float:
        similarity = Levenshtein.normalized_similarity
        return sum(other.score**5 * similarity(text, other.text, processor=str.lower) ** 3 for other in readings)

    return max(readings, key=lambda reading: (support(reading.text), reading.score))


def _orientations(crop: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """A tall crop may be one narrow character, a column, or a line that runs down or up."""
    aspect = crop.shape[0] / crop.shape[1]
    views = [(0, crop)] if aspect < MAX_CHARACTER_ASPECT else []
    if aspect > MIN_COLUMN_ASPECT:
        views += [(1, rotate_to_horizontal(crop)), (3, cv2.rotate(crop, cv2.ROTATE_90_CLOCKWISE))]
    return views


def _allowed_classes(labels: Sequence[str], alphabet: str, scripts: Sequence[str]) -> Tensor:
    """The blank and the wanted characters. Digits and symbols go with every script."""
    known = {script_of(character) for character in labels}
    wanted = set()
    for script in map(str.title, scripts):
        members = set(HAN_SYSTEMS.get(script, (script,)))
        if not members & known:
            raise InputError(f"The recognizer has no script '{script}'. It has: {', '.join(sorted(known))}.")
        wanted |= members | {COMMON}
    if alphabet and not set(alphabet) & set(labels):
        raise InputError(f"The recognizer knows none of the characters {alphabet!r}. Fine-tune it on them.")
    allowed = [
        not (alphabet or scripts)
        or character in alphabet
        or flipped(character) in alphabet
        or script_of(character) in wanted
        for character in labels
    ]
    return torch.tensor([True, *allowed]).nonzero()[:, 0]
