"""Filling a photo's surfaces with blocks of text."""

import math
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
from synthtext_ml.render.colours import TOO_BUSY
from synthtext_ml.render.labels import flat_words, placed_words
from synthtext_ml.render.legibility import TOO_SMALL
from synthtext_ml.render.place import LEAST_SPOT, MOST_SQUEEZED, NO_ROOM, Room, Spot, facing_camera
from synthtext_ml.render.style import pick_outline, pick_spacing
from synthtext_ml.scene.surface import Surface
from synthtext_ml.text.bidi import is_right_to_left
from synthtext_ml.text.scripts import least_legible_em
from synthtext_ml.text.writer import Passage, Writer

MakePassage = Callable[[Writer, int, float, int], Passage]
"""Gives a writer's text for so many lines, of so many ems, with at most so many words."""

WRONG_HEIGHT = "the text's height is out of range"
LEAST_HEIGHT = 8
THIN = 0.3
"""In ems. A lone dash or full stop is thinner than this, and is don't-care if it misses the least height."""
LINE_PITCH = 1.4
EMS_A_WORD = 18
"""The area that a word uses up, with its share of the gaps, in square ems."""


class Composer:
    def __init__(
        self, image: np.ndarray, surfaces: list[Surface], recipe: Recipe, dice: Dice, rejections: Counter[str]
    ) -> None:
        self.canvas = Canvas(image, recipe)
        self._recipe = recipe
        self._dice = dice
        self._rejections = rejections
        self._height, self._width = image.shape[:2]
        self._heights = recipe.scenes.text_height or (LEAST_HEIGHT, recipe.scenes.size / 3)
        # Sizes that the user sets outrank the margin that is kept for the camera.
        self._slack = 0.8 if recipe.scenes.text_height else CAMERA_SLACK
        if not recipe.layout.perspective:
            surfaces = [facing_camera(self._width, self._height, surface) for surface in surfaces]
        # How much each room is still worth trying. Signs stand upright far more often than they lie flat.
        least_em = max(least_legible_em("a") * self._slack, self._heights[0])
        self._promise = {Room(surface, least_em): 1.0 if surface.upright else 0.4 for surface in surfaces}

    def fill(self, pick_writer: Callable[[], Writer], make_passage: MakePassage, wanted: int, most: int) -> None:
        """Write until there are `wanted` words or the room runs out, and never more than `most`."""
        patience = 8 + wanted / 3
        while len(self.canvas.words) < wanted and patience > 0:
            rooms = [room for room in self._promise if room.area]
            if not rooms:
                return
            room = self._dice.weighted(rooms, list(accumulate(room.area * self._promise[room] for room in rooms)))
            spot, writer = room.find_spot(self._dice), pick_writer()
            least_em = max(writer.least_legible_em * self._slack, self._heights[0])
            least_cells = spot.cells_an_em(least_em)
            vertical = writer.is_wide and self._dice.chance(self._recipe.scenes.vertical)
            length, depth = (spot.rows, spot.columns) if vertical else (spot.columns, spot.rows)
            if spot.is_too_slanted or length < LEAST_SPOT[0] * least_cells or depth < LEAST_SPOT[1] * least_cells:
                room.take(spot)
                patience -= 0.6
                continue
            em = self._pick_em(least_em, sum(room.area for room in rooms), wanted - len(self.canvas.words))
            cells = max(least_cells, min(em / spot.across, depth / LEAST_SPOT[1], length / 4))
            lines = self._pick_line_count(min(int(depth / cells / LINE_PITCH), wanted - len(self.canvas.words)))
            try:
                passage = make_passage(writer, lines, length / cells - 0.4, most - len(self.canvas.words))
                self._write(passage, room, spot, em, vertical, most)
            except Rejected as rejection:
                self._rejections[rejection.reason] += 1
                self._promise[room] *= 0.25 if rejection.reason == TOO_BUSY else 0.7
                patience -= 1

    def _pick_em(self, least: float, free_area: float, words_to_go: int) -> float:
        """Sizes vary widely, around one that leaves room for the words still to come."""
        if self._recipe.scenes.text_height:
            return self._dice.log_uniform(*self._heights) * 1.15
        usual = min(math.sqrt(free_area / words_to_go / EMS_A_WORD), self._recipe.scenes.size / 22)
        return max(least, usual * self._dice.log_uniform(0.5, 3 if self._dice.chance(0.2) else 1.3))

    def _pick_line_count(self, room_for: int) -> int:
        fewest, most = self._recipe.scenes.lines
        return (
            fewest
            if self._dice.chance(0.2)
            else max(fewest, min(room_for, self._dice.integer((fewest + most) // 2, most)))
        )

    def _write(self, passage: Passage, room: Room, spot: Spot, em: float, vertical: bool, most: int) -> None:
        dice, recipe = self._dice, self._recipe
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
                words, to_image, used = self._place(block, passage, room, spot, degrees, em, most)
                break
            except Rejected:
                if passage.is_whole or (heading == 1 and len(lines) <= recipe.scenes.lines[0]):
                    raise
                lines, heading = lines if heading > 1 else lines[:-1], 1
        self.canvas.write(block, words, to_image, dice)
        room.take(used)

    def _pick_angle(self, surface: Surface) -> float:
        if self._recipe.layout.angle:
            return self._dice.uniform(*self._recipe.layout.angle)
        return self._dice.around(25) if not surface.upright and self._dice.chance(0.2) else 0

    def _place(
        self, block: Block, passage: Passage, room: Room, spot: Spot, degrees: float, em: float, most: int
    ) -> tuple[list[Word], np.ndarray, Spot]:
        legible_em = least_legible_em("".join(passage.lines)) * self._slack
        if spot.largest_scale(block.box, degrees) < spot.cells_an_em(legible_em):
            raise Rejected(NO_ROOM)
        flat = flat_words(block)
        if len(self.canvas.words) + len(flat) > most:
            raise Rejected(NO_ROOM)
        across = 0 if block.vertical else 1
        heights = np.array([word.box[2 + across] - word.box[across] for word in flat])
        if block.bend:
            heights = quad_sides(np.array([block.bend.enclose(np.array(word.boxes)) for word in flat]))[:, across]
        solid = heights > THIN + 2 * block.outline
        if not solid.any():
            solid[:] = True
        lowest, highest = self._heights
        least_em, most_em = max(legible_em, 1.02 * lowest / heights[solid].min()), 0.98 * highest / heights.max()
        if least_em > most_em:
            raise Rejected(WRONG_HEIGHT)
        to_image, used = room.fit(block.box, degrees, spot, min(em, most_em), least_em, self._dice)

        for x, y in (block.box[:2], block.box[2:]):
            along, upright, _ = local_scale(to_image, x, y)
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
            word.ignore = word.ignore or height < lowest
        return words, to_image, used
