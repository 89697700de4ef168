"""A scene as it is being written on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.geometry import project_box, similarity
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.core.sample import Sample, Word
from synthtext_ml.render.block import Block
from synthtext_ml.render.camera import photograph
from synthtext_ml.render.ink import Ink, Lettering
from synthtext_ml.render.legibility import Contrast
from synthtext_ml.render.paint import paint, surface_behind
from synthtext_ml.render.poisson import poisson_blend, quick_length
from synthtext_ml.render.style import pick_style
from synthtext_ml.render.textures import plain_background
from synthtext_ml.text.scripts import least_legible_em

CAMERA_SLACK = 1.15
"""A scene's text is at least this many times the least legible size, which leaves room for the camera's effects."""
MOST_SLACK = 2.0


@dataclass(slots=True)
class _Written:
    words: list[Word]
    ink: Ink
    rows: slice
    columns: slice


class Canvas:
    def __init__(self, image: np.ndarray, recipe: Recipe) -> None:
        self._image = image
        self._recipe = recipe
        self._written: list[_Written] = []
        self.words: list[Word] = []
        self._slack = MOST_SLACK

    def write(self, block: Block, words: list[Word], to_image: np.ndarray, dice: Dice) -> None:
        """Paint a block, or raise Rejected and leave the image as it was."""
        lettering = Lettering(block, to_image)
        xs, ys = zip(*project_box(block.box, to_image), strict=True)
        margin = 4 + 0.2 * lettering.em
        columns, rows = _span(xs, margin, self._image.shape[1]), _span(ys, margin, self._image.shape[0])
        patch = self._image[rows, columns]
        size = patch.shape[1], patch.shape[0]
        ink = lettering.ink(similarity(x=-columns.start, y=-rows.start) @ to_image, size)
        behind, roughness = surface_behind(patch, ink)
        style = pick_style(dice, self._recipe.style, behind, roughness, lettering.em)
        if dice.chance(self._recipe.scenes.poisson):
            source = plain_background(behind, *size)
            paint(source, ink, style, behind)
            poisson_blend(patch, source)
        else:
            paint(patch, ink, style, behind)
        self._slack = min(self._slack, *(lettering.em / least_legible_em(word.text) for word in words))
        first_line = self.words[-1].line + 1 if self.words else 0
        for word in words:
            word.line += first_line
            word.block = len(self._written)
        self._written.append(_Written(words, ink, rows, columns))
        self.words += words

    def finish(self, index: int, photo: str, dice: Dice) -> Sample:
        """Photograph the scene, and mark as don't-care each word that has come out too faint."""
        image = photograph(self._image, dice, self._recipe.camera, max(self._slack, CAMERA_SLACK))
        mask = np.zeros(image.shape[:2], np.uint8) if self._recipe.output.masks else None
        for written in self._written:
            contrast = Contrast(image[written.rows, written.columns], written.ink)
            for word in written.words:
                parts = _parts(word, written.columns.start, written.rows.start)
                word.ignore = word.ignore or not contrast.passes(parts, self._recipe.style.min_contrast)
            if mask is not None:
                region = mask[written.rows, written.columns]
                cv2.max(region, written.ink.body, dst=region)
        return Sample(index, image, self.words, photo, mask)


def _span(coordinates: Sequence[float], margin: float, limit: int) -> slice:
    start = max(0, math.floor(min(coordinates) - margin))
    return slice(start, min(limit, start + quick_length(math.ceil(max(coordinates) + margin) - start)))


def _parts(word: Word, left: int, top: int) -> list[tuple[slice, slice]]:
    """The pixels around each two or three of the word's clusters."""
    count = len(word.cluster_quads)
    firsts = np.arange(0, max(1, count - 1), 2) * 4
    points = word.cluster_quads.reshape(-1, 2) - (left, top)
    lows = (np.minimum.reduceat(points, firsts) - 2).clip(0).astype(int).tolist()
    highs = (np.maximum.reduceat(points, firsts) + 3).astype(int).tolist()
    return [(slice(low[1], high[1]), slice(low[0], high[0])) for low, high in zip(lows, highs, strict=True)]
