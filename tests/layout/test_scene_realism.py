"""What makes a sign part of its scene, and the labels of words that are cut or hidden."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely
from helpers import LATIN, drawn, first, ink_points, inside, words_in
from PIL import Image

import synthtext_ml as st
from synthtext_ml.core.homography import from_matrix
from synthtext_ml.layout.panels import Panel, Panels
from synthtext_ml.layout.plan import Group
from synthtext_ml.nets.depth.prediction import Prediction
from synthtext_ml.render.panels import draw_panels
from synthtext_ml.scene.analyze import analyze
from synthtext_ml.scene.photos import PhotoSet
from synthtext_ml.scene.planes.rectify import footprint

WALL = (120, 140, 160)


@pytest.fixture(scope="module")
def wall(tmp_path_factory):
    path = tmp_path_factory.mktemp("wall") / "wall.png"
    Image.new("RGB", (640, 480), WALL).save(path)
    return path


def plain_scenes(wall, count, **scenes):
    settings = {"background": "photo", "photo_text": "ignore", "signs": 1} | scenes
    recipe = st.Recipe(
        preset="clean", backgrounds=wall, fonts=LATIN, text_source=["HOTEL"], scenes=settings, output={"masks": True}
    )
    return first(st.Scenes(recipe), count)


def letter_count(scene, word):
    region = cv2.fillPoly(np.zeros_like(scene.mask), [np.rint(word.quad).astype(np.int32)], 255)
    return cv2.connectedComponents(((scene.mask & region) > 64).astype(np.uint8))[0] - 1


@pytest.mark.parametrize("radius", [0, 1.5, 3])
def test_a_panel_covers_what_shapely_says_it_does(radius):
    matrix = np.array([[14, 2, 20], [-1, 13, 30], [0.01, 0.004, 1]])
    image = np.zeros((140, 180, 3), np.uint8)
    group = Group((0, 0, 10, 6), from_matrix(matrix), [], 1)
    draw_panels(image, Panels([Panel(0, 0, 10, 6, radius, 200, 100, 0)]), group)
    outline = np.array(shapely.box(0, 0, 10, 6).buffer(-0.999 * radius).buffer(0.999 * radius).exterior.coords)
    outline = cv2.perspectiveTransform(outline[None], matrix)[0]
    points = np.argwhere(np.ones(image.shape[:2]))[:, ::-1] + 0.5
    pixels = image.reshape(-1, 3)
    assert (pixels[inside(outline, points, -1)] == (200, 100, 0)).all() and not pixels[
        ~inside(outline, points, 1)
    ].any()
    assert pixels[:, 0].sum() / 200 == pytest.approx(shapely.Polygon(outline).area, rel=0.005)


@pytest.mark.parametrize("close_ups", [0, 1])
def test_a_word_that_the_frame_cuts_is_dont_care(wall, close_ups):
    seen = Counter()
    for scene in plain_scenes(wall, 14, cut=1, close_ups=close_ups):
        assert np.any([inside(word.quad, ink_points(scene.mask), 2) for word in scene.words], 0).mean() > 0.999
        for word in scene.words:
            assert word.quad.min() >= 0 and (word.quad.max(0) <= (640, 480)).all()
            is_at_frame = word.quad.min() < 1 or (word.quad.max(0) > (639, 479)).any()
            assert is_at_frame if word.ignore else letter_count(scene, word) == 5
            seen[word.ignore] += 1
    assert seen[True] > 2 and seen[False] > 100
    assert not any(word.ignore for word in words_in(plain_scenes(wall, 5, cut=1, close_ups=close_ups, words=10)))


def test_the_quad_of_a_cut_arc_covers_no_labeled_word(wall):
    settings = {"photo_text": "ignore", "signs": 1, "cut": 1, "close_ups": 1, "negatives": 0, "sign_kinds": ["badge"]}
    cut = 0
    for scene in first(st.Scenes(st.Recipe(backgrounds=wall, fonts=LATIN, languages="en", scenes=settings)), 30):
        labeled = [shapely.Polygon(word.outline) for word in scene.words if not word.ignore]
        for word in scene.words:
            if word.ignore and (word.quad.min() == 0 or (word.quad == (640, 480)).any()):
                assert all(shapely.Polygon(word.quad).intersection(other).area < 0.3 * other.area for other in labeled)
                cut += 1
    assert cut > 50


def test_a_sign_passes_behind_a_pillar_and_the_words_that_it_hides_are_dont_care(wall, monkeypatch):
    pillar, site = np.zeros((240, 320), np.uint8), PhotoSet.site
    pillar[:, 100:115] = pillar[:, 220:230] = 1

    def with_pillar(*arguments):
        photo = site(*arguments)
        return replace(photo, surfaces=[], sign_areas=[replace(photo.sign_areas[0], occluders=pillar)])

    monkeypatch.setattr(PhotoSet, "site", with_pillar)
    core, bars = np.r_[202:228, 442:458], shapely.box(200, 0, 230, 480) | shapely.box(440, 0, 460, 480)
    hidden = Counter()
    for occlusion in (True, False):
        for scene in plain_scenes(wall, 12, occlusion=occlusion):
            assert (np.abs(scene.image[:, core].astype(int) - WALL) < 3).all() and not scene.mask[:, core].any()
            for word in scene.words:
                overlap = shapely.Polygon(word.quad).intersection(bars).area / shapely.Polygon(word.quad).area
                assert 0 < overlap < 1 if word.ignore else overlap < 0.03
                hidden[occlusion] += word.ignore
    assert hidden[True] > 5 and not hidden[False]


def test_a_sign_area_stops_at_a_corner_and_at_the_sky_and_goes_on_behind_a_post():
    photo, (y, x) = np.full((240, 320, 3), 150, np.uint8), np.indices((240, 320), np.float32)
    side, sky, post = x >= 240, y < 40, (abs(x - 120) < 8) & (y > 100) | (y > 200)
    photo[side], photo[sky], photo[post] = (90, 110, 90), (130, 180, 250), (60, 30, 20)
    depth = np.where(post, 2, np.where(side, 5 * 80 / (x - 160).clip(1), 5)).astype(np.float32)
    normals = np.where((side & ~post)[..., None], (-1, 0, 0), (0, 0, -1)).astype(np.float32)
    # The net's map of surfaces is soft, and spills into the sky.
    analysis = analyze(photo, Prediction(normals, depth, (y > 25).astype(np.float32) * 0.9, np.zeros_like(depth)))
    area = analysis.sign_areas[0]
    covered = footprint(area, 320, 240)
    assert covered[50:190, 10:230].all() and not covered[sky].any() and not covered[:, 243:].any()
    assert area.occluders[110:190, 116:124].all() and not area.occluders[50:190, 10:108].any()


def test_the_signs_of_a_close_up_are_held_from_outside_the_frame(wall):
    for scene in plain_scenes(wall, 8, close_ups=1):
        changed = (np.abs(scene.image.astype(int) - WALL).max(2) > 3).astype(np.uint8)
        pieces = cv2.connectedComponents(changed)[1]
        x, y = scene.words[0].quad.mean(0).astype(int)
        assert pieces[y, x] and pieces[y, x] in pieces[[0, -1]]


def test_negatives_have_few_words_or_none_and_survive_storage_and_export(wall, tmp_path):
    source = st.Scenes(st.Recipe(backgrounds=wall, languages="en", scenes={"negatives": 0.5, "photo_text": "ignore"}))
    stored = st.generate(source, tmp_path / "scenes", 24)
    counts = [sum(not word.ignore for word in scene.words) for scene in stored]
    assert min(counts[::2]) >= 4 and max(counts[1::2]) <= 3 and counts.count(0) > 1
    for name in ("icdar-mlt", "coco", "paddleocr", "mmocr", "doctr", "yolo-obb", "synthtext-mat", "synthtext-h5"):
        st.export(stored, tmp_path / name, name)
    read = st.open_data(tmp_path / "icdar-mlt")
    assert sorted(len(scene.words) for scene in read) == sorted(len(scene.words) for scene in stored)
    assert all(scene.words for scene in plain_scenes(wall, 6, negatives=1, words=(1, 3)))


@pytest.mark.parametrize(("languages", "least", "most"), [("hi,ko,ar,en", 0.6, 1), ("hi=9,en=1", 0, 0.4), ("hi", 0, 0)])
def test_the_second_language_is_english_only_where_the_recipe_leaves_that_open(languages, least, most):
    recipe = st.Recipe(preset="clean", languages=languages, scenes={"english": 1, "size": 320})
    has_english = [any(word.language == "en" for word in drawn(scene)) for scene in first(st.Scenes(recipe), 40)]
    assert least <= np.mean(has_english) <= most


def test_signs_stay_bright_at_night(wall):
    days, nights = (np.array([scene.image for scene in plain_scenes(wall, 6, night=share)]) for share in (0, 1))
    assert np.median(nights[:, 0]) < 0.7 * np.median(days[:, 0]) and np.median(nights.max((1, 2, 3))) > 190
