"""Small print around a crop's text."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import Range, Share
from synthtext_ml.layout.captions import CAP_HEIGHT, Expressions, pick_caption, placed, size_of
from synthtext_ml.layout.extent import extent_of, is_plain_row, surround
from synthtext_ml.layout.figures import grown
from synthtext_ml.layout.framing import View
from synthtext_ml.render.effects.base import BuiltinEffect, Fraction
from synthtext_ml.render.layer import TextLayer

USUAL_TEXT = (r"No\. \d{6}",)


class SmallPrint(BuiltinEffect):
    """Small text that is not in the label, such as a unit or a name, stands around a crop's text."""

    stage = "view"
    size: Range[Annotated[float, Field(ge=0.05, le=0.45)]] = Field(
        (0.16, 0.3), description="Its height, as a share of the text's"
    )
    shown: Fraction = Field((0.4, 1), description="How much of it the crop is widened to hold")
    above: Expressions = Field((), description="[Regular expressions](text.md#regular-expressions) for a line above")
    below: Expressions = Field((), description="Likewise. If no side has any, a serial number stands here")
    before: Expressions = Field((), description="Likewise, on the left")
    after: Expressions = Field((), description="Likewise, on the right")
    each: Share = Field(0.7, description="The chance of each side that has expressions, beyond the one that is certain")

    def sample(self, rng: Rng, view: View) -> Params | None:
        if not is_plain_row(view):
            return None
        given = {side: own for side, own in enumerate((self.before, self.above, self.after, self.below)) if own}
        given = given or {3: USUAL_TEXT}
        size, shown, certain = rng.uniform(*self.size), rng.uniform(*self.shown), rng.choice(list(given))
        height, contours = view.thickness, []
        scale, (left, top, right, bottom) = size * height / CAP_HEIGHT, extent_of(view.block)
        for side, expressions in given.items():
            if not ((side == certain or rng.bernoulli(self.each)) and (caption := pick_caption(expressions, rng))):
                continue
            if side % 2:
                own = min(scale, (right - left + height / 2) / size_of(caption, 1)[0])
                (width, tall), gap = size_of(caption, own), height * rng.uniform(0.07, 0.16)
                x = left + (right - left - width) * rng.choice((0, 0.5, 0.5, 1))
                ink, box = placed(caption, own, x, top - gap - tall if side == 1 else bottom + gap)
                seen = left, box[1] + tall * (1 - shown), right, box[3] - tall * (1 - shown)
            else:
                (width, tall), gap = size_of(caption, scale), height * rng.uniform(0.15, 0.3)
                x = left - gap - width if side == 0 else right + gap
                ink, box = placed(caption, scale, x, rng.choice((view.block.box[1], view.block.box[3] - tall)))
                seen = grown(box, -width * (1 - shown), 0)
            contours.append(ink)
            surround(view, box, seen)
        return {"size": size, "shown": shown, "contours": np.concatenate(contours)} if contours else None

    def apply(self, layer: TextLayer, params: Params) -> None:
        layer.paint_beside(layer.coverage(params["contours"]), layer.color)
