"""`inspect` and `preview` on every kind of data that `evaluate` takes."""

import json
from collections import Counter

import numpy as np
import pytest
from helpers import LATIN, first
from labeled import InMemory
from PIL import Image
from typer.testing import CliRunner

import synthtext_ml as st
from synthtext_ml.cli.main import app

RECIPE = {"preset": "clean", "fonts": LATIN, "languages": "en"}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def green_pixels(sheet):
    red, green, _ = np.moveaxis(np.asarray(sheet, int), 2, 0)
    return (green - red > 80).sum()


@pytest.fixture(scope="module")
def scenes():
    return InMemory("scenes", first(st.Scenes(st.Recipe(**RECIPE, scenes={"size": 256, "words": 3})), 2))


@pytest.mark.parametrize(
    ("format", "crops"),
    [("icdar-mlt", False), ("icdar-2015", True), ("lmdb", True), ("synthtext-mat", False), ("synthtext-h5", False)],
)
def test_other_formats_are_counted_and_drawn(format, crops, scenes, tmp_path):
    st.export(scenes, tmp_path / "data", format, crops=crops)
    facts = json.loads(run("inspect", tmp_path / "data", "--json"))
    assert (facts["kind"], facts["count"], facts["words"]) == (("words", 6, 6) if crops else ("scenes", 2, 6))
    assert facts["characters"] == Counter("".join(word.text for scene in scenes for word in scene.words))
    assert facts["fonts"] == {} and "Fonts" not in run("inspect", tmp_path / "data")
    run("preview", tmp_path / "data", "--out", tmp_path / "sheet.png")
    sheet = Image.open(tmp_path / "sheet.png")
    assert np.asarray(sheet).min() < 50 and (green_pixels(sheet) > 100) != crops


def test_a_recipe_file_is_counted_as_the_data_set_that_it_makes(tmp_path):
    (tmp_path / "recipe.toml").write_text(f"preset = 'clean'\nlanguages = ['en']\nfonts = ['{LATIN}']")
    stored = st.generate(st.Words(st.Recipe(**RECIPE)), tmp_path / "out", 30, workers=1)
    made = json.loads(run("inspect", tmp_path / "recipe.toml", "-n", 12, "--json"))
    read = json.loads(run("inspect", stored.path, "-n", 12, "--json"))
    assert made["words"] == 12 and made | {"rejections": {}} == read | {"rejections": {}}
    run("preview", tmp_path / "recipe.toml", "-n", 4, "--out", tmp_path / "sheet.png")
    assert np.array_equal(Image.open(tmp_path / "sheet.png"), st.preview(st.Words(st.Recipe(**RECIPE)), 4))


def test_broken_images_are_named_and_dont_care_crops_counted_apart(tmp_path):
    for name in "a.png", "b.png":
        Image.new("RGB", (60, 20), "lime").save(tmp_path / name)
    (tmp_path / "c.png").write_bytes(b"no image")
    assert green_pixels(st.preview(tmp_path)) > 2000, "a plain folder"
    (tmp_path / "gt.txt").write_text("a.png,Latin,one\nb.png,Latin,###\nc.png,Latin,two\n")
    facts = st.inspect(tmp_path)
    assert (facts["words"], facts["ignored"], len(facts["unreadable"])) == (1, 1, 1)
    assert "c.png" in run("inspect", tmp_path) and green_pixels(st.preview(tmp_path)) > 2000
    with pytest.raises(st.InputError, match="no checksums"):
        run("inspect", tmp_path, "--verify")


def test_outlines_show_on_a_large_photo():
    quad = np.array([[500, 500], [2500, 500], [2500, 900], [500, 900]], np.float32)
    scene = st.Sample(0, np.full((1500, 3000, 3), 128, np.uint8), [st.Word("word", quad, "Latn", "", "")])
    assert green_pixels(st.preview(InMemory("scenes", [scene]))) > 700
