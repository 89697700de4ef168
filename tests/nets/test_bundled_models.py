"""The bundled models read text that Pillow draws."""

import json

import cv2
import numpy as np
import pytest
from helpers import ARABIC, BANGLA, CHINESE, DEVANAGARI, FONTS, JAPANESE, LATIN, ROOT, as_ttf, needs
from PIL import ExifTags, Image, ImageDraw, ImageFont, features

import synthtext_ml as st
from synthtext_ml.nets.model import Model, models_in
from synthtext_ml.text.corpus.bundle import catalog

SIGNS = {
    "Latn": ("Station", LATIN),
    "Arab": ("مطعم", ARABIC),
    "Beng": ("বাজার", BANGLA),
    "Deva": ("भारत", DEVANAGARI),
    "Hans": ("欢迎光临", CHINESE),
    "Jpan": ("ありがとう", JAPANESE),
    "Kore": ("주차장", FONTS / "noto-sans-kr/NotoSansKR_400Regular.woff2"),
}


@pytest.fixture(scope="module")
def reader():
    return st.Reader()


def with_text(folder, size, *lines):
    picture = Image.new("RGB", size, (235, 228, 210))
    for text, font, em, place in lines:
        face = ImageFont.truetype(as_ttf(font, folder / "font.ttf"), em)
        ImageDraw.Draw(picture).text(place, text, (30, 40, 90), face, "mm")
    return picture


def test_they_take_under_ten_megabytes():
    paths = models_in(ROOT / "models")
    assert len(paths) == 3 and sum(path.stat().st_size for path in paths) < 10**7


@needs(features.check("raqm"), "FriBiDi")
def test_read_needs_no_model_for_any_of_the_seven_scripts(cli, tmp_path):
    lines = [(text, font, 36, (200, 60 + 75 * row)) for row, (text, font) in enumerate(SIGNS.values())]
    with_text(tmp_path, (400, 580), *lines).save(tmp_path / "photo.jpg")
    (photo,) = json.loads(cli("read", "photo.jpg", "--json").stdout)["photos"]
    assert {word["script"]: word["text"] for word in photo["words"]} == {name: sign[0] for name, sign in SIGNS.items()}


def test_a_word_too_large_for_the_fine_scale_is_found_at_the_coarse_one(reader, tmp_path):
    picture = with_text(tmp_path, (1280, 720), ("SUPERMARKET", LATIN, 170, (640, 300)), ("open", LATIN, 30, (640, 500)))
    assert {word.text for word in reader(picture)} == {"SUPERMARKET", "open"}
    assert "SUPERMARKET" not in {word.text for word in st.Reader(thresholds={"large": 0})(picture)}


def test_the_margin_grows_a_box_alike_on_every_side(tmp_path):
    image = np.array(with_text(tmp_path, (320, 160), ("Station", LATIN, 36, (160, 80))))
    (tight,), (loose,) = (st.Reader(thresholds={"margin": margin}).detect(image) for margin in (0, 0.5))
    sides, grown = (np.array(sorted(cv2.minAreaRect(word.quad)[1])) for word in (tight, loose))
    assert grown == pytest.approx(sides + sides[0], abs=0.01)
    assert loose.quad.mean(0) == pytest.approx(tight.quad.mean(0), abs=0.01)


def test_a_foreshortened_sloping_word_is_read_by_test_time_augmentation(tmp_path):
    crops = []
    for text in ("international", "Headquarters", "information", "Photography"):
        picture = with_text(tmp_path, (400, 400), (text, LATIN, 50, (200, 200))).rotate(14, fillcolor=(235, 228, 210))
        left, top, width, height = cv2.boundingRect((np.array(picture.convert("L")) < 128).view(np.uint8))
        crops.append(np.array(picture.crop((left, top, left + width, top + height)).resize((70, 64))))
    texts = {word.text.lower() for word in st.Reader(tta=True).transcribe(crops)}
    assert len(texts & {"international", "headquarters", "information", "photography"}) >= 2


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_word_is_read_any_way_up_and_its_quad_starts_at_its_top_left(reader, tmp_path, degrees):
    (word,) = reader(with_text(tmp_path, (320, 320), ("Market", LATIN, 36, (160, 160))).rotate(degrees))
    assert word.text == "Market"
    assert np.sign(word.quad[0] - 160).tolist() == {0: [-1, -1], 90: [-1, 1], 180: [1, 1], 270: [1, -1]}[degrees]


