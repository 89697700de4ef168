"""Grouping found words into lines."""

import numpy as np
import pytest

import synthtext_ml as st
from synthtext_ml.core.geometry import box_quads, project, similarity
from synthtext_ml.core.prediction import PredictedWord
from synthtext_ml.nets.detection.line_grouping import group_lines


def word(text, left, top, width=60, height=20, degrees=0):
    quad = box_quads(np.array([[left, top, left + width, top + height]], np.float32))[0]
    return PredictedWord(project(quad, similarity(1, degrees)), 0.9, "", text)


def texts(*words):
    return [line.text for line in group_lines(words[::-1])]


@pytest.mark.parametrize("degrees", [0, 12, -30])
def test_words_in_a_row_make_one_line_at_any_slope(degrees):
    places = {"open": (0, 0), "all": (70, 1), "day": (140, 0), "Main": (0, 26), "Street": (70, 26)}
    assert texts(*(word(text, *place, degrees=degrees) for text, place in places.items())) == [
        "open all day",
        "Main Street",
    ]


def test_a_line_covers_its_words_and_is_right_only_if_they_all_are():
    (line,) = group_lines([word("a", 0, 0), word("b", 70, 0)])
    assert line.quad == pytest.approx(np.array([(0, 0), (130, 0), (130, 20), (0, 20)]), abs=1e-3)
    assert line.confidence == pytest.approx(0.81)


def test_distant_words_and_those_of_another_size_stay_apart():
    assert texts(word("far", 0, 0), word("away", 200, 0)) == ["far", "away"]
    assert texts(word("BIG", 0, 0, 100, 50), word("small", 105, 15)) == ["BIG", "small"]


def test_each_script_keeps_its_direction_and_its_spaces():
    assert texts(word("مطعم", 140, 0), word("45", 70, 0), word("السلام", 0, 0)) == ["مطعم 45 السلام"]
    assert texts(word("欢迎", 0, 0), word("光临", 65, 0)) == ["欢迎光临"]
    assert texts(word("주차", 0, 0), word("금지", 65, 0)) == ["주차 금지"]
    assert texts(word("東京", 50, 0, 20, 45), word("駅前", 50, 50, 20, 45), word("出口", 0, 0, 20, 45)) == [
        "東京駅前",
        "出口",
    ]


def test_most_lines_of_generated_scenes_are_recovered_from_their_words():
    recipe = st.Recipe(preset="clean", languages="en,ar", scenes={"size": 480})
    right = total = 0
    for scene in st.Scenes(recipe).__getitems__(range(6)):
        found = {line.text for line in group_lines([PredictedWord(w.quad, 1, w.script, w.text) for w in scene.words])}
        wanted = [line.text for line in scene.lines if " " in line.text and not line.ignore]
        right, total = right + sum(text in found for text in wanted), total + len(wanted)
    assert right > 0.75 * total > 5
