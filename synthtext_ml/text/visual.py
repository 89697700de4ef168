"""Labels in the order in which they are seen, which CTC needs."""

import numpy as np
from fontTools.unicodedata.Mirrored import MIRRORED

from synthtext_ml.core.sample import Word
from synthtext_ml.text.bidi import is_right_to_left, visual_runs


def visual_order(text: str, right_to_left: bool | None = None) -> str:
    """The characters from left to right, with each bracket as it looks. By default the text sets the direction."""
    if text.isascii() and not right_to_left:
        return text
    return "".join(
        text[start:end][::-1].translate(MIRRORED) if backwards else text[start:end]
        for start, end, backwards in _runs(text, right_to_left)
    )


def visual_positions(text: str, right_to_left: bool | None = None) -> list[int]:
    """For each character of `visual_order`, its position in `text`."""
    runs = _runs(text, right_to_left)
    return [position for start, end, backwards in runs for position in range(start, end)[:: -1 if backwards else 1]]


def line_direction(word: Word) -> bool | None:
    """Whether a word's line ran from right to left, if its clusters show that and the word alone would not.

    In an Arabic line, "abc!" is seen as "!abc".
    """
    if len(word.cluster_spans) < 2 or word.vertical or word.text.isalpha():
        return None
    along = word.cluster_quads.mean(1) @ (word.quad[1] - word.quad[0])
    seen = word.cluster_spans[along.argsort(), 0]

    def agrees(right_to_left: bool) -> bool:
        return bool((np.diff(np.argsort(visual_positions(word.text, right_to_left))[seen]) > 0).all())

    own = is_right_to_left(word.text)
    return not own if not agrees(own) and agrees(not own) else None


def _runs(text: str, right_to_left: bool | None) -> list[tuple[int, int, bool]]:
    return visual_runs(text, is_right_to_left(text) if right_to_left is None else right_to_left)
