"""Redrawing a seven-segment font from the segments of its 8, so that each character is one that a display can show."""

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

MORE_ROOM, POINT_SCALE = 0.11, 1.35
LETTERS = {"C": "adef", "H": "bcefg", "U": "bcdef"}
"""The segments, named clockwise from a at the top to g in the middle, of capitals that DSEG draws as small letters."""
REDRAWN = {
    "Segment7 Classic": LETTERS,
    "Segment7 Modern": LETTERS,
    "Segment7 Plain": LETTERS | {"7": "abc"},
    "Segment7 Square": LETTERS | {"7": "abc"},
    "Segment7 Tailless": LETTERS | {"7": "abc", "9": "abcfg"},
}
"""By family. Displays differ in their 7 and 9. A 6 keeps its tail, without which it is a b."""


def redraw(font: TTFont, lit: dict[str, str]) -> None:
    """Draw each character of `lit` in `font` with the segments that it gives."""
    names = font.getBestCmap()
    segments = _segments(font, names[ord("8")])
    for character, own in lit.items():
        pen = TTGlyphPen(None)
        for operator, points in (step for name in own for step in segments[name]):
            getattr(pen, operator)(*points)
        name = names[ord(character)]
        font["glyf"][name] = glyph = pen.glyph()
        glyph.recalcBounds(font["glyf"])
        font["hmtx"][name] = font["hmtx"][name][0], glyph.xMin


def widen_cells(font: TTFont) -> None:
    """Give `font` a larger decimal point, with room between the cells, so that it is still seen in a small crop.

    The space becomes a whole cell. A narrower one could not be told from the room before a 1.
    """
    names, metrics, more = font.getBestCmap(), font["hmtx"], round(MORE_ROOM * font["head"].unitsPerEm)
    cell = metrics[names[ord("8")]][0]
    for name in set(names.values()):
        if metrics[name][0] == cell:
            metrics[name] = cell + more, metrics[name][1]
    metrics[names[ord(" ")]] = cell + more, 0
    point = font["glyf"][names[ord(".")]]
    left, _, right, _ = point.coordinates.calcBounds()
    point.coordinates.scale((POINT_SCALE, POINT_SCALE))
    point.coordinates.translate(((1 - POINT_SCALE) * (left + right) / 2 - more / 2, 0))
    point.coordinates.toInt()
    point.recalcBounds(font["glyf"])
    metrics[names[ord(".")]] = 0, point.xMin


def _segments(font: TTFont, eight: str) -> dict[str, list]:
    font.getGlyphSet()[eight].draw(pen := RecordingPen())
    contours: list[list] = []
    for step in pen.value:
        if step[0] == "moveTo":
            contours.append([])
        contours[-1].append(step)
    centers = np.array([np.mean([point for _, points in contour for point in points], 0) for contour in contours])
    d, *others, a = np.argsort(centers[:, 1])
    across = sorted(others, key=lambda number: centers[number, 0])
    (e, f), (c, b) = (sorted(side, key=lambda number: centers[number, 1]) for side in (across[:2], across[3:]))
    return {name: contours[number] for name, number in zip("abcdefg", (a, b, c, d, e, f, across[2]), strict=True)}
