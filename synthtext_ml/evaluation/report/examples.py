"""The pictures of a report: a bounded choice of its errors, and of the scenes that have most."""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

import numpy as np
from PIL import Image, ImageDraw

from synthtext_ml.core.geometry import quad_sides
from synthtext_ml.core.images import fitted
from synthtext_ml.core.prediction import CROP_TASKS, EvalTask
from synthtext_ml.evaluation.report.rows import SURE_ANSWER, UNLABELED, Row
from synthtext_ml.evaluation.scoring import Case
from synthtext_ml.visualize.page import Picture, crop_picture, picture

Item = TypeVar("Item")

MAX_CROPS, MAX_CLOSE_UPS, MAX_DOUBTS, MAX_SCENES = 300, 100, 100, 12
"""Close-ups are counted for each kind of error."""
SCENE_SIDE = 800
CLOSE_UP_SIZE = np.array((280, 120))
MAX_ZOOM = 3
COLORS = {"right": "#00d050", "wrong": "#ffd000", "missed": "#ff2060", "false": "#00b0ff", "don't-care": "#b0b0b0"}


class Best(Generic[Item]):
    """Keeps the items of the highest ranks, up to a `count`, and makes only those that it keeps at the time."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._heap: list[tuple[float, int, Item]] = []
        self.offered = 0

    def offer(self, rank: float, make: Callable[..., Item], *arguments: object) -> None:
        """Keep what `make` returns for the `arguments`, if its `rank` is high enough. The earlier of equals wins."""
        self.offered += 1
        if len(self._heap) < self._count:
            heapq.heappush(self._heap, (rank, -self.offered, make(*arguments)))
        elif rank > self._heap[0][0]:
            heapq.heapreplace(self._heap, (rank, -self.offered, make(*arguments)))

    @property
    def items(self) -> list[Item]:
        """Those kept, from the highest rank."""
        return [item for _, _, item in sorted(self._heap, reverse=True)]


@dataclass(frozen=True)
class Card:
    """An error's `row` and its `picture`."""

    row: Row
    picture: Picture


@dataclass(frozen=True)
class SceneCard:
    """A scene's name as `sample`, the counts of its `outcomes`, and its `picture`."""

    sample: str
    outcomes: Counter[str]
    picture: Picture


class Examples:
    """Chooses and draws the errors to show.

    Args:
        subject: What the cases were scored for.
    """

    def __init__(self, subject: EvalTask) -> None:
        self._of_crops = subject in CROP_TASKS
        self._random = Random(0).random
        count = MAX_CROPS if self._of_crops else MAX_CLOSE_UPS
        self.errors = {outcome: Best[Card](count) for outcome in ("wrong", "missed", "false")}
        """A random choice of each kind, which shows what is common. The worst would show only what is rare."""
        self.doubts = Best[Card](MAX_DOUBTS)
        self.scenes = Best[SceneCard](MAX_SCENES)

    def add(self, case: Case, rows: Sequence[Row]) -> None:
        """Consider a `case` and its `rows`."""
        errors = [row for row in rows if row.outcome != "right"]
        for row in errors:
            self.errors[row.outcome].offer(self._random(), self._card, case, rows, row)
            if row.doubt:
                has_proof = row.doubt not in (SURE_ANSWER, UNLABELED)
                self.doubts.offer(has_proof + (row.confidence or 0), self._card, case, rows, row)
        if errors and not self._of_crops:
            self.scenes.offer(len(errors), _scene_card, case, rows)

    def _card(self, case: Case, rows: Sequence[Row], row: Row) -> Card:
        return Card(row, crop_picture(case.image) if self._of_crops else _close_up(case, rows, row))


def _scene_card(case: Case, rows: Sequence[Row]) -> SceneCard:
    height, width = case.image.shape[:2]
    size = fitted(width, height, min(SCENE_SIDE, max(width, height)))
    drawn = _view(case, rows, np.array((0, 0, width, height)), size, [row for row in rows if row.outcome != "right"])
    return SceneCard(rows[0].sample, Counter(row.outcome for row in rows), drawn)


def _close_up(case: Case, rows: Sequence[Row], row: Row) -> Picture:
    reach = 8 + 0.7 * quad_sides(row.quad[None]).min()
    bounds = np.array(case.image.shape[1::-1])
    # A box may lie outside its image.
    start = (row.quad.min(0) - reach).clip(0, bounds - 1).astype(int)
    stop = (row.quad.max(0) + reach).clip(start + 1, bounds).astype(int)
    size = ((stop - start) * min(MAX_ZOOM, *CLOSE_UP_SIZE / (stop - start))).round().clip(1).astype(int)
    return _view(case, rows, np.r_[start, stop], tuple(size.tolist()), [row])


def _view(case: Case, rows: Sequence[Row], box: np.ndarray, size: tuple[int, ...], bold: Sequence[Row]) -> Picture:
    """A part of a scene with its outlines, which are drawn after resizing so that they stay crisp."""
    left, top, right, bottom = box.tolist()
    view = Image.fromarray(case.image[top:bottom, left:right]).resize((size[0], size[1]), Image.Resampling.BICUBIC)
    pen, scale = ImageDraw.Draw(view), size / (box[2:] - box[:2])
    outlines = [(word.quad, "don't-care", 1) for word in case.truth if word.ignore]
    for group, width in (rows, 1), (bold, 2):
        outlines += [(row.found.quad if row.found else row.quad, row.outcome, width) for row in group]
    for quad, outcome, width in outlines:
        points = ((quad[[0, 1, 2, 3, 0]] - box[:2]) * scale).ravel().tolist()
        if width > 1:
            pen.line(points, "black", width + 2)  # The photo may have the outline's own color.
        pen.line(points, COLORS[outcome], width)
    return picture(view)
