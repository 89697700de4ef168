"""The properties of a crop and its label by which errors are broken down and sets of crops are compared."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from synthtext_ml.core.sample import Word
from synthtext_ml.metrics.appearance import distribution_distance, measure_crop
from synthtext_ml.metrics.scorer import UNKNOWN_SCRIPTS, true_class
from synthtext_ml.nets.recognition.preprocess import is_tall, rotate_to_horizontal

Traits = dict[str, Any]
"""A crop's value of each trait that is known for it, and its `colors`: those of its text and background."""

_GRAPHEME = regex.compile(r"\X")


@dataclass(frozen=True)
class Trait:
    """How the values of one property are shown and compared.

    Args:
        meaning: What it is, with its unit.
        edges: For a number, where its bins part.
        span: For a number, a difference that counts as a distance of 1: that between very unlike sets.
        is_ratio: Whether differences are factors. The span is then one too.
        is_whole: Whether it is a whole number.
    """

    meaning: str
    edges: tuple[float, ...] = ()
    span: float = 1
    is_ratio: bool = False
    is_whole: bool = False

    def group(self, value: Any) -> Any:
        """Return the number of the bin of a `value`, or a name as it is."""
        return bisect(self.edges, value) if self.edges else value

    def title(self, group: Any) -> str:
        """Return the heading of a `group`."""
        if not self.edges:
            return str(group)
        if group == len(self.edges):
            return f"{self.edges[-1]:g} and up"
        if not group and not self.is_whole:
            return f"under {self.edges[0]:g}"
        low, high = self.edges[group - 1] if group else 1, self.edges[group] - self.is_whole
        return f"{low:g}" if low == high else f"{low:g} to {high:g}"

    def distance(self, first: Sequence[Any], second: Sequence[Any]) -> float:
        """Return the earth mover's distance between the values `first` and `second`, in spans."""
        if self.is_ratio:
            return distribution_distance(np.log(first).tolist(), np.log(second).tolist()) / float(np.log(self.span))
        return distribution_distance(first, second) / self.span


_MARGINS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
TRAITS = {
    "script": Trait("Its ISO 15924 code. Numbers count as Latin"),
    "case": Trait("The label's letter case"),
    "length": Trait("Code points in the label", (2, 3, 5, 7, 9, 13, 21, 41), 4, is_ratio=True, is_whole=True),
    "size": Trait("The height in pixels", (12, 16, 24, 32, 48, 64, 128), 8, is_ratio=True, is_whole=True),
    "aspect": Trait("The width over the height", (1, 1.5, 2, 3, 4, 6, 10), 4, is_ratio=True),
    "character_width": Trait("The aspect for each character", (0.25, 0.35, 0.45, 0.6, 0.8, 1.1), 3, is_ratio=True),
    "side_margin": Trait("The space left and right of the text, in its heights", _MARGINS, 0.6),
    "top_margin": Trait("The space above and below the text, in its heights", _MARGINS, 0.6),
    "contrast": Trait("Gray levels between the strokes and the background", (20, 40, 60, 90, 130, 180), 160),
    "polarity": Trait("Whether the text is darker or lighter than its background"),
    "blur": Trait("The sigma in pixels, at a height of 32", (0.4, 0.8, 1.2, 1.6, 2.2), 2),
    "brightness": Trait("The background's gray level", (40, 80, 120, 160, 200, 240), 160),
    "chroma": Trait("How colorful the text or its background is, from 0 to 255", (10, 25, 50, 90, 140), 160),
}


def crop_traits(image: np.ndarray, word: Word) -> Traits:
    """Return the traits of a crop. Those that need a label are left out if it is don't-care.

    Args:
        image: The crop. A tall one is taken for vertical text, unless it is labeled as one character.
        word: Its label.
    """
    characters = 0 if word.ignore else len(_GRAPHEME.findall(word.text))
    found = measure_crop(rotate_to_horizontal(image) if is_tall(image) and characters != 1 else image)
    traits: Traits = {} if word.script in UNKNOWN_SCRIPTS else {"script": true_class(word)}
    if characters:
        traits |= {"case": _letter_case(word.text), "length": len(word.text)}
        traits["character_width"] = found.aspect / characters
    return traits | {
        "size": found.height,
        "aspect": found.aspect,
        "side_margin": found.side_margin,
        "top_margin": found.top_margin,
        "contrast": found.contrast,
        "polarity": "light on dark" if found.light_text else "dark on light",
        "blur": found.blur,
        "brightness": found.brightness,
        "chroma": found.chroma,
        "colors": (found.text_color, found.background_color),
    }


def _letter_case(text: str) -> str:
    if not any(map(str.isalpha, text)):
        return "no letters"
    if text.upper() == text.lower():
        return "caseless"
    return "upper" if text.isupper() else "lower" if text.islower() else "title"
