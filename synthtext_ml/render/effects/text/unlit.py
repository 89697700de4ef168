"""The unlit segments of a display."""

import string
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from synthtext_ml.core.effect import Params
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import Range
from synthtext_ml.layout.contours import flatten
from synthtext_ml.layout.extent import is_plain_row, surround
from synthtext_ml.layout.framing import View
from synthtext_ml.render.effects.base import BuiltinEffect
from synthtext_ml.render.layer import TextLayer
from synthtext_ml.text.fonts.face import Font
from synthtext_ml.text.outlines import read_outline

MIN_REUSE = 3
"""A display's font draws its characters with few pieces: each serves in at least this many of them, on average."""
SAME_PLACE = 0.03
"""In ems, between the boxes of two pieces."""
IN_A_CELL = frozenset(string.digits + string.ascii_letters + "-")


class Cell(NamedTuple):
    """All the segments or dots of one character, and the distance to the next, in ems."""

    contours: np.ndarray
    advance: float


class Unlit(BuiltinEffect):
    """In a segment or dot-matrix font, the segments or dots that are off show faintly. Other fonts are spared."""

    stage = "view"
    strength: Range[Annotated[float, Field(gt=0, le=0.25)]] = Field(
        (0.04, 0.16), description="Their contrast, as a share of that of the lit ones"
    )
    blanks: Range[Annotated[int, Field(ge=0, le=8)]] = Field(
        (0, 2), description="Cells before the text that are all off"
    )

    def sample(self, rng: Rng, view: View) -> Params | None:
        line = view.block.lines[0]
        if len(line.fonts) > 1 or view.block.extent or not is_plain_row(view) or not (cell := _cell(line.fonts[0][2])):
            return None
        strength, blanks = rng.uniform(*self.strength), rng.integer(*self.blanks)
        glyphs = [
            glyph for start, glyph in zip(line.starts, line.first_glyphs, strict=False) if line.text[start] in IN_A_CELL
        ]
        if not glyphs:
            return None
        places = [line.places[3 * glyph : 3 * glyph + 3] for glyph in glyphs]
        pitch = max(cell.advance, min((b[0] - a[0] for a, b in pairwise(places)), default=0))
        places += [[line.places[0] - pitch * number, 0, 1] for number in range(1, blanks + 1)]
        contours = np.concatenate([cell.contours * scale + (x, y) for x, y, scale in places]).astype(np.float32)
        (left, top), (right, bottom) = np.nanmin(contours, 0).tolist(), np.nanmax(contours, 0).tolist()
        surround(view, (left, top, right, bottom))
        return {"strength": strength, "blanks": blanks, "contours": contours}

    def apply(self, layer: TextLayer, params: Params) -> None:
        layer.paint_behind(layer.coverage(params["contours"]), layer.color, params["strength"] * layer.block.opacity)


@lru_cache(maxsize=512)
def _cell(font: Font) -> Cell | None:
    """The different pieces of the font's digits and capitals, or None if it does not build them from a few."""
    glyphs = [glyph for c in string.digits + string.ascii_uppercase if (glyph := font.hb.get_nominal_glyph(ord(c)))]
    if not glyphs:
        return None
    contours = flatten([read_outline(font.hb, glyph, font.unit) for glyph in glyphs], [0.0, 0.0, 1.0] * len(glyphs), 32)
    pieces = np.split(contours, np.flatnonzero(np.isnan(contours[:, 0]))[1:])
    boxes = np.array([(*piece[1:].min(0), *piece[1:].max(0)) for piece in pieces])
    firsts = np.unique((np.abs(boxes[:, None] - boxes).max(2) < SAME_PLACE).argmax(1))
    if len(pieces) < MIN_REUSE * max(len(firsts), len(glyphs)):
        return None
    kept = np.concatenate([pieces[number] for number in firsts])
    kept[np.isnan(kept[:, 0])] = np.nan
    return Cell(kept, font.hb.get_glyph_h_advance(glyphs[0]) * font.unit)
