"""Each ingredient of a realistic crop does something, and leaves the label true."""

from collections import Counter

import cv2
import numpy as np
import pytest
import shapely
from helpers import FONTS, LATIN, first, ink_points, inside

import synthtext_ml as st
from synthtext_ml.core.recipe import merge
from synthtext_ml.render.effects import EFFECTS as REGISTRY

EFFECTS = [
    *(f"style.{name}" for name in ("relief", "glow", "wear", "faded", "heavy")),
    *(f"camera.{name}" for name in ("glare", "sharpen")),
    *(f"words.{name}" for name in ("borders", "wires", "neighbours")),
]


def crops(corpus, setting=None, count=40, **changes):
    settings = {"style": {"colours": "natural"}, "words": {"background": "plain"}, "camera": {}} | changes
    if setting:
        section, name = setting.split(".")
        settings[section][name] = 1
    recipe = st.Recipe(preset="clean", corpus=corpus("Hamburg"), fonts=LATIN, output={"masks": True}, **settings)
    return first(st.Words(recipe), count)


def signs_of_effects(samples):
    """How uneven the ground and the ink are, how much they differ, and how much ink there is."""
    figures = []
    for crop in samples:
        gray = cv2.cvtColor(crop.image, cv2.COLOR_RGB2GRAY)
        ground, ink = gray[crop.mask == 0], gray[crop.mask == 255]
        figures.append((ground.std(), ink.std(), abs(ground.mean() - ink.mean()), crop.mask.mean()))
    return np.mean(figures, 0)


@pytest.mark.parametrize("setting", EFFECTS)
def test_an_effect_shows_and_the_quad_still_holds_the_ink(corpus, setting):
    with_it = crops(corpus, setting)
    before, after = signs_of_effects(crops(corpus)), signs_of_effects(with_it)
    assert before[0] == before[1] == 0
    if setting == "style.faded":
        assert 30 < after[2] < 0.75 * before[2]
    elif setting == "style.heavy":
        assert after[3] > 1.1 * before[3]
    else:
        assert after[1 if setting == "style.wear" else 0] > 0.5
    assert all(
        crop.text == "Hamburg" and inside(crop.words[0].quad, ink_points(crop.mask), 1).all() for crop in with_it
    )


def test_an_oblique_line_slopes_while_its_strokes_stay_upright(corpus):
    layout = {"angle": None, "perspective": True, "oblique": 1}
    quads = np.array([crop.words[0].quad for crop in crops(corpus, count=200, layout=layout)])
    along, down = quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]
    slope, lean = along[:, 1] / along[:, 0], -down[:, 0] / down[:, 1]
    assert slope.std() > 0.12 and np.corrcoef(slope, lean)[0, 1] < 0.5


def labels(count=400, **recipe):
    return [crop.text for crop in first(st.Words(st.Recipe(preset="clean", **recipe)), count)]


def test_scrambling_keeps_whole_letters_of_the_word(corpus):
    def scrambles(word):
        return set(labels(60, corpus=corpus(word), text={"scrambled": 1}))

    assert scrambles("किताब") == {"कि", "ता", "ब"}
    assert scrambles("コーヒーカップ") == set("コヒカプ")
    assert len(anagrams := scrambles("Hamburg")) > 50 and all(Counter(text) == Counter("Hamburg") for text in anagrams)


@pytest.mark.parametrize("layout", [{"angle": 0}, {"angle": 4}, {"angle": 20}, {"curved": 1}])
def test_neighbors_are_other_words_and_none_of_them_shows_whole(corpus, layout):
    words = {"background": "white", "neighbours": 1, "margin": (0, 1), "height": 96}
    shares, cut = [], []
    for crop in crops(corpus, count=60, words=words, style={"colours": "black"}, layout=layout):
        others = ((crop.image[..., 0] < 160) & (crop.mask == 0)).astype(np.uint8)
        _, _, parts, _ = cv2.connectedComponentsWithStats(others)
        left, top, width, height, area = parts[1:].T
        is_whole = (left > 0) & (top > 0) & (left + width < others.shape[1]) & (top + height < len(others))
        letter_area = (crop.mask > 127).sum() / len(crop.text)
        shares.append(others.sum() / (crop.mask > 127).sum())
        cut.append((is_whole & (area > 0.25 * letter_area)).sum())
    assert np.mean(np.array(shares) > 0.02) > 0.4 and max(cut) <= 4 and np.mean(cut) < 0.5


