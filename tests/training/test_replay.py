"""Fine-tuning replays a model's old languages, and reports each apart."""

import numpy as np
import pytest
import torch

import synthtext_ml as st
from synthtext_ml.core.paths import bundled
from synthtext_ml.nets.model import Model, Spec
from synthtext_ml.text.unicode.scripts import script_of
from synthtext_ml.training.api import make_task
from synthtext_ml.training.data.replay import known_languages
from synthtext_ml.training.starting_point import derived_model


def tuning(tag, kind="recognizer", **lesson):
    lesson = st.Lesson(kind, **{"init": "bundled", "languages": [tag], "batch": 16, "validation_count": 0} | lesson)
    return make_task(lesson, [st.Words(st.Recipe(languages=tag))])


def share_of_labels_in(script, task):
    labels, found = task.model.spec.labels, []
    for batch in task.batcher.batch_group(0):
        classes = batch.arrays["classes"][batch.arrays["targets"]]
        for label in np.split(classes, np.cumsum(batch.arrays["lengths"])[:-1]):
            found.append(any(script_of(labels[number - 1]) == script for number in label))
    return np.mean(found)


def test_the_old_languages_are_replayed_unless_that_is_turned_off():
    task = tuning("te")
    assert 0.4 < share_of_labels_in("Telu", task) < 0.65 and share_of_labels_in("Hang", task) > 0.02
    assert share_of_labels_in("Hang", tuning("te", replay=0)) == 0


def test_a_language_of_the_new_data_is_not_replayed_too():
    replayed = tuning("hi", "script-id").data.mix.parts[-1].samples.recipe.languages
    assert set(replayed) == {"ar", "bn", "de", "en", "fr", "it", "ja", "ko", "zh"}


def test_the_languages_of_every_variant_count_as_new_data():
    words = st.Words(st.Recipe(variants={"a": {"languages": "el"}, "b": {"languages": "hi"}, "c": {"languages": "ko"}}))
    task = make_task(st.Lesson("recognizer", init="bundled", alphabet="a", validation_count=0), [words])
    assert "el" in task.model.spec.languages
    assert not {"hi", "ko"} & set(task.data.mix.parts[-1].samples.recipe.languages)


def test_each_language_is_reported_and_the_model_remembers_them(tmp_path):
    lesson = st.Lesson("recognizer", init="bundled", batch=4, validation_count=100)
    history = st.train(lesson, [st.Words(st.Recipe(languages="te"))], tmp_path, st.Options(steps=1, workers=0))
    scores = history.points[-1].validation
    assert scores["accuracy"] == scores["accuracy/te"] < 0.4 < scores["accuracy/en"]
    assert history.before["accuracy/en"] == pytest.approx(scores["accuracy/en"], abs=0.3)
    assert "accuracy/te" not in history.before
    assert "accuracy/others" in scores and len(scores) < 16
    assert "te" in tuning("el", init=tmp_path).data.mix.parts[-1].samples.recipe.languages


def test_a_model_that_lists_no_languages_is_known_by_its_alphabet():
    def known(labels):
        return known_languages(Spec(kind="recognizer", size="small", labels=tuple(labels)))

    assert known("abcdefghijklmnopqrstuvwxyz") == ("en",) and known("0123456789.") == ()
    assert len(known(Model.load(bundled("models") / "recognizer.safetensors").spec.labels)) == 10


def test_a_new_accented_letter_starts_as_the_letter_under_its_accent():
    parent = Model.untrained(Spec(kind="recognizer", size="small", labels=("e", "ê")))
    model = derived_model(Spec(kind="recognizer", size="small", labels=("ế",)), parent)
    new, base = (model.net.classes.weight[1 + model.spec.labels.index(letter)] for letter in "ếê")
    assert torch.equal(new, base)


def test_a_replay_share_of_one_is_refused():
    with pytest.raises(st.InputError, match="replay share"):
        st.Lesson("recognizer", replay=1)
