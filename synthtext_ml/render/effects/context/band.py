"""A colored band beside or above a crop's text."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.geometry import Box
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import Range, as_list
from synthtext_ml.core.settings import Colors
from synthtext_ml.layout.captions import Expressions, pick_caption, placed, size_of
from synthtext_ml.layout.colors import BLACK, WHITE, luminance, rgb
from synthtext_ml.layout.contours import rectangle
from synthtext_ml.layout.extent import extent_of, is_plain_row, surround
from synthtext_ml.layout.figures import discs, grown
from synthtext_ml.layout.framing import View
from synthtext_ml.render.effects.base import BuiltinEffect
from synthtext_ml.render.layer import TextLayer

Sides = Annotated[tuple[Literal["left", "top", "right", "bottom"], ...], BeforeValidator(as_list), Field(min_length=1)]
OVERHANG = 0.14
"""How far a band goes beyond the text, in the text's heights."""
GOLD = (255.0, 204.0, 0.0)
_RING = np.array([(math.sin(turn), math.cos(turn)) for turn in np.arange(12) * math.tau / 12])


class Band(BuiltinEffect):
    """A colored band, with small text that is not in the label, runs along a side of a crop's text."""

    stage = "view"
    width: Range[Annotated[float, Field(ge=0.2, le=1)]] = Field(
        (0.4, 0.6), description="As a share of the text's height"
    )
    sides: Sides = Field(("left",), description="Each of `left`, `top`, `right` and `bottom` that has one")
    colors: Annotated[Colors, Field(min_length=1)] = Field(("#003399",), description="One is picked")
    text: Expressions = Field((), description="Regular expressions for what the first band says")
    ring: bool = Field(False, description="An upright band has a ring of gold dots")

    def sample(self, rng: Rng, view: View) -> Params | None:
        if not is_plain_row(view):
            return None
        width, height, caption = rng.uniform(*self.width), view.thickness, pick_caption(self.text, rng)
        inner, across = (
            grown(extent_of(view.block), rng.uniform(0.12, 0.25) * height, OVERHANG * height),
            width * height,
        )
        bands: list[np.ndarray] = []
        inks, rings = [], []
        for side in self.sides:
            left, top, right, bottom = box = _along(inner, side, across)
            x, is_upright = (left + right) / 2, side in ("left", "right")
            if caption and not bands:
                long, tall = size_of(caption, 1)
                scale = min(0.75 * (right - left) / long, min(0.3 * height, 0.6 * across) / tall)
                y = top + (bottom - top) * (0.76 if is_upright else 0.5)
                inks.append(placed(caption, scale, x - long * scale / 2, y - tall * scale / 2)[0])
            if self.ring and is_upright:
                rings.append(discs((x, top + 0.3 * (bottom - top)) + 0.3 * across * _RING, 0.055 * across))
            bands.append(rectangle(box))
            surround(view, box)
        color = rgb(rng.choice(self.colors))
        coats = (bands, color), (inks, WHITE if luminance(color) < 150 else BLACK), (rings, GOLD)
        return {"width": width, "coats": [(np.concatenate(parts), own) for parts, own in coats if parts]}

    def apply(self, layer: TextLayer, params: Params) -> None:
        for contours, color in params["coats"]:
            layer.paint_beside(layer.coverage(contours), color)


def _along(box: Box, side: str, width: float) -> Box:
    left, top, right, bottom = box
    return {
        "left": (left - width, top, left, bottom),
        "top": (left, top - width, right, top),
        "right": (right, top, right + width, bottom),
        "bottom": (left, bottom, right, bottom + width),
    }[side]
