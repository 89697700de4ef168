"""Filling a scene's surfaces with signs and painted text."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import accumulate

import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.geometry import project_box
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.render.block import Block
from synthtext_ml.render.canvas import CAMERA_SLACK, Canvas
from synthtext_ml.render.colours import TOO_BUSY
from synthtext_ml.render.fit import Limits, Placed, fit
from synthtext_ml.render.layout import Board, Layout, Section
from synthtext_ml.render.place import CLEARANCE, LEAST_SPOT, NO_ROOM, Room, Spot, facing_camera
from synthtext_ml.render.signs import Brief, design_sign, on_a_plate
from synthtext_ml.render.style import pick_border, pick_spacing
from synthtext_ml.scene.clearance import clear_of, with_margin
from synthtext_ml.scene.surface import Site, Surface
from synthtext_ml.text.bidi import is_right_to_left
from synthtext_ml.text.writer import Passage, Writer

MakePassage = Callable[[Writer, int, float, int], Passage]
"""Gives a writer's text for so many lines, of so many ems, with at most so many words."""

LEAST_HEIGHT = 8
LINE_PITCH = 1.4
EMS_A_WORD = 18
"""The area that a word uses up, with its share of the gaps, in square ems."""
LEAST_SIGN, ROOMY_SIGN = (5, 2), (9, 4.5)
"""In ems, along the text and across it."""
MOST_DISTRACTORS = 4
SIGN_HEADROOM = 1.12
"""A sign is designed this much larger than it may be, for its far end and its words of small letters."""


