"""Telling a cropped word or line from a small photo."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import cv2

from synthtext_ml.core.prediction import PredictedWord
from synthtext_ml.nets.recognition.decoder import Reading

MAX_CROP_SIDE = 320
"""An image whose shorter side is over this is taken for a photo, and never for a cropped word."""
LONE_CHARACTER_POWER = 2
"""A whole image's score is raised to this if it is read as one character, as a photo with no text often is."""
MAX_OVERLAP = 0.15
"""Two boxes that share more of the smaller one are pieces of one word, as on an arc."""


def is_one_word(whole: Reading, found: Sequence[tuple[PredictedWord, Reading]], min_score: float) -> bool:
    """Say whether an image is better read whole than as the words that were detected in it.

    Args:
        whole: The reading of the whole image.
        found: Each detected box that could be read, with its reading.
        min_score: The least score of a whole image's reading.
    """
    # Unlike the characters' confidence, the score falls where the frames between them are not plainly empty.
    if whole.score ** (LONE_CHARACTER_POWER if len(whole.text) == 1 else 1) < min_score:
        return False
    readings = [reading for _, reading in found]
    if any(_are_pieces(one, other) for (one, _), (other, _) in combinations(found, 2)):
        return _sure_characters(whole) > max(map(_sure_characters, readings))
    is_better = _sure_characters(whole) > sum(map(_sure_characters, readings))
    return is_better and _characters([whole]) != _characters(readings)


def _are_pieces(one: PredictedWord, other: PredictedWord) -> bool:
    shared = cv2.intersectConvexConvex(one.quad, other.quad)[0]
    return shared > MAX_OVERLAP * min(cv2.contourArea(one.quad), cv2.contourArea(other.quad))


def _characters(readings: Iterable[Reading]) -> list[str]:
    return sorted(character for reading in readings for character in reading.text if character != " ")


def _sure_characters(reading: Reading) -> float:
    return reading.character_confidence * len(_characters([reading]))
