"""Setting text to suit one spot: as a sign, or as a block that is painted or on a plate."""

from collections.abc import Callable
from dataclasses import dataclass

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.render.block import Block, Border
from synthtext_ml.render.fit import Fitted, Limits, fit
from synthtext_ml.render.layout import Layout, Section
from synthtext_ml.render.place import CLEARANCE, LEAST_SIGN, LEAST_SPOT, NO_ROOM, Room, Spot
from synthtext_ml.render.signs import Brief, design_sign, on_a_plate
from synthtext_ml.render.style import pick_border, pick_spacing
from synthtext_ml.text.bidi import is_right_to_left
from synthtext_ml.text.shape import Line
from synthtext_ml.text.writer import Passage, Writer

MakePassage = Callable[[Writer, int, float, int], Passage]
"""Gives a writer's text for so many lines, of so many ems, with at most so many words."""

LOOSE_PITCH = 1.4
"""The ems that are allowed for a painted line."""
SIGN_HEADROOM = 1.12
"""A sign is designed this much larger than it may be, for its far end and its words of small letters."""


@dataclass(frozen=True, slots=True)
class Order:
    room: Room
    spot: Spot
    writer: Writer
    em: float
    least_em: float
    """Both in pixels."""
    words_wanted: int
    most_words: int


@dataclass(frozen=True, slots=True)
class Signwriter:
    """Its methods raise Rejected if the text does not fit."""

    recipe: Recipe
    limits: Limits
    make_passage: MakePassage
    dice: Dice

    def sign(self, order: Order, second_writer: Writer) -> Fitted:
        dice, settings, spot = self.dice, self.recipe.scenes, order.spot

        def set_text(writer: Writer, count: int, width: float) -> tuple[Block, Passage]:
            passage = self.make_passage(writer, count, width, max(1, order.most_words // 2))
            return self._arranged(*self._typeset(passage, vertical=False)), passage

        least_cells = spot.cells_an_em(order.least_em)
        roomiest = min(spot.columns / (2 * LEAST_SIGN[0]), spot.rows / (2 * LEAST_SIGN[1]))
        cells = max(SIGN_HEADROOM * least_cells, min(0.65 * order.em / spot.across, roomiest))
        brief = Brief(
            writers=(order.writer, second_writer),
            width=min(spot.columns / cells - 2 * CLEARANCE, dice.log_uniform(13, 32)),
            height=spot.rows / cells - 2 * CLEARANCE,
            lines=settings.lines[1] if dice.chance(0.7) else dice.integer(*settings.lines),
            largest=self.limits.heights[1] / (cells * spot.across) / 1.1,
            fine_print=not (settings.text_height or settings.words)
            and cells < 1.4 * least_cells
            and dice.chance(settings.fine_print),
        )
        layout = design_sign(brief, set_text, dice)
        if sum(len(section.block.rows) for section in layout.sections) < settings.lines[0]:
            raise Rejected(NO_ROOM)
        return self._fit(layout, order, self._pick_angle(order.room), cells * spot.across)

    def block(self, order: Order, vertical: bool, on_plate: bool) -> Fitted:
        """Lines are dropped until it fits."""
        dice, settings, spot = self.dice, self.recipe.scenes, order.spot
        length, depth = spot.extent(vertical)
        least_depth = (LEAST_SIGN if on_plate else LEAST_SPOT)[1]
        cells = max(spot.cells_an_em(order.least_em), min(order.em / spot.across, depth / least_depth, length / 4))
        count = self._pick_line_count(min(int(depth / cells / LOOSE_PITCH), order.words_wanted))
        passage = self.make_passage(order.writer, count, length / cells - 2 * CLEARANCE - on_plate, order.most_words)
        lines, border, side = self._typeset(passage, vertical)
        has_heading = len(lines) > 1 and not (passage.is_paragraph or settings.text_height) and dice.chance(0.4)
        heading, degrees = dice.uniform(1.3, 2) if has_heading else 1, self._pick_angle(order.room)
        while True:
            section = Section(self._arranged(lines, border, side, heading), passage)
            layout = on_a_plate(section, dice) if on_plate else Layout([section], section.box)
            try:
                return self._fit(layout, order, degrees, order.em)
            except Rejected:
                if passage.is_whole or (heading == 1 and len(lines) <= settings.lines[0]):
                    raise
                lines, heading = lines if heading > 1 else lines[:-1], 1

    def _typeset(self, passage: Passage, vertical: bool) -> tuple[list[Line], Border, float]:
        """The lines, their border, and the side that they keep to."""
        dice, writer = self.dice, passage.writer
        lines = writer.typeset(passage.lines, dice, vertical, pick_spacing(dice, self.recipe), passage.is_paragraph)
        side = 0.5 if dice.chance(0.3 if passage.is_paragraph else 0.65) else is_right_to_left(passage.lines[0])
        return lines, pick_border(dice, self.recipe, writer), side

    def _arranged(self, lines: list[Line], border: Border, side: float, heading: float = 1) -> Block:
        block = Block.arrange(lines, self.dice, border, side, heading)
        if self.dice.chance(self.recipe.layout.curved):
            block.curve(self.dice)
        return block

    def _fit(self, layout: Layout, order: Order, degrees: float, em: float) -> Fitted:
        return fit(layout, order.room, order.spot, degrees, em, self.limits, order.most_words, self.dice)

    def _pick_line_count(self, room_for: int) -> int:
        fewest, most = self.recipe.scenes.lines
        if self.dice.chance(0.2):
            return fewest
        return max(fewest, min(room_for, self.dice.integer((fewest + most) // 2, most)))

    def _pick_angle(self, room: Room) -> float:
        if self.recipe.layout.angle:
            return self.dice.uniform(*self.recipe.layout.angle)
        return self.dice.around(25) if not room.surface.upright and self.dice.chance(0.2) else 0
