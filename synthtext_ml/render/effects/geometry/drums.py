"""The drums of a mechanical counter."""

from functools import lru_cache
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.geometry import box_quads
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import Range
from synthtext_ml.core.settings import ColorName
from synthtext_ml.layout.colors import BLACK, mixed, rgb
from synthtext_ml.layout.contours import closed, flatten, rectangle
from synthtext_ml.layout.extent import is_plain_row, surround
from synthtext_ml.layout.framing import View
from synthtext_ml.layout.letters import shift
from synthtext_ml.layout.other_lines import OtherLine
from synthtext_ml.render.effects.base import BuiltinEffect, Fraction
from synthtext_ml.render.filters import blur
from synthtext_ml.render.layer import TextLayer
from synthtext_ml.text.fonts.face import Font
from synthtext_ml.text.shaping import shape_line

STEP = 1.25
"""From one digit of a drum to the next, in their heights."""
OPENING = 0.14
"""What the window shows above and below a digit, likewise."""
SLACK = 0.035
"""How far a drum at rest may be out of line, likewise."""


class Drums(BuiltinEffect):
    """Each digit of a number is on a drum of its own, as in a mechanical counter. The label's digits show whole."""

    stage = "view"
    gap: Fraction = Field((0.25, 0.7), description="Between the digits, in their heights")
    roll: Range[Annotated[float, Field(ge=0, le=0.25)]] = Field(
        (0, 0.22), description="How far the last drum has turned, likewise, which shows the edge of another digit"
    )
    colored: Range[Annotated[int, Field(ge=0, le=9)]] = Field((0, 3), description="How many of the last have `color`")
    color: ColorName = Field("#c02018", description="Of a dark drum, or of the digit on a light one")

    def sample(self, rng: Rng, view: View) -> Params | None:
        block, line = view.block, view.block.lines[0]
        count, height, font = len(line.text), view.thickness, line.fonts[0][2]
        if not (line.text.isdecimal() and line.text.isascii() and len(line.starts) == count and is_plain_row(view)):
            return None
        gap, roll, colored = rng.uniform(*self.gap), rng.uniform(*self.roll), rng.integer(*self.colored)
        lefts, rights, (_, top, _, bottom) = np.array(line.boxes[::4]), np.array(line.boxes[2::4]), block.box
        pitch = max(0.45 * height, (rights - lefts).max()) + gap * height
        centers = (np.arange(count) + 0.5) * pitch
        turns = [height * rng.jitter(SLACK) for _ in range(count - 1)] + [height * roll * rng.choice((-1, 1))]
        shift(line, 0, (centers - (lefts + rights) / 2).tolist())
        shift(line, 1, turns)
        block.arrange()
        reach = height * (OPENING + 0.6 * roll)
        window = 0.0, top - reach, count * pitch, bottom + reach
        surround(view, window)
        direction, coming = -1 if turns[-1] > 0 else 1, None
        if other := _digit(font, (int(line.text[-1]) + direction) % 10):
            corner = centers[-1] - (other.box[0] + other.box[2]) / 2, turns[-1] + direction * STEP * height
            coming = other.contours + np.array(corner, np.float32)
        half = gap * height * rng.uniform(0.1, 0.3)
        drums = [(center - pitch / 2 + half, window[1], center + pitch / 2 - half, window[3]) for center in centers]
        return {
            "gap": gap,
            "roll": roll,
            "colored": colored,
            "drums": closed(box_quads(np.array(drums))),
            "last": rectangle((max(1, count - colored) * pitch, window[1], window[2], window[3])),
            "lit": rectangle((-pitch, top, window[2] + pitch, bottom)),
            "coming": coming,
            "housing": rng.random(),
        }

    def apply(self, layer: TextLayer, params: Params) -> None:
        drums, block, color = layer.coverage(params["drums"]), layer.block, rgb(self.color)
        last = cv2.min(drums, layer.coverage(params["last"]))
        if block.is_light:
            layer.paint_behind(last, color, 1.0)
        else:
            layer.coats += ((last, color),)
        if params["coming"] is not None:
            own = color if params["colored"] and not block.is_light else layer.color
            layer.paint_beside(cv2.min(drums, layer.coverage(params["coming"])), own)
        # A drum curves away from the light at its top and bottom.
        layer.paint(blur(~layer.coverage(params["lit"]), 0.12 * layer.em), BLACK, 0.5)
        housing = mixed(block.behind, layer.color, 0.15 + 0.75 * params["housing"] ** 2)
        layer.paint(~drums, housing)
        layer.taken = cv2.max(layer.taken, ~drums)


@lru_cache(maxsize=1024)
def _digit(font: Font, digit: int) -> OtherLine | None:
    try:
        line = shape_line(str(digit), [(0, 1, font)], "und", False)
    except Rejected:
        return None
    return OtherLine(flatten(line.outlines, line.places, 24).copy(), line.box)
