"""Turning a line of text into positioned glyphs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import regex
import uharfbuzz as hb

from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.geometry import Box
from synthtext_ml.core.rng import Rng
from synthtext_ml.text.fonts.face import MAX_OPEN_FONTS, Font
from synthtext_ml.text.fonts.font_set import FontSet, FontSpan
from synthtext_ml.text.outlines import read_outline, trimmed, turned_outline
from synthtext_ml.text.unicode.bidi import Run, is_right_to_left
from synthtext_ml.text.unicode.runs import ScriptRun, line_runs
from synthtext_ml.text.unicode.scripts import is_invisible

MISSHAPEN = "the font cannot shape the text"
NO_VERTICAL_FORM = "the font lacks a vertical form"

_TURNS_IN_A_COLUMN = regex.compile(r"[\p{Ps}\p{Pe}\p{Pd}\p{Pc}ー、。～]")
# Fonts rewrite ASCII that is not all letters, such as -> into an arrow, x^2 into a power or 3x4 into a product.
_REWRITTEN = re.compile(r"(?<![A-Za-z])[A-Za-z]*+[!-~]++(?: [xX](?= ))?")
_HAS_ASCII_SIGN = re.compile("[!-~]")
_REWRITING_FEATURES = ("calt", "ccmp", "clig", "liga", "rclt", "rlig")
_LINING_FIGURES: dict[str, Any] = {"lnum": True}
"""Signs have few old-style figures, whose 0 and 1 look like o and I."""
_FITS_A_COLUMN = regex.compile(r"[\p{ea=W}\p{ea=F} ]*(?:(?<!\d)\d{1,2}[\p{ea=W}\p{ea=F} ]+)*")
_MONGOLIAN = regex.compile(r"\p{Mongolian}")
_FLAGS = hb.BufferFlags.BOT | hb.BufferFlags.EOT | hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES


Glyph = tuple[float, float, float, float, bytes]
"""The box around a glyph's ink, in ems, and its outline."""
MAX_KEPT_BYTES = 48 * 2**20
"""When the glyphs that are kept take more than this, all are dropped."""
_BYTES_PER_ENTRY = 330


class _GlyphCache:
    def __init__(self) -> None:
        self.by_font: defaultdict[Font, dict[int, Glyph | None]] = defaultdict(dict)
        self.size = 0

    def load(self, font: Font, number: int) -> Glyph | None:
        """Read and keep a glyph, which is None if it has no ink."""
        if self.size > MAX_KEPT_BYTES or len(self.by_font) > MAX_OPEN_FONTS:
            self.by_font.clear()
            self.size = 0
        glyph = None
        if box := font.ink(number):
            outline = read_outline(font.hb, number, font.unit)
            glyph = *trimmed(box, outline), outline
        self.by_font[font][number] = glyph
        self.size += _BYTES_PER_ENTRY + (len(glyph[4]) if glyph else 0)
        return glyph


_GLYPHS = _GlyphCache()


@dataclass(slots=True)
class Line:
    """Shaped text, in ems. Its clusters all have ink, and run from left to right or from top to bottom.

    A cluster is glyphs that form one shape. The lists are flat so that they reach compiled code cheaply.
    """

    text: str
    fonts: Sequence[FontSpan]
    vertical: bool
    directions: list[Run]
    outlines: list[bytes]
    places: list[float]
    """For each glyph: the x and y of its origin, and its scale."""
    starts: list[int]
    """For each cluster: the position in `text` of its first character."""
    gaps: list[int]
    """For each cluster: how many spaces are seen before it."""
    first_glyphs: list[int]
    """For each cluster, and then for the end: the number of its first glyph."""
    boxes: list[float]
    """For each cluster: the left, top, right and bottom of its ink."""
    box: Box
    is_turned: bool = False
    """Whether it is a column that was shaped as a row and turned, as Mongolian is. The next column is to its right."""


def box_around(boxes: list[float]) -> Box:
    """Return the least box that holds `boxes`, which are given as four numbers each."""
    return min(boxes[::4]), min(boxes[1::4]), max(boxes[2::4]), max(boxes[3::4])


def typeset(
    lines: list[str], fonts: FontSet, language: str, rng: Rng, vertical: bool = False, paragraph: bool = False
) -> list[Line]:
    """Shape lines in one font, or in as few as can draw them.

    Args:
        lines: The text of each line.
        fonts: The fonts to choose from.
        language: The text's BCP 47 tag.
        rng: Chooses the fonts.
        vertical: Set the lines as columns, if their script is written so. Traditional Mongolian always is.
        paragraph: The lines are one paragraph, and so share its direction.
    """
    vertical = vertical and all(map(_FITS_A_COLUMN.fullmatch, lines))
    shaped, right_to_left = [], is_right_to_left(" ".join(lines)) if paragraph else None
    for text, spans in zip(lines, fonts.assign(lines, rng)):  # noqa: B905, since `strict` is slow
        shaped.append(shape_line(text, spans, language, right_to_left, vertical))
    return list(map(_turned, shaped)) if _MONGOLIAN.search("".join(lines)) else shaped


