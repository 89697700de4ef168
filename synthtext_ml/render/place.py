"""Finding room for a block on a surface."""

import math

import cv2
import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.geometry import Box, local_scale, similarity, warp
from synthtext_ml.scene.surface import Surface

NO_ROOM = "the text does not fit the surface"
GRID = 128
CLEARANCE = 0.3
"""Ems kept clear around a block."""
SHRINK = 0.78
MOST_SQUEEZED = 0.7
"""Letters seen at a slant may be this much narrower than the least size."""


class Room:
    """What is still free of one surface."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self._free = surface.free.copy()
        self._cell_area = surface.area / max(1, cv2.countNonZero(surface.free))
        self.area = surface.area

    def find(self, box: Box, degrees: float, em: float, least_em: float, dice: Dice) -> np.ndarray:
        """A homography from a block's ems to the image, at `em` pixels or, if need be, down to `least_em`."""
        cells = cv2.findNonZero(self._free)
        if cells is None:
            raise Rejected(NO_ROOM)
        cells = cells.reshape(-1, 2)
        x, y = cells[dice.integer(0, len(cells) - 1)].tolist()
        along, across = local_scale(self.surface.to_image, x + 0.5, y + 0.5)
        least = least_em / min(across, along / MOST_SQUEEZED)
        cells_an_em = max(em / across, least)
        cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
        width, height = box[2] - box[0] + 2 * CLEARANCE, box[3] - box[1] + 2 * CLEARANCE
        width, height = width * cos + height * sin, width * sin + height * cos
        sums = cv2.integral(self._free)
        # No size above that of the whole grid is worth trying.
        cells_an_em = min(
            cells_an_em, max(least, min(self._free.shape[1] / width, self._free.shape[0] / height) - 1e-6)
        )
        while True:
            columns, rows = math.ceil(width * cells_an_em), math.ceil(height * cells_an_em)
            if (corners := _fits(sums, columns, rows)) is not None:
                break
            if cells_an_em <= least:
                raise Rejected(NO_ROOM)
            cells_an_em = max(least, cells_an_em * SHRINK)
        # Near the cell whose scale was used, since a surface that recedes is smaller elsewhere.
        left, top = corners[np.abs(corners - (x - columns // 2, y - rows // 2)).sum(1).argmin()].tolist()
        self._claim = slice(top, top + rows), slice(left, left + columns)
        centred = similarity(x=-(box[0] + box[2]) / 2, y=-(box[1] + box[3]) / 2)
        return np.asarray(
            self.surface.to_image @ similarity(cells_an_em, degrees, left + columns / 2, top + rows / 2) @ centred
        )

    def take(self) -> None:
        """Mark the room that was found last as used."""
        self.area -= self._free[self._claim].size * self._cell_area
        self._free[self._claim] = 0


def _fits(sums: np.ndarray, columns: int, rows: int) -> np.ndarray | None:
    """The top left cells (n, 2) of all the free rectangles of that size."""
    if rows >= sums.shape[0] or columns >= sums.shape[1]:
        return None
    bands = sums[rows:] - sums[:-rows]
    corners = cv2.findNonZero((bands[:, columns:] - bands[:, :-columns] == rows * columns).view(np.uint8))
    return None if corners is None else corners.reshape(-1, 2)


def facing_camera(width: int, height: int, region: Surface | None = None) -> Surface:
    """A surface in the image's own plane: all of the image, or the part that `region` covers."""
    cell = max(width, height) / GRID
    columns, rows = int(width / cell), int(height / cell)
    free: np.ndarray = np.ones((rows, columns), np.uint8)
    if region:
        covered = warp(region.free * np.uint8(255), similarity(1 / cell) @ region.to_image, (columns, rows)) > 200
        free = cv2.erode(covered.view(np.uint8), np.ones((3, 3), np.uint8))
    return Surface(np.array([0, 0, -1.0]), True, free, similarity(cell), float(free.sum() * cell * cell))
