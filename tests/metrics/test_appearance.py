"""Measures of crops, against generated ones whose blur, contrast, colors and margins are known."""

import cv2
import numpy as np
import pytest
from helpers import FONTS, first
from scipy.optimize import linear_sum_assignment

import synthtext_ml as st
from synthtext_ml.metrics.appearance import distribution_distance, measure_crop

FAMILIES = [FONTS / name for name in ("barlow", "hind", "open-sans")]


def measured(count=30, **settings):
    recipe = st.Recipe(**{"preset": "clean", "languages": "en,hi", "fonts": FAMILIES, "seed": 5} | settings)
    return [measure_crop(crop.image) for crop in first(st.Words(recipe, workers=1), count)]


def median(crops, name):
    return np.median([getattr(crop, name) for crop in crops], 0)


@pytest.mark.parametrize(("height", "sigma"), [(32, 0), (32, 1), (32, 1.8), (64, 2.4)])
def test_blur_is_the_sigma_at_a_height_of_32(height, sigma):
    camera = {"blur": {"sigma": sigma}} if sigma else {}
    crops = measured(camera=camera, words={"height": height}, style={"min_contrast": 5})
    assert median(crops, "blur") == pytest.approx(sigma * 32 / height, abs=0.3)
    assert {crop.height for crop in crops} == {height}


@pytest.mark.parametrize("pair", [[(90, 90, 90), (140, 140, 140)], [(255, 220, 0), (0, 0, 128)]])
def test_contrast_polarity_and_colors_are_those_of_the_paint(pair):
    crops = measured(style={"colours": {"pairs": [pair]}}, camera={"noise": {"sigma": 3}})
    text, background = np.array(pair) @ (0.299, 0.587, 0.114)
    assert median(crops, "contrast") == pytest.approx(abs(text - background), rel=0.1)
    assert median(crops, "brightness") == pytest.approx(background, abs=4)
    assert np.mean([crop.light_text == (text > background) for crop in crops]) >= 0.9
    assert median(crops, "chroma") == pytest.approx(np.ptp(pair, axis=1).max(), abs=20)
    assert np.abs([median(crops, "text_color"), median(crops, "background_color")] - np.array(pair)).max() < 15


@pytest.mark.parametrize("margin", [0.05, 0.3])
def test_margins_are_those_of_the_recipe(margin):
    crops = measured(words={"margin": margin, "height": 64})
    assert [median(crops, "side_margin"), median(crops, "top_margin")] == pytest.approx([margin, margin], abs=0.05)


def test_realistic_crops_agree_with_their_masks():
    recipe = st.Recipe(languages="en,hi", fonts=FAMILIES, seed=5, output={"masks": True}, words={"background": "plain"})
    same_polarity, contrast_ratios = [], []
    for crop in first(st.Words(recipe, workers=1), 150):
        gray, found = cv2.cvtColor(crop.image, cv2.COLOR_RGB2GRAY), measure_crop(crop.image)
        difference = gray[crop.mask >= 0.9 * crop.mask.max()].mean() - np.median(gray[crop.mask == 0])
        same_polarity.append(found.light_text == (difference > 0))
        contrast_ratios.append(found.contrast / abs(difference))
    assert np.mean(same_polarity) > 0.95 and np.mean(np.abs(np.log(contrast_ratios)) < np.log(1.35)) > 0.8


def test_glare_and_a_rule_are_not_taken_for_text():
    crop = np.full((32, 160, 3), 120, np.uint8)
    crop[:, 130:], crop[:2] = 255, 0
    for left in range(16, 112, 12):
        crop[8:24, left : left + 3] = 80
    found = measure_crop(crop)
    assert (found.light_text, found.top_margin) == (False, 0.5)
    assert (found.text_color, found.contrast) == ((80, 80, 80), 40)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (900, 2), (32, 100)])
def test_any_image_gets_finite_measures_and_a_blank_one_no_contrast(shape):
    assert measure_crop(np.full((*shape, 3), 77, np.uint8)).contrast == 0
    noisy = measure_crop(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))
    assert np.isfinite([noisy.contrast, noisy.blur, noisy.side_margin, noisy.top_margin]).all()


def test_the_distance_is_the_cost_of_the_best_pairing():
    rng = np.random.default_rng(0)
    for ours, theirs in (rng.normal(0, 1, 20), rng.normal(1, 3, 10)), (rng.choice(list("abc"), 20), list("abbbbddddc")):
        pairs = np.array(ours)[:, None], np.repeat(theirs, 2)
        costs = np.not_equal(*pairs) if isinstance(theirs, list) else np.abs(np.subtract(*pairs))
        assert distribution_distance(list(ours), list(theirs)) == pytest.approx(
            costs[linear_sum_assignment(costs)].mean()
        )