def test_a_small_photo_with_no_text_is_not_read_as_a_cropped_word(reader):
    for name in "blender_courtyard_220", "endless_fields5", "endless_space7", "gcompris_victoria_memorial":
        picture = Image.open(ROOT / f"backgrounds/{name}.jpg")
        picture.thumbnail((320, 320))
        assert not [word for word in reader(picture) if np.ptp(word.quad, axis=0).tolist() == list(picture.size)]


@pytest.mark.parametrize(("text", "size"), [("Market", (140, 44)), ("8", (30, 44))])
def test_a_cropped_word_is_read_where_the_detector_finds_nothing(tmp_path, text, size):
    crop = with_text(tmp_path, size, (text, LATIN, 40, (size[0] / 2, 20)))
    (word,) = st.Reader(thresholds={"min_side": 1000})(crop)
    assert word.text == text and word.quad.max(0).tolist() == list(size)


def test_a_pillow_image_reads_as_its_file_does(reader, tmp_path):
    picture = with_text(tmp_path, (320, 160), ("Market", LATIN, 36, (100, 50)))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture.rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=exif)
    Image.fromarray(np.array(picture.convert("L"), np.uint16) * 257).save(tmp_path / "deep.png")
    for path in tmp_path / "phone.jpg", tmp_path / "deep.png":
        (word,) = reader(Image.open(path))
        assert word.text == "Market"
        assert word.quad.mean(0) == pytest.approx((100, 50), abs=5)
        assert reader.detect(path)[0].quad == pytest.approx(word.quad)


@pytest.mark.parametrize("arguments", [{"size": 0}, {"size": 10**6}, {"thresholds": {"score": float("nan")}}])
def test_impossible_settings_are_refused(arguments):
    with pytest.raises(st.InputError, match="cannot be"):
        st.Reader(**arguments)


def test_a_blank_wall_has_no_words(reader):
    assert reader(np.full((300, 400, 3), 200, np.uint8)) == []


def test_the_bundled_classifier_is_not_used_with_another_recognizer(tmp_path):
    crop = np.array(with_text(tmp_path, (160, 48), ("Station", LATIN, 36, (80, 24))))
    assert st.Reader(ROOT / "models/east.safetensors").identify([crop])[0].script == "Latn"
    with pytest.raises(st.InputError, match="needs a script-id"):
        st.Reader(ROOT / "models/recognizer.safetensors").identify([crop])


def test_a_cropped_word_on_a_deep_arc_is_read_and_its_script_agrees(reader):
    arc = {"curved": {"share": 1, "angle": (110, 130)}}
    recipe = st.Recipe(preset="clean", text_source=["RESTAURANT", "UNIVERSITY"], layout=arc, words={"height": 64})
    crops = st.Words(recipe).__getitems__(range(10))
    found = [[(word.text, word.script) for word in reader(crop.image)] for crop in crops]
    assert sum(words == [(crop.text, "Latn")] for words, crop in zip(found, crops, strict=True)) >= 7


def test_confidence_is_near_the_share_of_words_that_are_right(reader):
    crops = st.Words(st.Recipe(languages="en,bn,zh", seed=5)).__getitems__(range(240))
    readings = reader.transcribe([crop.image for crop in crops])
    pairs = sorted(
        (reading.confidence, reading.text == crop.text) for reading, crop in zip(readings, crops, strict=True)
    )
    for confidence, accuracy in np.reshape(pairs, (3, -1, 2)).mean(1):
        # It was trained on augmented crops, so on plain generated ones it errs on the low side.
        assert accuracy - 0.25 < confidence < accuracy + 0.1


def test_it_knows_every_bundled_latin_alphabet():
    labels = set(Model.load(ROOT / "models/recognizer.safetensors").spec.labels)
    letters = {letter for language in catalog().values() if language.script == "Latn" for letter in language.letters}
    assert letters - labels == set()