def shape_line(
    text: str, fonts: Sequence[FontSpan], language: str, right_to_left: bool | None, vertical: bool = False
) -> Line:
    """Shape one line. Raises Rejected rather than give a missing-glyph box, a dotted circle or a blank.

    Args:
        text: The line, in logical order.
        fonts: The start, end and font of each part of it.
        language: Its BCP 47 tag.
        right_to_left: The direction of its paragraph, or None for its own.
        vertical: Set it as a column.
    """
    outlines: list[bytes] = []
    places: list[float] = []
    boxes: list[float] = []
    starts, gaps, first_glyphs, inkless = [], [], [], []
    pen_x = pen_y = 0.0
    gap, previous = 0, -1
    as_typed = (
        not text.isalpha()
        and _HAS_ASCII_SIGN.search(text)
        and [(*match.span(), False) for match in _REWRITTEN.finditer(text)]
    )
    features = dict.fromkeys(_REWRITING_FEATURES, as_typed) | _LINING_FIGURES if as_typed else None
    directions, runs = line_runs(text, right_to_left)
    pieces = ((runs[0], fonts[0][2]),) if len(runs) == len(fonts) == 1 else _split_by_font(runs, fonts)
    for (start, end, script, backwards), font in pieces:
        buffer = hb.Buffer()
        buffer.add_str(text, start, end - start)
        buffer.direction = "ttb" if vertical else "rtl" if backwards else "ltr"
        buffer.script, buffer.language, buffer.flags = script, language, _FLAGS
        hb.shape(font.hb, buffer, features)
        unit, known, dotted_circle = font.unit, _GLYPHS.by_font[font], font.dotted_circle
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or ()):  # noqa: B905
            number, first = info.codepoint, info.cluster
            if not number or (number == dotted_circle and "\N{DOTTED CIRCLE}" not in text):
                raise Rejected(MISSHAPEN)
            offset_x, offset_y, advance_x, advance_y = position.position
            x, y = pen_x + offset_x * unit, pen_y - offset_y * unit
            pen_x += advance_x * unit
            pen_y -= advance_y * unit
            glyph = known[number] if number in known else _GLYPHS.load(font, number)
            if glyph is None:
                gap += text[first].isspace()
                inkless.append(first)
                continue
            left, top, right, bottom, outline = glyph
            if first == previous:
                left, top, right, bottom = left + x, top + y, right + x, bottom + y
                x0, y0, x1, y1 = boxes[-4:]
                boxes[-4], boxes[-3] = left if left < x0 else x0, top if top < y0 else y0
                boxes[-2], boxes[-1] = right if right > x1 else x1, bottom if bottom > y1 else y1
            else:
                if vertical and _lacks_vertical_form(text[first], font, number):
                    raise Rejected(NO_VERTICAL_FORM)
                starts.append(previous := first)
                gaps.append(gap)
                first_glyphs.append(len(outlines))
                boxes += left + x, top + y, right + x, bottom + y
            outlines.append(outline)
            places += x, y, 1.0
    # A character that should be seen must have ink, and a space must have none.
    if not starts or (
        inkless and any(text[n].isspace() if n in starts else not is_invisible(text[n]) for n in inkless)
    ):
        raise Rejected(MISSHAPEN)
    first_glyphs.append(len(outlines))
    return Line(
        text, fonts, vertical, directions, outlines, places, starts, gaps, first_glyphs, boxes, box_around(boxes)
    )


def _turned(line: Line) -> Line:
    places, boxes = line.places, line.boxes
    line.outlines = list(map(turned_outline, line.outlines))
    places[::3], places[1::3] = [-y for y in places[1::3]], places[::3]
    lefts, tops, rights, bottoms = (boxes[side::4] for side in range(4))
    boxes[::4], boxes[1::4], boxes[2::4], boxes[3::4] = [-y for y in bottoms], lefts, [-y for y in tops], rights
    line.box, line.vertical, line.is_turned = box_around(boxes), True, True
    return line


def _lacks_vertical_form(character: str, font: Font, glyph: int) -> bool:
    return glyph == font.hb.get_nominal_glyph(ord(character)) and bool(_TURNS_IN_A_COLUMN.match(character))


def _split_by_font(runs: list[ScriptRun], fonts: Sequence[FontSpan]) -> Iterator[tuple[ScriptRun, Font]]:
    for first, last, script, backwards in runs:
        for start, end, font in reversed(fonts) if backwards else fonts:
            if max(first, start) < min(last, end):
                yield (max(first, start), min(last, end), script, backwards), font