SHAPING = [name for name, effect in REGISTRY.items() if effect.stage in ("shape", "view") and "scenes" not in name]
TEXTS = ["HAMBURG", "Quay 7 fjord", "مرحبا بالعالم", "किताबघर", "শ্রেণীকক্ষ", "北京图书馆"]
NEEDED = {
    "layout.small_decimals": {"text_source": ["$24.99", "3,50 €"]},
    "words.on_ring": {"layout": {"curved": 1}},
    "words.drums": {"text_source": ["04729", "318"]},
    "words.unlit": {"fonts": FONTS / "segment", "text_source": ["147.5", "20"]},
}


@pytest.mark.parametrize("setting", SHAPING)
def test_quads_polygons_and_clusters_hold_the_ink_under_every_layout(setting):
    section, name = setting.split(".")
    settings = merge({"layout": {"angle": None, "perspective": True}, "words": {"height": 96}}, {section: {name: 1}})
    settings = merge(settings | {"text_source": TEXTS}, NEEDED.get(setting, {}))
    recipe = st.Recipe(preset="clean", output={"masks": True}, **settings)
    made = [crop for crop in first(st.Words(recipe), 48) if setting in crop.effects]
    assert made
    for crop in made:
        (word,), ink = crop.words, ink_points(crop.mask)
        assert word.quad.min() >= 0 and (word.quad.max(0) <= crop.mask.shape[::-1]).all()
        assert inside(word.quad, ink, 1).all() and shapely.Polygon(word.quad).exterior.is_ccw
        assert word.polygon is None or (inside(word.polygon, ink, 1).all() and shapely.Polygon(word.polygon).is_valid)
        assert np.any([inside(quad, ink, 1) for quad in word.cluster_quads], axis=0).all()
        assert all(inside(quad, ink, 0).any() for quad in word.cluster_quads)


@pytest.mark.parametrize("setting", [name for name in SHAPING if name not in ("style.hollow", "style.dot_matrix")])
def test_no_layout_breaks_joined_letters(setting):
    def pieces(share):
        section, name = setting.split(".")
        settings = merge({"layout": {"angle": None}, "words": {"height": 128}}, {section: {name: share}})
        recipe = st.Recipe(preset="clean", text_source=["مستشفى", "किताबघर"], output={"masks": True}, **settings)
        return np.array([cv2.connectedComponents(crop.mask // 64)[0] for crop in first(st.Words(recipe), 16)])

    assert (pieces(1) > pieces(0)).sum() <= 1


def test_a_badge_can_go_almost_all_the_way_round():
    recipe = st.Recipe(preset="clean", layout={"badge": {"angle": 320}}, words={"height": 160}, output={"masks": True})
    crop = st.Words(recipe).render("UNIVERSITY OF HAMBURG 1919")
    x, y = (ink_points(crop.mask) - np.array(crop.mask.shape[::-1]) / 2).T
    assert len(set(np.degrees(np.arctan2(y, x)) // 20)) >= 15 and np.hypot(x, y).min() > 40


def test_turning_a_kind_of_effect_off_turns_off_its_variants_unless_they_are_given():
    recipe = st.Recipe(layout={"curved": 0, "wavy": 0.5}, style={"outline": 0})
    assert (recipe.layout.badge, recipe.words.bottle, recipe.style.hollow, recipe.layout.wavy) == (0, 0, 0, 0.5)
    assert st.Recipe().layout.badge and st.Recipe().style.hollow


def test_brief_shortens_and_joined_lengthens_only_han():
    def mean_length(language, **text):
        return np.mean(list(map(len, labels(languages=language, text=text))))

    assert mean_length("en", brief=1) < mean_length("en", brief=0) - 1
    assert mean_length("zh", joined=0.7) > mean_length("zh", joined=0) + 2
    assert mean_length("ko", joined=0.7) == mean_length("ko", joined=0)


def test_the_users_own_text_is_not_scrambled_joined_or_thinned(corpus):
    assert set(labels(100, corpus=corpus("北京", "图书馆"))) == {"北京", "图书馆"}
    assert 160 < labels(corpus=corpus("of", "extraordinarily")).count("of") < 240
