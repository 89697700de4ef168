"""Moving and resizing the clusters of a shaped line, in place. Letters that strokes join stay joined."""

from collections.abc import Sequence

import regex

from synthtext_ml.text.shaping import Line, box_around

MIN_TIGHT_GAP = 0.012
"""In ems. Letters that touched could read as others, as rn does as m."""
MIN_LETTER_GAP = 0.05

_CURSIVE = regex.compile(r"[\p{jt=D}\p{jt=R}\p{jt=L}]")
_HAS_HEADLINE = regex.compile(r"\p{InSC=Consonant}")
_KANA = regex.compile(r"[\p{scx=Hiragana}\p{scx=Katakana}]")


def is_joined(line: Line) -> bool:
    """Return whether strokes join the letters of `line`."""
    if line.vertical:
        return line.is_turned
    is_ascii = line.text.isascii()
    if not is_ascii and _CURSIVE.search(line.text):
        return True
    pairs = zip(line.boxes[2::4], line.boxes[4::4], line.gaps, line.gaps[1:], strict=False)
    touching = [right >= left for right, left, gap, next_gap in pairs if gap == next_gap]
    # One touch shows a headline, as in Devanagari. Elsewhere kerning makes a few, and only handwriting makes many.
    return any(touching) if not is_ascii and _HAS_HEADLINE.search(line.text) else 2 * sum(touching) > len(touching)


def has_small_forms(line: Line) -> bool:
    """Return whether `line` has letters that differ from others only in their size and place, as kana do."""
    return bool(_KANA.search(line.text))


def space_out(line: Line, spacing: float) -> bool:
    """Put `spacing` ems between the clusters of `line`, unless strokes join them. Return whether it did."""
    if is_joined(line):
        return False
    shift(line, int(line.vertical), [(number + gap) * spacing for number, gap in enumerate(line.gaps)])
    return True


def tighten(line: Line, amount: float) -> bool:
    """Take up to `amount` ems from between the letters of each word of `line`. Return whether any moved."""
    if line.vertical or is_joined(line):
        return False
    boxes, gaps, shifts = line.boxes, line.gaps, [0.0]
    for number in range(1, len(gaps)):
        spare = boxes[4 * number] - boxes[4 * number - 2] - MIN_TIGHT_GAP if gaps[number] == gaps[number - 1] else 0
        shifts.append(shifts[-1] - (0 if spare < 0 else spare if spare < amount else amount))
    shift(line, 0, shifts)
    return shifts[-1] < 0


def narrow_spaces(line: Line, margin: float) -> bool:
    """Narrow each space of `line` to `margin` ems more than its widest gap within a word. Return whether any was."""
    if line.vertical or line.gaps[0] == line.gaps[-1]:
        return False
    boxes, gaps = line.boxes, line.gaps
    widths = [
        (left - right, after > before)
        for right, left, before, after in zip(boxes[2::4], boxes[4::4], gaps, gaps[1:], strict=False)
    ]
    wanted, shifts = margin + max([MIN_LETTER_GAP] + [width for width, is_space in widths if not is_space]), [0.0]
    for width, is_space in widths:
        shifts.append(shifts[-1] - (width - wanted if is_space and width > wanted else 0))
    shift(line, 0, shifts)
    return shifts[-1] < 0


def resize(line: Line, scales: Sequence[float], lifts: Sequence[float]) -> None:
    """Give each cluster of a horizontal `line` its one of the `scales`, about the baseline, and raise it by `lifts`."""
    boxes, places, first_glyphs = line.boxes, line.places, line.first_glyphs
    edge = new_edge = boxes[0]
    for number, (scale, lift) in enumerate(zip(scales, lifts, strict=True)):
        left, top, right, bottom = boxes[4 * number : 4 * number + 4]
        x = new_edge + (left - edge) * max(scale, scales[number - 1] if number else 0) - left * scale
        edge, new_edge = right, right * scale + x
        boxes[4 * number : 4 * number + 4] = left * scale + x, top * scale - lift, new_edge, bottom * scale - lift
        for at in range(3 * first_glyphs[number], 3 * first_glyphs[number + 1], 3):
            places[at : at + 3] = places[at] * scale + x, places[at + 1] * scale - lift, places[at + 2] * scale
    line.box = box_around(boxes)


def shrink(line: Line, first: int, stop: int, scale: float, lift: float) -> None:
    """Scale the clusters of a horizontal `line` from `first` to before `stop` as one, and raise them by `lift`.

    They keep their distance from the clusters on both sides.
    """
    boxes, places, first_glyphs = line.boxes, line.places, line.first_glyphs
    pivot, end = boxes[4 * first - 2] if first else boxes[0], boxes[4 * stop - 2]
    x = pivot * (1 - scale)
    for at in range(4 * first, 4 * stop, 2):
        boxes[at : at + 2] = boxes[at] * scale + x, boxes[at + 1] * scale - lift
    for at in range(3 * first_glyphs[first], 3 * first_glyphs[stop], 3):
        places[at : at + 3] = places[at] * scale + x, places[at + 1] * scale - lift, places[at + 2] * scale
    shift(line, 0, [0.0] * stop + [boxes[4 * stop - 2] - end] * (len(line.starts) - stop))


def stack(line: Line, gap: float) -> None:
    """Make a horizontal `line` a column of its upright clusters, `gap` ems apart."""
    boxes, downs, edge = line.boxes, [], 0.0
    for top, bottom in zip(boxes[1::4], boxes[3::4], strict=True):
        downs.append(edge - top)
        edge += bottom - top + gap
    shift(line, 0, [-(left + right) / 2 for left, right in zip(boxes[::4], boxes[2::4], strict=True)])
    shift(line, 1, downs)
    line.vertical = True


def shift(line: Line, axis: int, shifts: list[float]) -> None:
    """Move each cluster of `line` by its one of the `shifts`, along the `axis`: 0 for x and 1 for y."""
    boxes, places, first_glyphs = line.boxes, line.places, line.first_glyphs
    for number, distance in enumerate(shifts):
        boxes[4 * number + axis] += distance
        boxes[4 * number + axis + 2] += distance
        for glyph in range(first_glyphs[number], first_glyphs[number + 1]):
            places[3 * glyph + axis] += distance
    line.box = box_around(boxes)
