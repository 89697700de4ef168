"""Seals, dots and bar codes among a crop's text."""

from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.geometry import Box, box_quads
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import Range, as_list
from synthtext_ml.layout.colors import Color, bright_hue, mixed, with_luminance
from synthtext_ml.layout.contours import closed
from synthtext_ml.layout.extent import extent_of, is_plain_row, surround
from synthtext_ml.layout.figures import discs
from synthtext_ml.layout.framing import View
from synthtext_ml.layout.letters import is_joined, shift
from synthtext_ml.render.effects.base import BuiltinEffect
from synthtext_ml.render.layer import TextLayer

Kind = Literal["seals", "shield", "dot", "barcode"]
Coat = tuple[np.ndarray, Color | None]
"""Contours and their color, or None for the text's."""
WIDTHS = {"seals": 0.44, "shield": 0.5, "dot": 0.13, "barcode": 1.5}
"""In the text's heights."""
GAP = 0.12
SILVER = (170.0, 172.0, 175.0)
_SHIELD = np.array(((-1, -1.1), (1, -1.1), (1, 0.3), (0.6, 0.9), (0, 1.3), (-0.6, 0.9), (-1, 0.3)))


class Marks(BuiltinEffect):
    """A mark that is not in the label stands in a gap of a crop's text, or beside it."""

    stage = "view"
    size: Range[Annotated[float, Field(ge=0.5, le=1.1)]] = Field((0.8, 1.05), description="The factor on its size")
    kinds: Annotated[tuple[Kind, ...], BeforeValidator(as_list), Field(min_length=1)] = Field(
        ("seals", "shield"), description="Any of `seals`, `shield`, `dot` and `barcode`"
    )
    place: Literal["space", "before", "after"] | Annotated[int, Field(ge=1)] = Field(
        "space", description="The first `space`, `before` or `after` the text, or after this number of characters"
    )

    def sample(self, rng: Rng, view: View) -> Params | None:
        block, line = view.block, view.block.lines[0]
        size, kind, height = rng.uniform(*self.size), rng.choice(self.kinds), view.thickness
        width, gap = size * WIDTHS[kind] * height, GAP * height
        if not is_plain_row(view):
            return None
        if self.place in ("before", "after"):
            start, _, end, _ = extent_of(block)
            left = start - 2 * gap - width if self.place == "before" else end + 2 * gap
        else:
            number = self.place if isinstance(self.place, int) else line.gaps.count(line.gaps[0])
            # A dot between digits would be a decimal point, and other effects have fixed the letters' places.
            if number >= len(line.starts) or block.extent or is_joined(line):
                return None
            if kind == "dot" and (line.text[line.starts[number - 1]] + line.text[line.starts[number]]).isdigit():
                return None
            end, start = line.boxes[4 * number - 2], line.boxes[4 * number]
            more = max(0, width + 2 * gap - (start - end))
            shift(line, 0, [0.0] * number + [more] * (len(line.starts) - number))
            block.arrange()
            left = (end + start + more - width) / 2
        box = left, block.box[1], left + width, block.box[3]
        surround(view, box)
        return {"size": size, "coats": _coats(kind, box, rng)}

    def apply(self, layer: TextLayer, params: Params) -> None:
        for contours, color in params["coats"]:
            layer.paint_beside(layer.coverage(contours), color or layer.color)


def _ink(rng: Rng) -> Color:
    return with_luminance(mixed(bright_hue(rng), SILVER, 0.25), rng.uniform(80, 170))


def _coats(kind: Kind, box: Box, rng: Rng) -> list[Coat]:
    """Seals and shields are filled and in colors of their own, so that they are not read as a colon or a letter."""
    left, top, right, bottom = box
    center, radius = np.array([((left + right) / 2, (top + bottom) / 2)]), (right - left) / 2
    if kind == "dot":
        return [(discs(center, radius), None)]
    if kind == "shield":
        return [(closed(center + _SHIELD[None] * radius * scale), _ink(rng)) for scale in (1, 0.55)]
    if kind == "seals":
        step = np.array((0, 0.26 * (bottom - top)))
        return [
            (discs(center - step, 0.8 * radius), _ink(rng)),
            (discs(center + step, radius), SILVER),
            (discs(center + step, 0.5 * radius), _ink(rng)),
        ]
    edges = np.cumsum([rng.choice((1, 1, 2, 3)) for _ in range(36)])
    edges = left + (edges - edges[0]) * (right - left) / (edges[-1] - edges[0])
    tops = np.full(len(edges) // 2, top + rng.uniform(0.35, 0.65) * (bottom - top))
    return [(closed(box_quads(np.column_stack([edges[::2], tops, edges[1::2], np.full_like(tops, bottom)]))), None)]