class Composer:
    def __init__(self, site: Site, recipe: Recipe, dice: Dice, rejections: Counter[str]) -> None:
        self.canvas = Canvas(site.image, recipe, has_text=bool(len(site.text)))
        self._site = site
        self._recipe = recipe
        self._dice = dice
        self._rejections = rejections
        heights = recipe.scenes.text_height or (LEAST_HEIGHT, recipe.scenes.size / 3)
        # Sizes that the user sets outrank the margin that is kept for the camera.
        self._limits = Limits(heights, 0.8 if recipe.scenes.text_height else CAMERA_SLACK, site.image.shape[1::-1])
        self._covered = list(with_margin(site.text))
        self._promise: dict[Room, float] = {}
        """How much each room is still worth trying."""

    def fill(self, pick_writer: Callable[[], Writer], make_passage: MakePassage, wanted: int, most: int) -> None:
        """Write until there are `wanted` words or the room runs out, and never more than `most`."""
        share = self._recipe.scenes.signs
        spread = min(share, 1 - share)
        if on_signs := int(wanted * (share + self._dice.uniform(-spread, spread)) + self._dice.random()):
            self._open(self._site.mounts, pick_writer(), (ROOMY_SIGN, LEAST_SIGN))
            self._write(pick_writer, make_passage, on_signs, most, on_signs=True)
        if self.canvas.legible < wanted:
            self._open(self._site.surfaces, pick_writer(), (LEAST_SIGN, LEAST_SPOT))
            self._write(pick_writer, make_passage, wanted, most, on_signs=False)

    def _open(self, surfaces: list[Surface], writer: Writer, sizes: tuple[tuple[float, float], ...]) -> None:
        if not self._recipe.layout.perspective:
            surfaces = [facing_camera(*self._limits.image_size, surface) for surface in surfaces]
        surfaces = clear_of(surfaces, np.array(self._covered, np.float32))
        # Text stands upright far more often than it lies flat.
        self._promise = {
            Room(surface, self._least_em(writer), sizes): 1.0 if surface.upright else 0.3 for surface in surfaces
        }

    def _write(
        self, pick_writer: Callable[[], Writer], make_passage: MakePassage, wanted: int, most: int, on_signs: bool
    ) -> None:
        dice, canvas = self._dice, self.canvas
        patience = (2 if on_signs else 4) + (wanted - canvas.legible) / 3
        least_length, least_depth = LEAST_SIGN if on_signs else LEAST_SPOT
        while canvas.legible < wanted and patience > 0 and (room := self._pick_room()):
            if not (spot := room.find_spot(dice)):
                continue
            writer = pick_writer()
            least_em = self._least_em(writer)
            least_cells = spot.cells_an_em(least_em)
            vertical = writer.is_wide and dice.chance(self._recipe.scenes.vertical)
            length, depth = (spot.rows, spot.columns) if vertical else (spot.columns, spot.rows)
            if spot.is_too_slanted or length < least_length * least_cells or depth < least_depth * least_cells:
                room.take(spot)
                patience -= 0.6
                continue
            em = self._pick_em(least_em, wanted - canvas.legible)
            try:
                if on_signs and not vertical:
                    self._hang_sign((writer, pick_writer()), make_passage, room, spot, em, least_em, most)
                else:
                    cells = max(least_cells, min(em / spot.across, depth / least_depth, length / 4))
                    lines = self._pick_line_count(min(int(depth / cells / LINE_PITCH), wanted - canvas.legible))
                    passage = make_passage(writer, lines, length / cells - 0.4 - on_signs, most - canvas.legible)
                    self._paint(passage, room, spot, em, vertical, on_signs, most)
            except Rejected as rejection:
                self._rejections[rejection.reason] += 1
                self._promise[room] *= 0.25 if rejection.reason == TOO_BUSY else 0.7
                patience -= 1

    def _draw(self, layout: Layout, sections: list[Placed], to_image: np.ndarray) -> None:
        self.canvas.draw(layout, sections, to_image, self._dice)
        left, top, right, bottom = layout.box
        around = left - CLEARANCE, top - CLEARANCE, right + CLEARANCE, bottom + CLEARANCE
        self._covered.append(np.array(project_box(around, to_image), np.float32))

    def add_distractors(self) -> None:
        """Text-free signs and patterns, in the room that is left."""
        dice = self._dice
        for _ in range(MOST_DISTRACTORS):
            if not dice.chance(self._recipe.scenes.distractors) or not (room := self._pick_room()):
                continue
            if not (spot := room.find_spot(dice)):
                continue
            if not spot.is_too_slanted:
                length = min(dice.log_uniform(1, 6), 1.5 * spot.columns / spot.rows + 0.5)
                box = -0.25, -0.25, length + 0.25, 1.25
                em = self._recipe.scenes.size * dice.log_uniform(0.015, 0.07)
                to_image, spot = room.fit(box, 0, spot, em, 0, dice)
                board = Board(0.08 * dice.chance(0.5), pictures=[(0, 0, length, 1)]) if dice.chance(0.45) else None
                self.canvas.decorate(Layout([], box, board), to_image, dice)
            room.take(spot)

    def _least_em(self, writer: Writer) -> float:
        return max(writer.least_legible_em * self._limits.slack, self._limits.heights[0])

    def _pick_room(self) -> Room | None:
        rooms = [room for room in self._promise if room.area]
        weights = list(accumulate(room.area * self._promise[room] for room in rooms))
        return self._dice.weighted(rooms, weights) if rooms else None

    def _pick_em(self, least: float, words_to_go: int) -> float:
        """Sizes vary widely, around one that leaves room for the words still to come."""
        if self._recipe.scenes.text_height:
            return self._dice.log_uniform(*self._limits.heights) * 1.15
        free_area = sum(room.area for room in self._promise)
        usual = min(math.sqrt(free_area / words_to_go / EMS_A_WORD), self._recipe.scenes.size / 22)
        return max(least, usual * self._dice.log_uniform(0.5, 3 if self._dice.chance(0.2) else 1.3))

    def _pick_line_count(self, room_for: int) -> int:
        fewest, most = self._recipe.scenes.lines
        return (
            fewest
            if self._dice.chance(0.2)
            else max(fewest, min(room_for, self._dice.integer((fewest + most) // 2, most)))
        )

    def _pick_angle(self, surface: Surface) -> float:
        if self._recipe.layout.angle:
            return self._dice.uniform(*self._recipe.layout.angle)
        return self._dice.around(25) if not surface.upright and self._dice.chance(0.2) else 0

    def _hang_sign(
        self,
        writers: tuple[Writer, Writer],
        make_passage: MakePassage,
        room: Room,
        spot: Spot,
        em: float,
        least_em: float,
        most: int,
    ) -> None:
        dice, recipe = self._dice, self._recipe
        spare_words = most - self.canvas.legible

        def set_text(writer: Writer, count: int, width: float) -> tuple[Block, Passage]:
            passage = make_passage(writer, count, width, max(1, spare_words // 2))
            lines = writer.typeset(passage.lines, dice, False, pick_spacing(dice, recipe), passage.is_paragraph)
            block = Block.arrange(lines, dice, pick_border(dice, recipe, writer), _pick_side(passage, dice))
            if dice.chance(recipe.layout.curved):
                block.curve(dice)
            return block, passage

        least_cells = spot.cells_an_em(least_em)
        roomiest = min(spot.columns / (2 * LEAST_SIGN[0]), spot.rows / (2 * LEAST_SIGN[1]))
        cells = max(SIGN_HEADROOM * least_cells, min(0.65 * em / spot.across, roomiest))
        brief = Brief(
            writers,
            min(spot.columns / cells - 2 * CLEARANCE, dice.log_uniform(13, 32)),
            spot.rows / cells - 2 * CLEARANCE,
            recipe.scenes.lines[1] if dice.chance(0.7) else dice.integer(*recipe.scenes.lines),
            self._limits.heights[1] / (cells * spot.across) / 1.1,
            not recipe.scenes.text_height and cells < 1.4 * least_cells and dice.chance(recipe.scenes.fine_print),
        )
        layout = design_sign(brief, set_text, dice)
        if sum(len(section.block.rows) for section in layout.sections) < recipe.scenes.lines[0]:
            raise Rejected(NO_ROOM)
        degrees = self._pick_angle(room.surface)
        placed, to_image, used = fit(layout, room, spot, degrees, cells * spot.across, self._limits, spare_words, dice)
        self._draw(layout, placed, to_image)
        room.take(used)

    def _paint(
        self, passage: Passage, room: Room, spot: Spot, em: float, vertical: bool, on_plate: bool, most: int
    ) -> None:
        dice, recipe = self._dice, self._recipe
        lines = passage.writer.typeset(passage.lines, dice, vertical, pick_spacing(dice, recipe), passage.is_paragraph)
        side = _pick_side(passage, dice)
        has_heading = len(lines) > 1 and not (passage.is_paragraph or recipe.scenes.text_height) and dice.chance(0.4)
        border, heading = pick_border(dice, recipe, passage.writer), dice.uniform(1.3, 2) if has_heading else 1
        degrees = self._pick_angle(room.surface)
        while True:
            section = Section(Block.arrange(lines, dice, border, side, heading), passage)
            if dice.chance(recipe.layout.curved):
                section.block.curve(dice)
            layout = on_a_plate(section, dice) if on_plate else Layout([section], section.box)
            try:
                placed, to_image, used = fit(
                    layout, room, spot, degrees, em, self._limits, most - self.canvas.legible, dice
                )
                break
            except Rejected:
                if passage.is_whole or (heading == 1 and len(lines) <= recipe.scenes.lines[0]):
                    raise
                lines, heading = lines if heading > 1 else lines[:-1], 1
        self._draw(layout, placed, to_image)
        room.take(used)


def _pick_side(passage: Passage, dice: Dice) -> float:
    return 0.5 if dice.chance(0.3 if passage.is_paragraph else 0.65) else is_right_to_left(passage.lines[0])
