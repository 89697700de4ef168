"""Telling from their shapes whether a font's letters are the letters that they claim to be."""

from collections.abc import Set
from functools import cache

import cv2
import numpy as np
import uharfbuzz as hb

from synthtext_ml.core.paths import bundled
from synthtext_ml.text.face import Font
from synthtext_ml.text.font_files import faces_in, read_sfnt
from synthtext_ml.text.raster import rasterize

REFERENCE_FONTS = (
    "poppins/Poppins-Regular.woff2",
    "poppins/Poppins-Bold.woff2",
    "poppins/Poppins-SemiBoldItalic.woff2",
    "arimo/Arimo-Variable.woff2",
    "libre-baskerville/LibreBaskerville-Variable.woff2",
    "pacifico/Pacifico-Regular.woff2",
    "kalam/Kalam-Bold.woff2",
)
LOWER = "abcdefghijklmnopqrstuvwxyz"
LETTERS = LOWER + LOWER.upper()
ONLY_LATIN = "cdefghjlmpqrsvwyCDFGJLQRSVW"
"""Letters whose codes a Greek symbol font fills with other shapes."""
FEWEST_JUDGED = 8
UNLIKE_THEIR_CAPITALS = {"Latn": "abdeghnqr", "Cyrl": "абе", "Grek": "αγδλξσω"}
SIDE = 16
SAME_SHAPE = 0.8
LEAST_RECOGNISED = 0.25


def thumbnail(font: Font, glyph: int) -> np.ndarray:
    """The glyph stretched over a small square."""
    left, top, right, bottom = font.ink(glyph) or (0, 0, 1, 1)
    scale_x, scale_y = SIDE / (right - left), SIDE / (bottom - top)
    return rasterize([([(font, glyph, -left, -top)], scale_x, scale_y, 0, 0)], SIDE, SIDE)


def draws_latin_letters(font: Font, covered: Set[str]) -> bool:
    """False for pictures, bar codes and other scripts that sit on the Latin letters' codes."""
    present = [letter for letter in ONLY_LATIN if letter in covered]
    if len(present) < FEWEST_JUDGED:
        return True
    nearest = _likeness(font, present).argmax(1)
    recognised = [LETTERS[match].lower() == letter.lower() for letter, match in zip(present, nearest, strict=True)]
    return sum(recognised) >= LEAST_RECOGNISED * len(present)


def miscased_letters(font: Font, covered: Set[str], script: str) -> list[str]:
    """Those of a script's telling letters that are drawn in the shape of their other case."""
    miscased = []
    for small in UNLIKE_THEIR_CAPITALS[script]:
        capital = small.upper()
        if small in covered and capital in covered and look_alike(font, small, capital):
            miscased.append(capital if script == "Latn" and _looks_small(font, capital) else small)
    return miscased


def look_alike(font: Font, first: str, second: str) -> bool:
    first_shape, second_shape = _shapes(font, [first, second])
    return bool(first_shape @ second_shape > SAME_SHAPE)


def _looks_small(font: Font, capital: str) -> bool:
    likeness = _likeness(font, [capital])[0]
    return bool(likeness[LETTERS.index(capital.lower())] > likeness[LETTERS.index(capital)])


def _shapes(font: Font, characters: list[str]) -> np.ndarray:
    """One unit vector a character, such that a dot product is a correlation."""
    glyphs = [font.hb.get_nominal_glyph(ord(character)) for character in characters]
    blurred = [cv2.GaussianBlur(thumbnail(font, glyph).astype(np.float32), (0, 0), 1) for glyph in glyphs]
    vectors = np.reshape(blurred, (len(glyphs), -1))
    vectors -= vectors.mean(1, keepdims=True)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))


def _likeness(font: Font, characters: list[str]) -> np.ndarray:
    """How like each of LETTERS each character is, in the reference font that it is most like."""
    return np.asarray(np.einsum("cp,flp->fcl", _shapes(font, characters), _references()).max(0))


@cache
def _references() -> np.ndarray:
    faces = [faces_in(read_sfnt(bundled("fonts") / name)[0])[0] for name in REFERENCE_FONTS]
    return np.array([_shapes(Font(hb.Font(face)), list(LETTERS)) for face in faces])
