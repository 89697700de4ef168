"""Comparing crops with a recipe's. The crops that stand for real ones are generated, so their settings are known."""

import json
import shlex

import numpy as np
import pytest
from helpers import ARABIC, LATIN, first
from labeled import InMemory
from pages import Page, text_of
from PIL import Image, ImageColor
from typer.testing import CliRunner

import synthtext_ml as st
from synthtext_ml.cli.main import app

BASE = {"preset": "clean", "fonts": [LATIN, ARABIC], "languages": "en"}
OPTIONS = ["--preset", "clean", "--fonts", LATIN, "--fonts", ARABIC, "--languages", "en", "--workers", 1]


def crops(count=60, **settings):
    return InMemory("words", first(st.Words(st.Recipe(**BASE | {"seed": 9} | settings), workers=1), count))


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_settings_that_made_the_crops_are_recovered_and_the_options_reproduce_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    look = {"style": {"colours": {"pairs": [["yellow", "navy"]]}}, "camera": {"blur": {"sigma": (1, 2)}}}
    st.export(real := crops(words={"height": 48, "margin": 0.35}, text={"upper": 1}, **look), "real", "icdar-mlt")
    sigmas = [crop.effects["camera.blur"]["sigma"] for crop in real]
    result = json.loads(run("compare", "real", "-n", 60, "--json", *OPTIONS))
    settings = result["settings"]
    assert settings["words"]["height"] == 48 and settings["text"]["upper"] == 1 and "languages" not in settings
    assert settings["words"]["margin"] == pytest.approx([0.35, 0.35], abs=0.1)
    assert settings["camera"]["blur"]["sigma"] == pytest.approx(np.quantile(sigmas, (0.1, 0.9)), abs=0.4)
    pairs = [list(map(ImageColor.getrgb, pair)) for pair in settings["style"]["colours"]["pairs"]]
    assert np.abs(np.median(pairs, 0) - [(255, 255, 0), (0, 0, 128)]).max() < 60, "blur and JPEG mix them"
    assert result["suggestions"][0]["now"] == {"style.colours.pairs": "black"}
    assert result["traits"]["polarity"]["distance"] > 0.9 and result["traits"]["script"]["distance"] == 0

    page = Page(tmp_path / "compare.html")
    assert [len(sheet.findall(".//img")) for sheet in page.under("sheets", "section")] == [60, 60, 60]
    assert list(page.chart("Size")) == ["32 to 47", "48 to 63"]
    assert text_of(page.root.find(".//pre")) == result["options"]

    before = (tmp_path / "compare.html").read_bytes()
    again = json.loads(run("compare", "real", "-n", 60, "--json", *OPTIONS, *shlex.split(result["options"])))
    for name, trait in result["traits"].items():
        assert again["traits"][name]["distance"] == pytest.approx(trait["distance_after"])
        assert trait["distance_after"] < 0.25
    assert again["page"] == "compare-2.html" and (tmp_path / "compare.html").read_bytes() == before


def test_crops_of_the_same_recipe_get_no_suggestion():
    result = st.compare(crops(200), st.Recipe(**BASE), count=200)
    assert result["suggestions"] == [] and max(trait["distance"] for trait in result["traits"].values()) < 0.1


def test_scripts_and_lengths_are_taken_from_the_labels():
    settings = st.compare(crops(languages="ar", text={"length": (7, 9)}), st.Recipe(**BASE), count=60)["settings"]
    assert settings["languages"] == "ar" and settings["text"]["length"] == [7, 9]


def test_a_suggestion_overrides_the_variants_too():
    variants = {"tight": {"words": {"margin": 0}}, "usual": {}}
    result = st.compare(crops(30, words={"margin": 0.4}), st.Recipe(**BASE, variants=variants), count=30)
    assert {"words.margin": "by variant"} in [suggestion["now"] for suggestion in result["suggestions"]]
    assert result["traits"]["top_margin"]["distance_after"] < 0.1 < result["traits"]["top_margin"]["distance"]


def test_a_change_that_the_recipe_cannot_take_is_not_suggested():
    result = st.compare(crops(20, languages="ar"), st.Recipe(**BASE | {"fonts": LATIN}), count=20)
    assert result["traits"]["script"]["distance_after"] == 1 and "languages" not in result["settings"]


def test_a_plain_folder_is_compared_by_its_pixels(tmp_path):
    for crop in crops(20, words={"height": 64}):
        Image.fromarray(crop.image).save(tmp_path / f"{crop.index}.png")
    (tmp_path / "broken.jpg").write_bytes(b"no image")
    printed = run("compare", tmp_path, "-n", 30, "--out", tmp_path / "page.html", *OPTIONS)
    assert "20 real crops" in printed and "no labels" in printed and "skipped: 1" in printed
    assert "--set words.height=64" in printed and "aspect" in printed and "\nscript" not in printed
    with pytest.raises(st.InputError, match="exists already"):
        st.compare(tmp_path, out=tmp_path / "page.html")
    (tmp_path / "gt.txt").write_text("absent.png,Latin,word\n")
    with pytest.raises(st.InputError, match=r"absent\.png"):
        st.compare(tmp_path)


def test_words_are_cut_from_scenes():
    recipe = st.Recipe(**BASE, scenes={"text_height": (38, 42), "words": 5})
    scenes = InMemory("scenes", first(st.Scenes(recipe), 3))
    result = st.compare(scenes, st.Recipe(**BASE, words={"height": 48}), count=12)
    assert result["real"] == 12 and np.allclose(result["traits"]["size"]["real"], 48, atol=3)
