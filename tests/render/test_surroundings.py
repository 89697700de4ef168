"""What displays, plates and tags show beside their text leaves the label true."""

import cv2
import numpy as np
import pytest
from helpers import FONTS, LATIN, first, piece_count

import synthtext_ml as st

SEVEN = FONTS / "segment/Segment7Classic.woff2"


def crops(text, font=LATIN, count=12, layout=(), **words):
    settings = {"words": {"height": 96, **words}, "layout": dict(layout), "output": {"masks": True}}
    return first(st.Words(st.Recipe(preset="clean", fonts=font, text_source=[text], **settings)), count)


def test_unlit_segments_complete_each_cell_faintly():
    (crop,) = crops("17", SEVEN, 1, height=200, unlit={"strength": 0.2, "blanks": 1})
    darkness = 255 - crop.image[..., 0]
    assert piece_count(crop.mask) == 2 + 4
    assert piece_count(np.where(darkness > 45, 255, 0)) == 3 * 7
    assert darkness[crop.mask == 0].max() == pytest.approx(0.2 * 255, abs=2)


def test_an_ordinary_font_has_no_unlit_segments():
    assert not any(crop.effects for crop in crops("17", unlit=1))


def test_raised_cents_are_small_and_level_with_the_top_and_keep_their_point():
    (crop,) = crops("$41.77", count=1, layout={"small_decimals": {"scale": 0.5, "raised": 1}})
    (_, _, one, point, seven, _), ink = crop.words[0].cluster_quads, crop.mask
    assert np.ptp(seven[:, 1]) == pytest.approx(np.ptp(one[:, 1]) / 2, abs=1)
    assert seven[0, 1] == pytest.approx(one[0, 1], abs=1) and point[2, 1] == pytest.approx(one[2, 1], abs=2)
    assert piece_count(ink) == 6
    assert not any(crop.effects for crop in crops("1,000", layout={"small_decimals": 1}))


def test_drums_are_evenly_spaced_and_hide_none_of_a_digit():
    for crop in crops("10471", drums={"roll": 0.25, "colored": 0}):
        steps = np.diff(crop.words[0].cluster_quads.mean(1)[:, 0])
        assert np.ptp(steps) < 0.01 and crop.image[crop.mask == 255].max() == 0
    assert not any(crop.effects for crop in crops("104.7", drums=1))


@pytest.mark.parametrize(
    "effect",
    [
        {"frame": {"padding": 0, "rim": 1}},
        {"band": {"sides": ["left", "top", "right", "bottom"], "text": "EU", "ring": True}},
        {"marks": {"kinds": ["seals", "shield", "dot", "barcode"]}},
        {"small_print": {"each": 1, **dict.fromkeys(("above", "below", "before", "after"), "kWh")}},
    ],
    ids=lambda effect: next(iter(effect)),
)
def test_what_is_not_in_the_label_shows_and_keeps_clear_of_the_text(effect):
    for crop in crops("AB 12", **effect):
        near = cv2.dilate(crop.mask, np.ones((5, 5), np.uint8)) > 0
        assert np.abs(crop.image[near].astype(int) + crop.mask[near][:, None] - 255).max() <= 2
        assert (crop.image[~near].min(1) < 200).sum() > 20


def test_a_dot_never_stands_between_digits():
    assert not any(crop.effects for crop in crops("1234", marks={"kinds": "dot", "place": 2}))
    assert all(crop.effects for crop in crops("1A34", marks={"kinds": "dot", "place": 2}))
