"""Choosing fonts by family or style, and the fonts for displays and plates."""

from collections import Counter

import cv2
import pytest
from helpers import FONTS, LATIN, first

import synthtext_ml as st
from synthtext_ml.core.rng import Rng
from synthtext_ml.text.fonts.collection import read_table
from synthtext_ml.text.sampling.loading import load_samplers

SPECIAL = {
    row["family"]
    for row in read_table(FONTS / "SOURCES.tsv")
    if row["style"] in ("segment", "dot-matrix", "ocr", "plate")
}
# The middle of each segment, from a to g, as shares of the box of an 8.
SEGMENTS = dict(
    zip(
        "abcdefg",
        [(0.5, 0.04), (0.93, 0.27), (0.93, 0.73), (0.5, 0.96), (0.07, 0.73), (0.07, 0.27), (0.5, 0.5)],
        strict=True,
    )
)
LIT = {
    **{"0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg", "6": "acdefg", "7": "abc"},
    **{"8": "abcdefg", "9": "abcdfg", "A": "abcefg", "C": "adef", "E": "adefg", "F": "aefg", "H": "bcefg"},
    **{"J": "bcde", "L": "def", "P": "abefg", "U": "bcdef", "b": "cdefg", "c": "deg", "d": "bcdeg", "h": "cefg"},
    **{"n": "ceg", "o": "cdeg", "r": "eg", "t": "defg", "u": "cde"},
}


def chosen(text, count=2000, **settings):
    (sampler,) = load_samplers(st.Recipe(**{"languages": "en"} | settings))
    rng = Rng(0)
    return Counter(sampler.fonts.assign([text], rng)[0][0][2].name.split()[0] for _ in range(count))


@pytest.mark.parametrize(
    "given", ["SEGMENT7*=3, oswald", ["Segment7*=3", "Oswald"], {"Segment7*": 6, "Oswald": 2, "Anton": 0}]
)
def test_names_share_the_text_that_they_can_draw_by_their_weights(given):
    fonts = chosen("2048", font_families=given)
    assert fonts.keys() == {"Segment7", "Oswald"} and 0.71 < fonts["Segment7"] / fonts.total() < 0.79
    assert chosen("Milk", 100, font_families=given).keys() == {"Oswald"}


def test_a_style_has_one_weight_however_many_families_it_has():
    fonts = chosen("2048", font_families=["ocr", "sans"])
    assert 0.45 < fonts["OCR"] / fonts.total() < 0.55 and len(fonts) > 25


@pytest.mark.parametrize("settings", [{"languages": "en"}, {"text": {"regex": r"\d{4}"}}])
def test_the_special_fonts_are_not_among_the_default_ones(settings):
    (sampler,) = load_samplers(st.Recipe(**settings))
    assert len(SPECIAL) == 15 and SPECIAL.isdisjoint(face.family for face in sampler.fonts.faces)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"font_families": "Osvald"}, "Did you mean 'Oswald'"),
        ({"font_families": "segment", "fonts": LATIN}, "matches none"),
        ({"font_families": {"Oswald": 0}}, "above 0"),
        ({"font_families": "plate", "languages": "hi"}, "none of those that font_families names"),
    ],
)
def test_a_choice_that_cannot_serve_is_refused_with_its_cause(settings, cause):
    with pytest.raises(st.InputError, match=cause):
        st.Words(st.Recipe(preset="clean", **settings))


def test_seven_segments_draw_only_what_a_display_shows_and_draw_it_so():
    settings = {"preset": "clean", "words": {"height": 100}, "output": {"masks": True}}
    (sampler,) = load_samplers(st.Recipe(font_families="Segment7*", text={"regex": r"\d"}))
    assert {c for c in map(chr, range(0x250)) if c.isalnum() and sampler.fonts.drawing(c)} == LIT.keys()
    texts = [f"8{character}8" for character in LIT]
    font = FONTS / "segment/Segment7Plain-Bold.woff2"
    recipe = st.Recipe(fonts=font, text_source=texts, text={"each_once": True}, **settings)
    for crop in first(st.Words(recipe), len(texts)):
        (left, top), (right, bottom) = crop.words[0].cluster_quads[0, ::2]
        pitch = (crop.words[0].cluster_quads[2, 0, 0] - left) / 2
        points = {
            name: (left + pitch + x * (right - left), top + y * (bottom - top)) for name, (x, y) in SEGMENTS.items()
        }
        lit = [
            name for name, (x, y) in points.items() if cv2.getRectSubPix(crop.mask, (1, 1), (float(x), float(y))) > 127
        ]
        assert "".join(lit) == LIT[crop.text[1]], crop.text
