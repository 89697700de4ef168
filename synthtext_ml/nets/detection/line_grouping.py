"""Grouping the words that were found in a photo into lines, in reading order."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components

from synthtext_ml.core.geometry import quad_sides
from synthtext_ml.core.prediction import PredictedWord
from synthtext_ml.nets.detection.boxes import axes, box_corners, extent
from synthtext_ml.text.unicode.bidi import is_right_to_left
from synthtext_ml.text.unicode.scripts import is_wide, label_script, script_of
from synthtext_ml.text.unicode.visual import logical_order, visual_order

MAX_GAP, MAX_OFFSET = 1.5, 0.4
"""How far apart two words of a line may be, along it and across it, in their mean thickness."""
MAX_THICKNESS_RATIO = 1.8
MAX_TURN = math.radians(20)
COLUMN_ASPECT = 1.8
"""A box that is this many times higher than wide is a column, unless it holds one character."""
ROW_SLACK = 0.25
"""The share of a line's thickness by which it may overlap the next row, and still be read before it."""


def group_lines(words: Sequence[PredictedWord]) -> list[PredictedWord]:
    """Return lines from top to bottom, with what stands side by side in the direction of its script.

    Args:
        words: Words with quads, and with or without text.
    """
    if not words:
        return []
    quads = np.array([word.quad for word in words], float)
    widths, heights = quad_sides(quads).T
    is_column = (heights > COLUMN_ASPECT * widths) & [len(word.text) != 1 for word in words]
    turned = np.where(is_column[:, None, None], np.roll(quads, -1, 1), quads)
    along = turned[:, 1] - turned[:, 0] + turned[:, 2] - turned[:, 3]
    count, numbers = connected_components(_are_neighbors(turned, along), directed=False)
    members = [np.flatnonzero(numbers == number).tolist() for number in range(count)]
    return _in_reading_order(
        [_line([words[n] for n in own], along[own].sum(0), is_column[own].any()) for own in members]
    )


def _are_neighbors(quads: np.ndarray, along: np.ndarray) -> np.ndarray:
    """Each pair is measured along the longer word, whose direction is the surer."""
    (lengths, thicknesses), centers = quad_sides(quads).T, quads.mean(1)
    angles = np.arctan2(along[:, 1], along[:, 0])
    gaps, offsets = np.abs(np.einsum("ijk,ilk->lij", centers - centers[:, None], axes(angles)))
    gaps = gaps - (lengths + lengths[:, None]) / 2
    mean, ratios = (thicknesses + thicknesses[:, None]) / 2, thicknesses / thicknesses[:, None].clip(1e-6)
    is_near = (gaps < MAX_GAP * mean) & (offsets < MAX_OFFSET * mean) & (lengths <= lengths[:, None])
    is_alike = (np.maximum(ratios, ratios.T) < MAX_THICKNESS_RATIO) & (
        np.cos(angles - angles[:, None]) > math.cos(MAX_TURN)
    )
    return np.asarray(is_near & is_alike)


def _line(words: list[PredictedWord], along: np.ndarray, is_column: bool) -> PredictedWord:
    if len(words) == 1:
        return words[0]
    words, angle = sorted(words, key=lambda word: word.quad.mean(0) @ along), math.atan2(along[1], along[0])
    quad = box_corners(extent(np.concatenate([word.quad for word in words]), angle), angle)
    texts = [word.text if is_column else visual_order(word.text) for word in words if word.text]
    seen = "".join(texts[:1] + [" " * _has_space(one[-1], other[0]) + other for one, other in pairwise(texts)])
    text, longest = seen if is_column else logical_order(seen), max(words, key=lambda word: len(word.text))
    script = label_script(text, longest.script) if any(map(str.isalpha, text)) else longest.script
    confidence = math.prod(word.confidence for word in words) ** (1 if text else 1 / len(words))
    return PredictedWord(np.roll(quad, int(is_column), 0), confidence, script, text)


def _has_space(before: str, after: str) -> bool:
    return not all(is_wide(character) and script_of(character) != "Hang" for character in (before, after))


def _in_reading_order(lines: list[PredictedWord]) -> list[PredictedWord]:
    """A recursive XY cut: into rows where nothing crosses between them, and each row into columns."""
    for axis in 1, 0:
        if len(parts := _cut(lines, axis)) > 1:
            texts = [line.text for line in lines if line.text]
            are_columns = all(line.text and is_wide(line.text[0]) and _is_tall(line) for line in lines)
            is_backward = axis == 0 and (are_columns or 2 * sum(map(is_right_to_left, texts)) > len(texts))
            return [line for part in (parts[::-1] if is_backward else parts) for line in _in_reading_order(part)]
    return sorted(lines, key=lambda line: line.quad[:, 1].mean())


def _cut(lines: list[PredictedWord], axis: int) -> list[list[PredictedWord]]:
    parts: list[list[PredictedWord]] = []
    reached = -math.inf
    for line in sorted(lines, key=lambda line: line.quad[:, axis].min()):
        slack = ROW_SLACK * quad_sides(line.quad[None]).min()
        if line.quad[:, axis].min() + slack > reached:
            parts.append([])
        parts[-1].append(line)
        reached = max(reached, line.quad[:, axis].max() - slack)
    return parts


def _is_tall(line: PredictedWord) -> bool:
    width, height = quad_sides(line.quad[None])[0]
    return bool(height > width)
