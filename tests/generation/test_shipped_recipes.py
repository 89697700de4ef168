"""Recipes by name, their variants, and the three for narrow domains."""

import pickle
import re
from collections import Counter

import numpy as np
import pytest
from helpers import LATIN, first, ink_points, inside
from typer.testing import CliRunner

import synthtext_ml as st
from synthtext_ml.cli.main import app

TWO = {
    "preset": "clean",
    "fonts": LATIN,
    "variants": {
        "words": {"text": {"regex": "[A-C]{3}"}, "camera": {"noise": 1}},
        "digits": {"weight": 3, "text": {"regex": "[1-3]{4}"}},
        "never": {"weight": 0, "text": {"regex": "x"}},
    },
}


def variant_of(sample):
    (name,) = (key.removeprefix("variants.") for key in sample.effects if key.startswith("variants."))
    return name


def test_each_sample_is_that_of_one_variant_chosen_by_weight():
    source = st.Words(st.Recipe(**TWO))
    crops = first(source, 600)
    counts = Counter(map(variant_of, crops))
    assert counts.keys() == {"words", "digits"} and 0.69 < counts["digits"] / 600 < 0.81
    alone = st.Words(st.Recipe(preset="clean", fonts=LATIN, **TWO["variants"]["words"]))
    for crop in crops[:40]:
        assert np.array_equal(crop.image, source[crop.index].image)
        assert np.array_equal(crop.image, alone[crop.index].image) == (variant_of(crop) == "words")
    assert set("ABC123") <= set(source.alphabet) and "x" not in source.alphabet
    assert len(st.check(source.recipe).languages) == 2


@pytest.mark.parametrize(("kind", "more"), [(st.Scenes, {"scenes": {"size": 200}}), (st.Lines, {})])
def test_scenes_and_lines_have_variants_too(kind, more):
    samples = first(kind(st.Recipe(**TWO, **more)), 12)
    assert {(variant_of(sample), sample.text[0].isdigit()) for sample in samples} == {
        ("words", False),
        ("digits", True),
    }


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"variants": {"a": {"seed": 1}}}, "variant a cannot set seed"),
        ({"variants": {"a": {"words": {"height": 64}}}}, "variant a cannot set words.height"),
        ({"variants": {"a": {"camera": {"blurr": 1}}}}, "variant a: Unknown setting camera.blurr"),
        ({"variants": {"a": {"weight": -1}}}, "weight of the variant a"),
        ({"variants": {"a": {"weight": 0}}}, "above 0"),
        ({"variants": {"a": {}}, "text": {"balance": 0.1}}, "text.balance"),
        ({"words": {"small_print": {"above": "(kW"}}}, r"small_print\.above .* a \( with no \)"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_cause(settings, cause):
    with pytest.raises(st.InputError, match=cause):
        st.Recipe(**settings)


@pytest.mark.parametrize("name", ["meters", "plates", "price-tags"])
def test_a_domain_recipe_shows_every_variant_with_whole_labeled_text(name):
    source = st.Words(st.Recipe.load(name, {"output": {"masks": True}}))
    crops, recipes = first(source, 120), source.recipe.variant_recipes()
    assert set(map(variant_of, crops)) == recipes.keys()
    for crop in crops:
        assert any(re.fullmatch(pattern, crop.text) for pattern in recipes[variant_of(crop)].text.regex)
        quad = crop.words[0].quad
        assert inside(quad, ink_points(crop.mask), 1).all()
        assert (quad >= 0).all() and (quad <= crop.image.shape[1::-1]).all()
    in_a_worker = pickle.loads(pickle.dumps(source))
    assert all(np.array_equal(in_a_worker[crop.index].image, crop.image) for crop in crops[::10])


def test_a_run_with_variants_resumes_unless_one_has_changed(tmp_path):
    source = st.Words(st.Recipe.load("meters"))
    st.generate(source, tmp_path, 10, workers=1)
    data = st.generate(st.Words(st.Recipe.load("meters")), tmp_path, 20, workers=1)
    assert [(crop.text, crop.effects) for crop in data] == [(crop.text, crop.effects) for crop in first(source, 20)]
    with pytest.raises(st.InputError, match=r"variants\.led\.weight"):
        st.generate(st.Words(st.Recipe.load("meters", {"variants": {"led": {"weight": 9}}})), tmp_path, 20)


def test_overrides_reach_the_variants():
    changes = {"text": {"regex": "7{3}"}, "font_families": {"Anton": 1}, "words": {"height": 40}}
    crops = first(st.Words(st.Recipe.load("plates", changes | {"languages": "en"})), 30)
    assert {(crop.text, crop.words[0].font, len(crop.image)) for crop in crops} == {("777", "Anton Regular", 40)}
    own = st.Recipe.load("meters", {"fonts": LATIN})
    assert not any(recipe.font_families for recipe in own.variant_recipes().values())
    with pytest.raises(st.InputError, match=r"no variant drum\b"):
        st.Recipe.load("meters", {"variants": {"drum": {"weight": 0}}})


def test_a_given_string_goes_to_a_variant_that_can_draw_it():
    source = st.Words(st.Recipe.load("meters"))
    assert {variant_of(source.render("Mix", index)) for index in range(12)} <= {"dot-matrix", "drums"}


def test_a_printed_recipe_is_the_shipped_one_and_a_file_of_its_name_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [line.split()[0] for line in CliRunner().invoke(app, ["recipes"]).stdout.splitlines()]
    assert names == ["e2e-mlt-scenes", "e2e-mlt-words", "meters", "plates", "price-tags"]
    (tmp_path / "copy.toml").write_text(CliRunner().invoke(app, ["recipes", "plates"]).stdout, "utf-8")
    (tmp_path / "plates").mkdir()
    (tmp_path / "meters").write_text("seed = 5")
    assert st.Recipe.load("copy.toml") == st.Recipe.load("plates")
    assert st.Recipe.load("meters") == st.Recipe(seed=5)
    with pytest.raises(st.InputError, match=r"shipped ones are: .*price-tags"):
        st.Recipe.load("prices")
