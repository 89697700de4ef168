"""Validation shares no picture and no index with training, and a run resumes only on the same data."""

import json
import pickle
import shutil
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from helpers import LATIN, ROOT
from learning import options, run
from picture_sets import BUNDLED, QUICK, crop_number, icdar_crops, icdar_scenes, picture

import synthtext_ml as st
from synthtext_ml.core.paths import file_sha256
from synthtext_ml.training.api import make_task
from synthtext_ml.training.data.inventory import Inventory
from synthtext_ml.training.data.mix import Part

WORDS = {"languages": "en", "fonts": [LATIN], "words": {"background": "plain"}}


class Numbers:
    kind = "words"

    def __init__(self, count):
        self.count = count

    def __len__(self):
        return self.count


def sides(kind, data, validation=(), draws=100, count=10, init=None):
    """The samples that training draws from all the sources, as a loader's worker sees them, and those validated on."""
    task = make_task(
        st.Lesson(kind, alphabet="a" * (kind == "recognizer"), validation_count=count, init=init), data, validation
    )
    mix = task.data.mix
    mix = type(mix)(mix.parts, mix.seed, pickle.loads(pickle.dumps(mix.excluded)))
    streams = (mix.stream(part, 0, draws, np.random.default_rng(0)) for part in mix.parts)
    trained = [sample for stream in streams for sample in islice(stream, draws)]
    return trained, [samples[index] for samples, indices in task.data.validation for index in indices]


def disjoint(key, trained, validated):
    return bool(validated) and not set(map(key, trained)) & set(map(key, validated))


def photo(sample):
    return sample.photo[:64]


def text(sample):
    return sample.text


@pytest.fixture(scope="module")
def scenes():
    return st.Scenes(st.Recipe(**QUICK))


@pytest.fixture(scope="module")
def stored(scenes, tmp_path_factory):
    return st.generate(scenes, tmp_path_factory.mktemp("scenes"), 60, workers=1)


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    return st.generate(st.Words(st.Recipe(**WORDS)), tmp_path_factory.mktemp("words"), 600, workers=1)


def test_validation_scenes_are_on_photos_that_no_source_trains_on(scenes, stored):
    for data, given in (([scenes], []), ([stored], []), ([stored, scenes], []), ([stored], [scenes])):
        trained, validated = sides("east", data, given, draws=60)
        assert disjoint(photo, trained, validated)
        assert len(set(map(photo, trained))) > 0.5 * len(set(map(photo, stored)))


def test_scenes_with_variants_hold_out_the_pictures_that_plain_ones_do(scenes):
    variants = {"a": {"scenes": {"negatives": 0, "close_ups": 0}}, "b": {}}
    own, plain = Inventory.of(st.Scenes(st.Recipe(**QUICK, variants=variants))), Inventory.of(scenes)
    assert own.held_out == plain.held_out != set() and own.pictures == plain.pictures


def test_given_scenes_on_the_same_photos_do_not_take_them_from_training(stored, tmp_path):
    other = st.generate(st.Scenes(st.Recipe(**QUICK, seed=1)), tmp_path, 40, workers=1)
    trained, validated = sides("east", [stored], [other], count=40)
    assert disjoint(photo, trained, validated)
    assert len(set(map(photo, trained))) > 0.7 * len(set(map(photo, stored)))


@pytest.mark.parametrize(
    ("kind", "format"),
    [
        *(("east", format) for format in ("icdar-2015", "synthtext-mat", "synthtext-h5")),
        *(("recognizer", format) for format in ("icdar-mlt", "lmdb")),
    ],
)
def test_an_export_is_validated_on_photos_that_it_is_not_trained_on(kind, format, stored, tmp_path):
    st.export(stored, tmp_path, format, crops=kind == "recognizer")
    exported = st.open_data(tmp_path)
    assert {(exported[n].photo, word.text) for n in range(len(exported)) for word in exported[n].words} <= {
        (scene.photo, text) for scene in stored for word in scene.words for text in (word.text, "###")
    }
    trained, validated = sides(kind, [exported], draws=60)
    assert disjoint(photo, trained, validated)
    assert len(set(map(photo, trained))) > 0.5 * len(set(map(photo, stored)))


