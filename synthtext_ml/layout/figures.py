"""Simple figures as contours."""

import math

import numpy as np

from synthtext_ml.core.geometry import Box
from synthtext_ml.layout.contours import closed

_QUARTER = np.exp(1j * np.linspace(0, math.pi / 2, 5))
_CORNERS = np.concatenate([_QUARTER * 1j**turn for turn in range(4)])
_ROUND = np.stack([_CORNERS.real, _CORNERS.imag], -1)


def grown(box: Box, across: float, down: float) -> Box:
    """Return `box` with `across` more on its left and right, and `down` more above and below."""
    left, top, right, bottom = box
    return left - across, top - down, right + across, bottom + down


def rounded(box: Box, radius: float) -> np.ndarray:
    """Return the contour of `box` with its corners rounded by `radius`, or by as much as fits."""
    radius = min(radius, (box[2] - box[0]) / 2, (box[3] - box[1]) / 2)
    left, top, right, bottom = grown(box, -radius, -radius)
    centers = np.repeat(((right, bottom), (left, bottom), (left, top), (right, top)), len(_QUARTER), 0)
    return closed((centers + radius * _ROUND)[None])


def discs(centers: np.ndarray, radius: float) -> np.ndarray:
    """Return the contours of discs of one `radius` around the `centers` (n, 2)."""
    return closed(centers[:, None] + radius * _ROUND)
