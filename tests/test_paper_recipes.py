"""The recipes of E2E-MLT's two data sets."""

from collections import Counter
from pathlib import Path

import pytest

import synthtext_ml as st
from synthtext_ml.core.dice import Dice

RECIPES = Path(__file__).parent.parent / "recipes"
SCRIPTS = {"Arab", "Beng", "Hans", "Jpan", "Kore", "Latn"}
DRAWS = 60_000


def assert_even(writers):
    shares = Counter(writer.language.script for writer in writers)
    assert {script: count / DRAWS for script, count in shares.items()} == pytest.approx(
        dict.fromkeys(SCRIPTS, 1 / 6), abs=0.01
    )


def test_the_crops_share_evenly_among_scripts_and_go_round_the_alphabet():
    words, dice = st.Words(st.Recipe.load(RECIPES / "e2e-mlt-words.toml")), Dice(0)
    assert words.recipe.preset == "realistic"
    turns = map(words.balance.turn, range(DRAWS))
    assert_even(turn[1] if turn else words.text.pick_writer(dice) for turn in turns)
    assert len(words.balance) > 7800
    assert words.balance.least_uses(3_800_000) >= 30


def test_the_scenes_share_evenly_among_scripts():
    recipe = st.Recipe.load(RECIPES / "e2e-mlt-scenes.toml", {"scenes": {"background": "white"}})
    scenes, dice = st.Scenes(recipe), Dice(0)
    assert recipe.preset == "realistic" and scenes.balance
    assert_even(scenes.text.pick_writer(dice) for _ in range(DRAWS))
    assert scenes[0].words
