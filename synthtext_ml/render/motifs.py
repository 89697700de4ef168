"""Emblems and patterns that a detector might take for text, though none is a letter."""

import math
from collections.abc import Callable

import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.geometry import Box, box_quads

ARROW = np.array(((-1, -0.3), (0.1, -0.3), (0.1, -0.8), (1, 0), (0.1, 0.8), (0.1, 0.3), (-1, 0.3)))


def motif(box: Box, dice: Dice) -> np.ndarray:
    """Polygons (n, corners, 2) within a box."""
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    is_long = width > 1.6 * height
    make: Callable[[float, Dice], np.ndarray] = dice.pick((_row, _row, _bars, _grille) if is_long else (_row, _grille))
    return make(width / height, dice) * height + (left, top)


def _row(length: float, dice: Dice) -> np.ndarray:
    """One emblem, over and over: discs, stars, diamonds or arrows."""
    count = max(1, int(length / dice.uniform(1, 1.5)))
    if dice.chance(0.25):
        emblem = ARROW[:, :: dice.pick((1, 1, -1))] * dice.pick((1, -1))
    else:
        corners, waist = dice.pick(((3, 1), (4, 1), (6, 1), (16, 1), (16, 1), (10, 0.45), (16, 0.6), (24, 0.8)))
        angles = np.arange(corners) * (math.tau / corners)
        emblem = np.column_stack([np.sin(angles), -np.cos(angles)])
        emblem[1::2] *= waist
    centres = np.column_stack([(np.arange(count) + 0.5) * (length / count), np.full(count, 0.5)])
    return np.asarray(centres[:, None] + emblem * min(1, length) * dice.uniform(0.3, 0.48))


def _bars(length: float, dice: Dice) -> np.ndarray:
    """Uneven stripes, as of a bar code or a shelf of books."""
    count = min(40, max(6, int(length * dice.uniform(2, 5))))
    edges = np.cumsum([dice.uniform(0.3, 1.7) for _ in range(2 * count)])
    edges *= length / edges[-1]
    ragged = 0.3 * dice.chance(0.5)
    tops = [ragged * dice.random() for _ in range(count)]
    return box_quads(np.column_stack([edges[::2], tops, edges[1::2], np.ones(count)]))


def _grille(length: float, dice: Dice) -> np.ndarray:
    """Even slots or panes, as of a vent or a keypad."""
    rows = dice.integer(2, 5)
    columns = min(16, max(2, round(length * rows * dice.log_uniform(0.3, 1.5))))
    y, x = np.indices((rows, columns)).reshape(2, -1) + 0.5
    across, down = dice.uniform(0.2, 0.45), dice.uniform(0.2, 0.42)
    return box_quads(np.column_stack([x - across, y - down, x + across, y + down])) * (length / columns, 1 / rows)
