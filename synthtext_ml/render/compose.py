"""Filling a photo's surfaces with blocks of text."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate

import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.geometry import local_scale, quad_sides
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.core.sample import Word
from synthtext_ml.render.block import Block
from synthtext_ml.render.canvas import CAMERA_SLACK, Canvas
from synthtext_ml.render.labels import flat_words, placed_words
from synthtext_ml.render.legibility import TOO_SMALL
from synthtext_ml.render.place import MOST_SQUEEZED, NO_ROOM, Room, facing_camera
from synthtext_ml.render.style import pick_outline, pick_spacing
from synthtext_ml.scene.surface import Surface
from synthtext_ml.text.bidi import is_right_to_left
from synthtext_ml.text.scripts import least_legible_em
from synthtext_ml.text.writer import Passage

NextPassage = Callable[[int, int], Passage]
"""Gives text of at most so many lines and so many words."""

WRONG_HEIGHT = "the text's height is out of range"
LEAST_HEIGHT = 8
THIN = 0.3
"""In ems. A lone dash or full stop is thinner than this, and is don't-care if it misses the least height."""
LEAST_AREA = 900
AREA_A_LINE = 5000
"""Free pixels that a surface should have for each line of a block."""
MISSES_A_WORD = 0.6


class Composer:
    def __init__(self, image: np.ndarray, surfaces: list[Surface], recipe: Recipe, dice: Dice) -> None:
        self.canvas = Canvas(image, recipe)
        self._recipe = recipe
        self._dice = dice
        self._height, self._width = image.shape[:2]
        if not recipe.layout.perspective:
            surfaces = [facing_camera(self._width, self._height, surface) for surface in surfaces]
        # How much each room is still worth trying. Signs stand upright far more often than they lie flat.
        self._promise = {Room(surface): 1.0 if surface.upright else 0.35 for surface in surfaces}

    def fill(self, next_passage: NextPassage, wanted: int, most: int, rejections: Counter[str]) -> None:
        """Write until there are `wanted` words or the room runs out, and never more than `most`."""
        misses = 0
        while len(self.canvas.words) < wanted and misses < 8 + MISSES_A_WORD * wanted:
            rooms = [room for room in self._promise if room.area > LEAST_AREA]
            if not rooms:
                return
            room = self._dice.weighted(rooms, list(accumulate(room.area * self._promise[room] for room in rooms)))
            fewest, lines = self._recipe.scenes.lines
            if not self._dice.chance(0.35):
                fewest = self._dice.integer(fewest, max(fewest, min(lines, int(room.area / AREA_A_LINE))))
            try:
                self._write(next_passage(fewest, most - len(self.canvas.words)), room, most)
            except Rejected as rejection:
                rejections[rejection.reason] += 1
                self._promise[room] *= 0.6
                misses += 1

    def _write(self, passage: Passage, room: Room, most: int) -> None:
        dice, recipe = self._dice, self._recipe
        vertical = (room.surface.upright and dice.chance(recipe.scenes.vertical)) or recipe.scenes.vertical == 1
        lines = passage.writer.typeset(passage.lines, dice, vertical, pick_spacing(dice, recipe), passage.is_paragraph)
        side = 0.5 if dice.chance(0.3 if passage.is_paragraph else 0.65) else is_right_to_left(passage.lines[0])
        has_heading = len(lines) > 1 and not (passage.is_paragraph or recipe.scenes.text_height) and dice.chance(0.4)
        outline, heading = pick_outline(dice, recipe), dice.uniform(1.3, 2) if has_heading else 1
        degrees = self._pick_angle(room.surface)
        while True:
            block = Block.arrange(lines, dice, outline, side, heading)
            if dice.chance(recipe.layout.curved):
                block.curve(dice)
            try:
                words, to_image = self._place(block, passage, room, degrees, most)
                break
            except Rejected:
                if len(lines) <= recipe.scenes.lines[0]:
                    raise
                lines = lines[: max(recipe.scenes.lines[0], len(lines) // 2)]
        self.canvas.write(block, words, to_image, dice)
        room.take()

    def _pick_angle(self, surface: Surface) -> float:
        if self._recipe.layout.angle:
            return self._dice.uniform(*self._recipe.layout.angle)
        return self._dice.around(30) if not surface.upright and self._dice.chance(0.3) else 0

    def _place(
        self, block: Block, passage: Passage, room: Room, degrees: float, most: int
    ) -> tuple[list[Word], np.ndarray]:
        flat = flat_words(block)
        if len(self.canvas.words) + len(flat) > most:
            raise Rejected(NO_ROOM)
        across = 0 if block.vertical else 1
        heights = np.array([word.box[2 + across] - word.box[across] for word in flat])
        solid = heights > THIN + 2 * block.outline
        if not solid.any():
            solid[:] = True
        size = self._recipe.scenes.size
        lowest, highest = self._recipe.scenes.text_height or (LEAST_HEIGHT, size / 3)
        legible_em = least_legible_em("".join(passage.lines)) * (
            0.8 if self._recipe.scenes.text_height else CAMERA_SLACK
        )
        least_em, most_em = max(legible_em, 1.02 * lowest / heights[solid].min()), 0.98 * highest / heights.max()
        if least_em > most_em:
            raise Rejected(WRONG_HEIGHT)
        if not self._recipe.scenes.text_height:
            # The first, short texts are the large ones, as on a street.
            most_em = min(most_em, max(1.3 * least_em, size / 6 / (len(flat) + len(self.canvas.words) / 4) ** 0.5))
        em = self._dice.log_uniform(min(most_em, max(least_em, size / 60)), most_em)
        to_image = room.find(block.box, degrees, em, least_em, self._dice)

        for x, y in (block.box[:2], block.box[2:]):
            along, upright = local_scale(to_image, x, y)
            if min(upright, along / MOST_SQUEEZED) < 0.82 * legible_em:
                raise Rejected(TOO_SMALL)
        words = placed_words(block, flat, to_image, passage.writer.language)
        quads = np.array([word.quad for word in words])
        if quads.min() < 0 or (quads.max((0, 1)) > (self._width, self._height)).any():
            raise Rejected(NO_ROOM)
        heights = quad_sides(quads)[:, across]
        if heights[solid].min() < lowest or heights.max() > highest:
            raise Rejected(WRONG_HEIGHT)
        for word, height in zip(words, heights.tolist(), strict=True):
            word.ignore = height < lowest
        return words, to_image
