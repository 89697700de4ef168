"""Small text that is not in a label, such as a unit or a maker's name."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import AfterValidator, BeforeValidator

from synthtext_ml.core.errors import InputError, Rejected
from synthtext_ml.core.geometry import Box
from synthtext_ml.core.paths import bundled
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.setting_types import as_list
from synthtext_ml.layout.contours import flatten
from synthtext_ml.layout.other_lines import OtherLine
from synthtext_ml.text.corpus.clean import clean_line
from synthtext_ml.text.fonts.font_set import FontSet
from synthtext_ml.text.fonts.index import index_fonts
from synthtext_ml.text.fonts.shares import design_of
from synthtext_ml.text.shaping import typeset

if TYPE_CHECKING:
    from synthtext_ml.text.sampling.regex_text import RegexText

LINES_PER_EXPRESSION = 48
"""A small stock serves, which is shaped once."""
PLAIN_FAMILIES = ("Arimo", "Barlow", "Fira Sans Condensed", "Open Sans", "Oswald", "Roboto")
CAP_HEIGHT = 0.72
"""In ems."""
_EM = 24


@cache
def _fonts() -> tuple[FontSet, FontSet]:
    """A few plain families, and for what they lack all the bundled sans."""
    sans = [
        face for face in index_fonts([bundled("fonts")]).faces if design_of(face).style == "sans" and not face.italic
    ]
    return FontSet([face for face in sans if face.family in PLAIN_FAMILIES]), FontSet(sans)


@lru_cache(maxsize=256)
def _maker(expression: str) -> "RegexText":
    from synthtext_ml.text.sampling.regex_text import RegexText  # compiles patterns that most runs do not need

    return RegexText(expression, _fonts()[1].covering)


def _drawable(expression: str) -> str:
    try:
        _maker(expression)
    except InputError as error:
        raise ValueError(str(error).partition("': ")[2].removesuffix(".")) from None
    return expression


Expressions = Annotated[tuple[Annotated[str, AfterValidator(_drawable)], ...], BeforeValidator(as_list)]
"""A setting that gives captions as regular expressions."""


def pick_caption(expressions: tuple[str, ...], rng: Rng) -> OtherLine | None:
    """Draw with `rng` a match of one of the `expressions`. None stands for no expression, or for a blank match."""
    return _caption(rng.choice(expressions), int(rng.random() * LINES_PER_EXPRESSION)) if expressions else None


@lru_cache(maxsize=4096)
def _caption(expression: str, number: int) -> OtherLine | None:
    rng, (plain, sans) = Rng(number), _fonts()
    if not (text := clean_line(_maker(expression).draw(rng))):
        return None
    try:
        (line,) = typeset([text], plain if plain.drawing(text) else sans, "und", rng)
    except Rejected:
        return None
    return OtherLine(flatten(line.outlines, line.places, _EM).copy(), line.box)


def size_of(caption: OtherLine, scale: float) -> tuple[float, float]:
    """Return the width and height of the ink of `caption` at that `scale`."""
    left, top, right, bottom = caption.box
    return (right - left) * scale, (bottom - top) * scale


def placed(caption: OtherLine, scale: float, left: float, top: float) -> tuple[np.ndarray, Box]:
    """Return the contours and box of `caption` at that `scale`, with the corner of its ink at (`left`, `top`)."""
    width, height = size_of(caption, scale)
    corner = np.array((left - caption.box[0] * scale, top - caption.box[1] * scale), np.float32)
    return caption.contours * np.float32(scale) + corner, (left, top, left + width, top + height)
