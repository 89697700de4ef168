"""Decoding a recognizer's frames."""

import numpy as np
import pytest

from synthtext_ml.nets.recognition.ctc_paths import PathDecoder, character_confidence
from synthtext_ml.text.unicode.syllables import is_malformed


def decoded(characters, probabilities):
    decoder = PathDecoder(["", *characters])
    return decoder.text(decoder.best_path(np.log(np.array(probabilities) + 1e-9)))


def test_repeats_merge_unless_a_blank_parts_them_and_each_character_counts_by_its_best_frame():
    path, log_probs = np.array([0, 1, 1, 2, 0, 2, 2]), np.zeros((7, 3))
    log_probs[range(7), path] = np.log([1, 0.2, 0.5, 0.5, 0.1, 0.5, 0.4])
    assert PathDecoder(["", "a", "l"]).text(path) == "all"
    assert character_confidence(log_probs, path) == pytest.approx(0.5)


def test_a_second_vowel_sign_gives_way_to_the_next_likeliest_class():
    frames = [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0.1, 0, 0, 0.5, 0.4]]
    assert decoded("কাীর", frames) == "কার"
    frames[2] = [0.4, 0, 0, 0.5, 0.1]
    assert decoded("কাীর", frames) == "কা"


@pytest.mark.parametrize(("seen", "text"), [("কাীর খাীল", "কার খাল"), ("নকাীরখাীল", "নকারখাল")])
def test_two_malformed_syllables_cost_no_other_character(seen, text):
    characters = sorted(set(seen))
    frames = np.zeros((len(seen), 1 + len(characters)))
    for row, character in zip(frames, seen, strict=True):
        row[0] = {"া": 0.001, "ী": 0.01}.get(character, 0.2)
        row[1 + characters.index(character)] = 1 - row[0]
    assert decoded(characters, frames) == text


def test_no_frames_give_a_malformed_syllable():
    characters, rng = "কখাীে্ং ुाक", np.random.default_rng(0)
    frames = rng.dirichlet(np.full(1 + len(characters), 0.1), (100, 8))
    greedy = ["".join(["", *characters][number] for number in each.argmax(1)) for each in frames]
    assert sum(map(is_malformed, greedy)) > 50
    assert not any(is_malformed(decoded(characters, each)) for each in frames)


def test_scripts_are_mixed_only_on_strong_evidence():
    assert decoded("aoо", [[0, 1, 0, 0], [0, 0, 0.3, 0.7]]) == "ao"
    assert decoded("aoж", [[0, 1, 0, 0], [0, 0, 0, 1]]) == "aж"