def test_crops_that_were_cut_from_one_real_scene_are_on_one_side(tmp_path):
    icdar_scenes(tmp_path / "real", range(40))
    for number in range(40):
        with (tmp_path / f"real/gt_img_{number}.txt").open("a") as truth:
            truth.write(f"70,60,150,60,150,100,70,100,n{number}\n")
    st.export(tmp_path / "real", tmp_path / "crops", "lmdb")
    assert disjoint(text, *sides("recognizer", [st.open_data(tmp_path / "crops")], draws=80))


def test_one_photo_is_trained_on_and_never_validated_on(caplog):
    alone = st.Scenes(st.Recipe(**QUICK, backgrounds=BUNDLED[0]))
    trained, validated = sides("east", [alone], draws=2)
    assert trained and not validated and "no validation" in caplog.text
    with pytest.raises(st.InputError, match="Validation source 1 has only pictures"):
        sides("east", [alone], [alone], count=1)


def test_white_scenes_and_generated_crops_are_validated_on_other_indices():
    white = st.Scenes(st.Recipe(**QUICK, preset="clean"))
    generator = st.Words(st.Recipe(**WORDS))
    for kind, source in (("east", white), ("recognizer", generator)):
        for given in ([], [source]):
            assert disjoint(lambda sample: sample.index, *sides(kind, [source], given, draws=20))


def test_sources_with_one_recipe_and_seed_hold_out_the_same_samples(words, tmp_path):
    fewer = st.generate(st.Words(st.Recipe(**WORDS)), tmp_path / "fewer", 100, workers=1)
    st.export(fewer, tmp_path / "lmdb", "lmdb")
    exported = st.open_data(tmp_path / "lmdb")
    for data, given in (([words, fewer, exported], []), ([words], [fewer]), ([words], [exported])):
        trained, validated = sides("recognizer", data, given, draws=600, count=30)
        assert disjoint(lambda sample: sample.index, trained, validated)
        assert len({sample.index for sample in trained}) == 600 - len(validated)


def test_each_line_once_holds_out_lines_and_photos(corpus):
    listed = {"corpus": corpus(*(f"no{number}" for number in range(500))), "text": {"each_once": True}}
    crops = st.Words(st.Recipe(**WORDS, **listed))
    assert disjoint(text, *sides("recognizer", [crops], draws=500))
    assert disjoint(photo, *sides("east", [st.Scenes(st.Recipe(**QUICK, **listed))], draws=60, count=3))


def test_real_scenes_and_their_copies_are_on_one_side(tmp_path):
    real = icdar_scenes(tmp_path / "real", range(40), copies=range(40))
    assert disjoint(text, *sides("east", [real]))
    trained, validated = sides("east", [real], [icdar_scenes(tmp_path / "val", [90], copies=range(5))])
    assert disjoint(text, trained, validated)
    assert (len(set(map(text, trained))), len(validated)) == (35, 6)


def test_a_background_that_is_also_a_real_validation_scene_is_not_trained_on(stored, tmp_path):
    path = next(path for path in BUNDLED if file_sha256(path) == photo(stored[0]))
    shutil.copy(path, tmp_path / "img_1.jpg")
    (tmp_path / "gt_img_1.txt").write_text("10,10,60,10,60,40,10,40,word\n")
    trained, validated = sides("east", [stored], [st.open_data(tmp_path)], draws=60)
    assert len(validated) == 1 and photo(stored[0]) not in map(photo, trained)


def test_real_crops_and_their_copies_are_on_one_side(tmp_path):
    real = icdar_crops(tmp_path / "real", range(260), copies=range(260))
    assert disjoint(lambda crop: crop_number(crop, 260), *sides("recognizer", [real], draws=520))
    small = icdar_crops(tmp_path / "small", range(5))
    with pytest.raises(st.InputError, match="also in the validation data"):
        sides("recognizer", [small], [small])


