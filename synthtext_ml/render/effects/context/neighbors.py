"""The edges of other words in a crop."""

import math

import numpy as np
from pydantic import Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.homography import after_scaling
from synthtext_ml.core.rng import Rng
from synthtext_ml.layout.colors import mixed
from synthtext_ml.layout.curve import Arc
from synthtext_ml.layout.framing import View, is_thin
from synthtext_ml.layout.other_lines import OtherLine
from synthtext_ml.render.effects.base import BuiltinEffect, Fraction
from synthtext_ml.render.layer import TextLayer
from synthtext_ml.render.mask import fill_contours

MAX_SHOWN = 0.42
"""Of another line's height. More could be read."""
CORNER = 1.2
"""How many ems of another line may show more than that, in the corner of a tilted or curved crop."""
SLIVER = 0.015
"""How many ems of the next word in the line may show, beside the pixel or so by which a crop is rounded up."""
LEVEL = 0.25
"""The most tilt, in thicknesses, at which the crop's margins are changed to let a neighbor in."""

Placed = tuple[OtherLine, float, float, float]
"""A line, its scale, and the x and y of its origin."""


class Neighbors(BuiltinEffect):
    """A crop shows the edges of other words in other fonts, above, below or beside its own: too little to be read."""

    stage = "view"
    gap: Fraction = Field((0.08, 0.25), description="The least distance between the lines, in ems")
    margin: Fraction = Field((0.15, 0.4), description="Replaces `words.margin` on that side of a level crop")

    def sample(self, rng: Rng, view: View) -> Params | None:
        block = view.block
        if block.vertical or block.extent or view.is_tall or is_thin(block):
            return None
        gap, margin, lines = rng.uniform(*self.gap), rng.uniform(*self.margin), []
        sides = rng.choice(((1,), (3,), (1, 3), (1, 3), (0,), (2,), (2, 3)))
        if isinstance(block.bend, Arc):
            sides = (1,) if block.bend.radius > 0 else (3,)
        is_level = view.tilt < LEVEL and not block.bend
        is_in_a_line = is_level and "layout.spaced" not in block.effects
        for side in sides:
            if (side % 2 or is_in_a_line) and (other := view.other_lines.pick(block.sampler, rng)):
                if side % 2 and is_level:
                    view.margins[side] = margin
                lines.append(_across(other, view, side, gap, rng) if side % 2 else _beside(other, view, side, rng))
        if not lines:
            return None
        block.has_neighbors = True
        return {"gap": gap, "margin": margin, "lines": lines, "shade": rng.choice((1, 1, 1, 0.6))}

    def apply(self, layer: TextLayer, params: Params) -> None:
        mask, bend = np.zeros_like(layer.fill), layer.block.bend
        for other, scale, x, y in params["lines"]:
            if bend:
                fill_contours(mask, bend.apply(other.contours * scale + np.array((x, y), np.float32)), layer.to_patch)
            else:
                fill_contours(mask, other.contours, after_scaling(layer.to_patch, scale, scale, x, y))
        layer.paint_beside(mask, mixed(layer.block.behind, layer.color, params["shade"]))


def _across(other: OtherLine, view: View, side: int, gap: float, rng: Rng) -> Placed:
    """Above or below, and as far away as it must be not to be read."""
    block, thickness, scale = view.block, view.thickness, rng.uniform(0.55, 1.15)
    (left, top, right, bottom), (start, upper, end, lower) = block.straight_box, other.box
    bulge = block.box[3] - block.box[1] - (bottom - top)
    rise = view.tilt * thickness * max(0, 1 - CORNER * scale / (right - left))
    rise += bulge * max(0, 1 - 2 * CORNER * scale / (right - left)) ** 2
    margin = view.margins[side] if abs(view.degrees) < 30 else max(view.margins)
    gap = max(gap, margin * thickness + rise - MAX_SHOWN * scale * min(lower - upper, 0.7))
    x = left - start * scale + (right - left - (end - start) * scale) * rng.uniform(-0.1, 1.1)
    return other, scale, x, top - gap - lower * scale if side == 1 else bottom + gap - upper * scale


def _beside(other: OtherLine, view: View, side: int, rng: Rng) -> Placed:
    """In the same line, after a space."""
    (left, _, right, _), (start, _, end, _), space = view.block.box, other.box, rng.uniform(0.28, 0.42)
    # Shear and tilt let the crop reach further at one corner.
    lean = abs(view.shear) + abs(math.radians(view.degrees))
    view.margins[side] = max(0, (space + SLIVER) * view.stretch / view.thickness - lean)
    return other, 1.0, left - space - end if side == 0 else right + space - start, 0.0
