"""Pairing detections with true words, by the ICDAR MLT protocol."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from synthtext_ml.core.prediction import PredictedWord
from synthtext_ml.core.sample import Word

MIN_IOU = 0.5
MAX_IN_DONT_CARE = 0.5
MAX_TOUCH = 0.1


@dataclass(frozen=True)
class Matching:
    """The result of matching one image's detections with its true words.

    Args:
        pairs: The true words that were detected, each with its detection.
        missed: The true words that were not.
        spurious: The false detections.
    """

    pairs: list[tuple[Word, PredictedWord]]
    missed: list[Word]
    spurious: list[PredictedWord]


class Overlaps:
    """The overlaps in one image, computed once for all the ways in which it is scored.

    Args:
        truth: The true words.
        found: The detections.
    """

    def __init__(self, truth: Sequence[Word], found: Sequence[PredictedWord]) -> None:
        self.truth, self.found = truth, found
        true_shapes, found_shapes = _shapes(truth), _shapes(found)
        shared = np.zeros((len(truth), len(found)))
        rows, columns = shapely.STRtree(found_shapes).query(true_shapes)
        shared[rows, columns] = shapely.area(shapely.intersection(true_shapes[rows], found_shapes[columns]))
        found_areas = shapely.area(found_shapes)
        self._overlapping = shared > MIN_IOU * (shapely.area(true_shapes)[:, None] + found_areas - shared)
        self._covered = shared > MAX_IN_DONT_CARE * found_areas
        self.on_no_word = shared.sum(0) <= MAX_TOUCH * found_areas
        """For each detection, whether it is all but clear of the true words, don't-care ones included."""

    def match(self, cared_for: Sequence[bool]) -> Matching:
        """Give each true word in turn the first unused detection that overlaps it enough, not the best.

        Args:
            cared_for: For each true word, False if it is don't-care.
        """
        cared = np.array(cared_for, bool)
        free = ~self._covered[~cared].any(0)
        pairs, missed = [], []
        for row in np.flatnonzero(cared).tolist():
            if len(columns := np.flatnonzero(self._overlapping[row] & free)):
                free[columns[0]] = False
                pairs.append((self.truth[row], self.found[columns[0]]))
            else:
                missed.append(self.truth[row])
        return Matching(pairs, missed, [self.found[column] for column in np.flatnonzero(free).tolist()])


def _shapes(words: Sequence[Word] | Sequence[PredictedWord]) -> np.ndarray:
    shapes = shapely.polygons(np.array([word.quad for word in words], float).reshape(-1, 4, 2))
    # A quad whose corners are out of order crosses itself, and means its hull.
    return np.where(shapely.is_valid(shapes), shapes, shapely.convex_hull(shapes))