def test_a_fine_tuned_model_is_not_validated_on_what_its_parent_saw(tmp_path):
    lesson = st.Lesson("east", batch=1, crop=64, validation_count=0)
    st.train(lesson, [icdar_scenes(tmp_path / "first", range(40))], tmp_path / "run", options(1))
    _, validated = sides("east", [icdar_scenes(tmp_path / "more", range(120))], init=tmp_path / "run", draws=1)
    assert validated and min(int(sample.text[1:]) for sample in validated) >= 40


def test_data_sets_of_release_0_2_0_are_trained_on():
    for kind, folder in (("east", "scenes"), ("recognizer", "words")):
        data = st.Dataset(ROOT / "tests/released/0.2.0" / folder)
        assert set(map(text, sides(kind, [data], draws=2 * len(data))[0])) == set(map(text, data))


def test_generated_samples_are_asked_for_in_long_runs(monkeypatch):
    lengths, make_many = [], st.Words.make_many

    def watched(source, indices, rejections):
        lengths.append(len(indices))
        return make_many(source, indices, rejections)

    monkeypatch.setattr(st.Words, "make_many", watched)
    task = make_task(st.Lesson("script-id", batch=20, validation_count=0), [st.Words(st.Recipe(**WORDS))])
    lengths.clear()
    assert task.batcher.batch_group(0)[0].counts["samples read"] <= sum(lengths) and min(lengths) >= 256


def test_an_epoch_visits_each_sample_once():
    part = Part(Numbers(1000))
    first, second = ([index for number in range(63) for index in part.run(63 * epoch + number, 0)] for epoch in (0, 1))
    assert first != second
    assert Counter(first) == Counter(second) == Counter(range(1000))


def test_a_huge_data_set_is_shuffled_without_being_listed():
    part = Part(Numbers(10**15))
    assert np.ptp([part.run(number, 0)[0] for number in range(5)]) > 10**14


@pytest.mark.parametrize("format", ["icdar-mlt", "lmdb"])
def test_one_changed_label_or_image_is_refused_and_moved_data_is_not(format, tmp_path):
    def resume(name, change=lambda: None):
        icdar_crops(tmp_path / "source", range(30))
        change()
        st.export(tmp_path / "source", tmp_path / name, format)
        return st.train(st.Lesson("recognizer", batch=1), [st.open_data(tmp_path / name)], tmp_path / "run", options(1))

    labels = tmp_path / "source/gt.txt"
    assert resume("first") == resume("moved")
    with pytest.raises(st.InputError, match=r"data\.1\.content"):
        resume("label", lambda: labels.write_text(labels.read_text().replace("13.png,Latin,w3", "13.png,Latin,w4")))
    with pytest.raises(st.InputError, match=r"data\.1\.content"):
        resume("image", lambda: picture(99, (48, 24)).save(tmp_path / "source/13.png"))


def test_a_box_that_is_changed_in_place_is_refused(tmp_path):
    lesson = st.Lesson("east", batch=1, crop=64)
    st.train(lesson, [icdar_scenes(tmp_path / "data", range(9))], tmp_path / "run", options(1))
    (tmp_path / "data/gt_img_7.txt").write_text("11,10,60,10,60,40,10,40,n7\n")
    with pytest.raises(st.InputError, match=r"data\.1\.content"):
        st.train(lesson, [st.open_data(tmp_path / "data")], tmp_path / "run", options(1))


def test_options_override_a_recipe_file_as_they_do_for_words(tmp_path):
    recipe = tmp_path / "signs.toml"
    recipe.write_text(f"seed = 5\nlanguages = ['en']\nfonts = ['{LATIN}']\n[words]\nheight = 48\nmargin = 0.2\n")
    given = ["--seed", 0, "--preset", "clean", "--height", 32]
    run("words", tmp_path / "data", "-n", 1, "--recipe", recipe, *given, "--workers", 1)
    budget = ["--steps", 1, "--batch", 1, "--val-count", 0, "--workers", 0, "--alphabet", "aeiounts"]
    run("train", "recognizer", recipe, "--out", tmp_path / "run", *given, *budget)
    used = json.loads((tmp_path / "run/run.json").read_text())["data"]["1"]["recipe"]
    assert used == st.Dataset(tmp_path / "data").manifest.recipe
    assert (used["seed"], used["words"]["height"], used["words"]["margin"]) == (0, 32, [0.2, 0.2])
