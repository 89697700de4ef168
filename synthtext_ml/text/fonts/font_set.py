"""Choosing fonts that can draw a string."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

import regex

from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.rng import Rng
from synthtext_ml.text.fonts.coverage import coverage_of
from synthtext_ml.text.fonts.face import VARIATIONS, Face, Font, open_font
from synthtext_ml.text.fonts.shares import EUROPEAN, design_of, face_shares, is_named, weighted_shares
from synthtext_ml.text.unicode.han import IDEOGRAPH
from synthtext_ml.text.unicode.scripts import COMMON, HAN, is_wide, script_of

FontSpan = tuple[int, int, Font]
NO_FONT = "no font can draw the text"
KEPT_CHOICES = 4096
KEPT_TEXTS = 2048
"""A text is looked up when it is drawn, and again when its font is chosen."""

_GRAPHEME = regex.compile(r"\X")
_CAPITALS = regex.compile(r"\p{Lu}\p{Lu}")


class FontSet:
    """The faces open to one language. A set of faces is held as an integer, with one bit for each.

    `han_forms` gives the regions whose forms of Han a text allows; with none, it allows all. Faces that have the
    `native` letter are preferred, so that digits and Latin words match the lettering around them.
    `as_signs_of` is a language's tag, given for the default fonts: their styles get the shares that they have on its
    signs, and Latin text is not drawn in families that were made for another script.
    `weights` are those of `font_families`. A family that they single out draws whatever it can.
    """

    def __init__(
        self,
        faces: Sequence[Face],
        han_forms: Callable[[str], tuple[str, ...]] = lambda _: (),
        native: str = "",
        as_signs_of: str | None = None,
        weights: Mapping[str, float] | None = None,
    ) -> None:
        self.faces = faces
        self._as_signs_of, self._weights = as_signs_of, weights
        self._everything = (1 << len(faces)) - 1
        self._han_forms = han_forms
        self._of_regions: dict[tuple[str, ...], int] = {(): self._everything}
        self.covering = coverage_of(tuple(faces)).covering
        self._recent = lru_cache(maxsize=KEPT_TEXTS)(self._drawing)
        self._choices: dict[int, tuple[list[Face], list[float]]] = {}
        # Fonts for Chinese, Japanese and Korean draw quotation marks and accented letters in their own wide way.
        suited = self._in_regions(han_forms(native) if native and is_wide(native) else ("",))
        designs = list(enumerate(map(design_of, faces)))
        self._scripts = sum(1 << number for number, design in designs if design.style == "script")
        self._european = self._everything
        if as_signs_of and native:
            self._european = sum(1 << number for number, design in designs if design.script in EUROPEAN)
            suited &= self._european if script_of(native) in EUROPEAN else suited
        self._preferred = self.drawing(native) & suited or self.drawing(native)
        self._named = sum(
            1 << number
            for number, face in enumerate(faces if weights else ())
            if any(is_named(face, name, by_style=False) for name in weights or ())
        )

    def drawing(self, text: str) -> int:
        """The faces that have every character of the text, in the right forms."""
        return self._recent(text)

    def _drawing(self, text: str) -> int:
        faces = self.covering(text)
        return faces & self._in_regions(self._han_forms(text)) if faces and IDEOGRAPH.search(text) else faces

    def can_draw(self, text: str) -> bool:
        return bool(self.drawing(text)) or all(map(self.drawing, _pieces(text)))

    def members(self, faces: int) -> list[Face]:
        return [face for face, bit in zip(self.faces, reversed(f"{faces:b}"), strict=False) if bit == "1"]

    def assign(self, lines: Sequence[str], rng: Rng) -> list[list[FontSpan]]:
        """The fonts of each line: one for them all if a font has every character, else one for each run."""
        if faces := self.drawing(text := "".join(lines)):
            font = self._choose(faces, text, rng)[1]
            return [[(0, len(line), font)] for line in lines]
        pieces = [_pieces(line) for line in lines]
        chosen: list[tuple[Face, Font]] = []
        font_of = {}
        # Words choose before digits and punctuation, which then follow their lettering where it has them.
        distinct = dict.fromkeys(piece for line in pieces for piece in line)
        for piece in sorted(distinct, key=lambda piece: (not piece[0].isalpha(), piece.isascii(), -len(piece))):
            if not (faces := self.drawing(piece)):
                raise Rejected(NO_FONT)
            able = self.members(faces)
            if not any(face in able for face, _ in chosen):
                chosen.append(self._choose(faces, piece, rng))
            font_of[piece] = next(font for face, font in chosen if face in able)
        return [_spans(line, font_of) for line in pieces]

    def _choose(self, faces: int, text: str, rng: Rng) -> tuple[Face, Font]:
        named = faces & self._named
        faces = faces & self._preferred or faces & self._european or faces
        if _CAPITALS.search(text):
            # A script's capitals are made to begin a word. In a row they tangle, and signs avoid that.
            faces = faces & ~self._scripts or faces
        faces |= named
        if faces not in self._choices:
            if len(self._choices) >= KEPT_CHOICES:
                self._choices.clear()
            members, weights, language = self.members(faces), self._weights, self._as_signs_of
            shares = weighted_shares(members, weights, language) if weights else face_shares(members, language)
            self._choices[faces] = members, list(accumulate(shares))
        face = rng.weighted(*self._choices[faces])
        return face, open_font(face, rng.integer(0, VARIATIONS - 1) if face.axes else 0)

    def _in_regions(self, regions: tuple[str, ...]) -> int:
        if regions not in self._of_regions:
            allowed = ("", *regions)
            self._of_regions[regions] = sum(1 << n for n, face in enumerate(self.faces) if face.han_forms in allowed)
        return self._of_regions[regions]


def _pieces(line: str) -> list[str]:
    """The line, cut wherever the font may change: never within a word of one script, or within a number."""

    def kind(grapheme: str) -> str:
        script = script_of(grapheme[0])
        if script != COMMON:
            return HAN if script in ("Hira", "Kana") else script
        category = unicodedata.category(grapheme[0])
        return category if category[0] in "LN" else grapheme

    return ["".join(graphemes) for _, graphemes in groupby(_GRAPHEME.findall(line), kind)]


def _spans(pieces: list[str], font_of: dict[str, Font]) -> list[FontSpan]:
    spans, start = [], 0
    for font, run in groupby(pieces, font_of.__getitem__):
        end = start + sum(map(len, run))
        spans.append((start, end, font))
        start = end
    return spans
