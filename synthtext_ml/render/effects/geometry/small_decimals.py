"""Small cents and decimals."""

from typing import Annotated

import regex
from pydantic import Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import Range, Share
from synthtext_ml.layout.block import TextBlock
from synthtext_ml.layout.letters import shrink
from synthtext_ml.render.effects.base import BuiltinEffect

_AMOUNT = regex.compile(r"(?P<sign>\p{Lu}{0,2}\p{Sc} ?)?-?[0-9][0-9., ]*[.,](?P<decimals>[0-9]{1,2}(?: ?\p{Sc})?)")
"""Three digits after a mark may be thousands."""


class SmallDecimals(BuiltinEffect):
    """The decimals and currency sign of an amount are smaller, or raised. Its point or comma is still drawn."""

    stage = "shape"
    scale: Range[Annotated[float, Field(ge=0.4, le=1)]] = Field((0.5, 0.75), description="The factor on their size")
    raised: Share = Field(0.5, description="The chance that they are level with the top of the other digits")

    def sample(self, rng: Rng, block: TextBlock) -> Params | None:
        line, scale = block.lines[0], rng.uniform(*self.scale)
        if block.vertical or len(block.lines) > 1 or not (amount := _AMOUNT.fullmatch(line.text)):
            return None
        if line.starts != sorted(line.starts) or amount.start("decimals") not in line.starts:
            return None
        if not block.require_size(1 / scale):
            return None
        first = line.starts.index(amount.start("decimals"))
        lift = (scale - 1) * line.boxes[4 * first + 1] * rng.bernoulli(self.raised)
        shrink(line, first, len(line.starts), scale, lift)
        if signs := sum(start < amount.end("sign") for start in line.starts):
            shrink(line, 0, signs, scale, lift)
        block.arrange()
        return {"scale": scale}
