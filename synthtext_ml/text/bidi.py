"""The Unicode bidirectional algorithm, as runs in the order that they are seen."""

import regex
from bidi import get_display
from fontTools.unicodedata.Mirrored import MIRRORED

_RIGHT_TO_LEFT = regex.compile(r"[\p{bc=R}\p{bc=AL}\p{bc=AN}]")
_LEFT_TO_RIGHT = regex.compile(r"[\p{bc=L}\p{bc=EN}\p{bc=AN}]")
_OPENS_RIGHT_TO_LEFT = regex.compile(r"\P{bc=L}*?[\p{bc=R}\p{bc=AL}]")
_WITH_MARKS = regex.compile(r".[\p{bc=NSM}\p{bc=BN}]*")
_TAG, _TAGS = 0xE0020, 96

Run = tuple[int, int, bool]
"""A start, an end, and whether the characters between run from right to left."""


def is_right_to_left(paragraph: str) -> bool:
    """Whether the first strong character runs from right to left."""
    return _OPENS_RIGHT_TO_LEFT.match(paragraph) is not None


def visual_runs(text: str, right_to_left: bool) -> list[Run]:
    """The runs of a line, from the left."""
    if not (_LEFT_TO_RIGHT if right_to_left else _RIGHT_TO_LEFT).search(text):
        return [(0, len(text), right_to_left)]
    # The library returns reordered text but no levels. So each character is followed by its number, spelt in two
    # tag characters. The algorithm passes over those, and they come out first where it has reversed a run.
    spans = [match.span() for match in _WITH_MARKS.finditer(text)]
    tagged = "".join(
        text[start] + chr(_TAG + number // _TAGS) + chr(_TAG + number % _TAGS)
        for number, (start, _) in enumerate(spans)
    )
    # A closing direction mark changes no order, and keeps the last tags from being treated as trailing space.
    if right_to_left:
        shown = get_display(tagged + "\N{RIGHT-TO-LEFT MARK}", base_dir="R")[1:]
    else:
        shown = get_display(tagged + "\N{LEFT-TO-RIGHT MARK}", base_dir="L")[:-1]
    runs: list[Run] = []
    for offset in range(0, len(shown), 3):
        first, high, last = (ord(character) - _TAG for character in shown[offset : offset + 3])
        backwards = 0 <= first < _TAGS
        start, end = spans[high * _TAGS + (first if backwards else last)]
        if runs and backwards and runs[-1][2] and runs[-1][0] == end:
            end = runs.pop()[1]
        elif runs and not backwards and not runs[-1][2] and runs[-1][1] == start:
            start = runs.pop()[0]
        runs.append((start, end, backwards))
    return runs


def is_seen_as_alone(text: str, runs: list[Run], start: int, end: int) -> bool:
    """Whether a part of a line looks as it would by itself. After Arabic, 555-1234 is seen as 1234-555."""
    part = text[start:end]
    if part.isalpha():
        return True
    in_line = [
        (max(first, start) - start, max(min(last, end) - start, 0), backwards) for first, last, backwards in runs
    ]
    return as_seen(part, in_line) == as_seen(part, visual_runs(part, is_right_to_left(part)))


def as_seen(text: str, runs: list[Run]) -> str:
    return "".join(
        text[start:end][::-1].translate(MIRRORED) if backwards else text[start:end] for start, end, backwards in runs
    )
