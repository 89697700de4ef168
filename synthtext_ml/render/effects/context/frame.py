"""The frame of a plate, tag or display."""

from typing import Annotated

import cv2
from pydantic import Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.geometry import bounds
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import Range, Share
from synthtext_ml.core.settings import Colors
from synthtext_ml.layout.colors import BLACK, rgb, sign_color
from synthtext_ml.layout.extent import extent_of, is_plain_row, surround
from synthtext_ml.layout.figures import grown, rounded
from synthtext_ml.layout.framing import View
from synthtext_ml.render.effects.base import BuiltinEffect, Fraction
from synthtext_ml.render.filters import blur
from synthtext_ml.render.layer import TextLayer

CLEARANCE, SIDE_CLEARANCE = 0.12, 0.22
"""The least room between the text and the frame, in the text's heights. A closer side could read as a 1."""
RIM, RECESS = 0.045, 0.12
OPACITY = 0.92
"""What lies outside keeps a little of the background's texture."""


class Frame(BuiltinEffect):
    """A crop's text, with its small print and bands, is on a plate or in a window, and something else lies outside."""

    stage = "view"
    padding: Fraction = Field((0, 0.15), description="More room inside the frame, in the text's heights")
    beyond: Range[Annotated[float, Field(ge=-0.5, le=1)]] = Field(
        (0, 0.2), description="How far the crop reaches beyond the frame, likewise. Below 0 it cuts the frame off"
    )
    radius: Fraction = Field((0.03, 0.2), description="Of the corners, likewise")
    rim: Share = Field(0.5, description="The chance of a line around the edge, in the text's color")
    recessed: Share = Field(0, description="The chance that the frame shades what is in it")
    colors: Colors = Field((), description="Of what lies outside; by default any")

    def sample(self, rng: Rng, view: View) -> Params | None:
        if not is_plain_row(view):
            return None
        padding, beyond, radius = rng.uniform(*self.padding), rng.uniform(*self.beyond), rng.uniform(*self.radius)
        height, has_rim = view.thickness, rng.bernoulli(self.rim)
        least = grown(view.block.box, SIDE_CLEARANCE * height, CLEARANCE * height)
        extent, spare = extent_of(view.block), (padding + 0.03) * height
        inner = grown(bounds([least, extent]), spare, spare / 2)
        outer = grown(inner, RIM * height * has_rim, RIM * height * has_rim)
        shown = [
            edge + sign * height * beyond * rng.uniform(0.3, 1)
            for edge, sign in zip(outer, (-1, -1, 1, 1), strict=True)
        ]
        surround(view, outer, (shown[0], shown[1], shown[2], shown[3]))
        return {
            "padding": padding,
            "beyond": beyond,
            "radius": radius,
            "inner": rounded(inner, radius * height) if has_rim else None,
            "outer": rounded(outer, (radius + RIM * has_rim) * height),
            "shade": rng.uniform(0.3, 0.8) * rng.bernoulli(self.recessed),
            "color": rgb(rng.choice(self.colors)) if self.colors else sign_color(rng),
            "recess": RECESS * height,
        }

    def apply(self, layer: TextLayer, params: Params) -> None:
        within = layer.coverage(params["outer"])
        if params["shade"]:
            layer.paint(blur(~within, params["recess"] * layer.em), BLACK, params["shade"])
        if params["inner"] is not None:
            layer.paint_beside(cv2.subtract(within, layer.coverage(params["inner"])), layer.color)
        layer.paint(~within, params["color"], OPACITY)
        layer.taken = cv2.max(layer.taken, ~within)
