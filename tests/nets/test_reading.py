"""From a few scenes to trained detectors and a reader, by the commands."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from helpers import ARABIC, FONTS, LATIN
from learning import run
from PIL import Image

import synthtext_ml as st
from synthtext_ml.evaluation.experiment import split_fonts
from synthtext_ml.nets.model import load_models
from synthtext_ml.text.fonts.index import index_fonts

QUICKLY = ["--no-augment", "--workers", 0, "--device", "cpu"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three scenes in ICDAR's format, and each small model trained until it knows them."""
    folder = tmp_path_factory.mktemp("reading")
    (folder / "en.txt").write_text("Exit\nOpen\nHotel\n")
    (folder / "ar.txt").write_text("مطعم\nسوق\n", "utf-8")
    scenes = {"size": 160, "words": (2, 3), "text_height": (22, 30), "lines": 1}
    recipe = st.Recipe(
        preset="clean", corpus=[folder / "en.txt", folder / "ar.txt"], fonts=[LATIN, ARABIC], scenes=scenes
    )
    st.export(st.generate(st.Scenes(recipe), folder / "data", 3, workers=1), folder / "icdar", "icdar-mlt")
    for kind in ("east", "pixellink"):
        run(
            "train",
            kind,
            folder / "data",
            "--out",
            folder / kind,
            "--steps",
            180,
            "--batch",
            2,
            "--crop",
            160,
            *QUICKLY,
        )
    for kind in ("recognizer", "script-id"):
        run("train", kind, folder / "icdar", "--out", folder / kind, "--steps", 120, "--batch", 8, "--workers", 0)
    return folder


def models(folder, *kinds):
    return [argument for kind in kinds for argument in ("--model", folder / kind)]


def figures(*arguments):
    return json.loads(run("evaluate", *arguments, "--json", "--include-trained"))


@pytest.mark.parametrize("detectors", [["east"], ["pixellink"], ["east", "pixellink"]])
def test_detectors_overfit_alone_and_combined(folder, detectors):
    report = figures("detection", folder / "icdar", *models(folder, *detectors))
    assert report["f_measure"] > 0.9
    assert list(report["by_script"]) == ["Arab", "Latn"]


@pytest.mark.parametrize("subject", ["joint", "end-to-end"])
def test_a_submission_scores_as_the_models_that_wrote_it(folder, subject, tmp_path):
    system = models(folder, "east", "script-id", "recognizer")
    report = figures(subject, folder / "icdar", *system, "--submission", tmp_path / "ours.zip")
    assert report["f_measure"] > 0.7
    assert figures(subject, folder / "data", "--predictions", tmp_path / "ours.zip") == report


def test_images_with_no_ground_truth_get_a_submission(folder, tmp_path):
    shutil.copy(folder / "icdar/img_1.jpg", tmp_path / "ts_img_00042.jpg")
    run("evaluate", "detection", tmp_path, *models(folder, "east"), "--unlabelled", "--submission", tmp_path / "a.zip")
    assert zipfile.Path(tmp_path / "a.zip", "res_img_00042.txt").read_text().count("\n") >= 2


def test_tables_and_the_worst_crops(folder, tmp_path):
    arguments = ["--scripts", "Latn", "--draw", tmp_path / "worst", "--worst", 1, "--include-trained"]
    lines = run("evaluate", "recognition", folder / "icdar", *models(folder, "recognizer"), *arguments).splitlines()
    assert [line.split()[:2] for line in lines[2:4]] == [["Arab", "0.000"], ["Latn", "1.000"]]
    assert len(list((tmp_path / "worst").iterdir())) == 1


def test_read_prints_json_and_draws(folder, tmp_path):
    photo = folder / "icdar/img_1.jpg"
    printed = run(
        "read", photo, *models(folder, "east", "script-id", "recognizer"), "--json", "--draw", tmp_path / "drawn"
    )
    (reading,) = json.loads(printed)["photos"]
    truth = st.Dataset(folder / "data")[0]
    assert sorted((w["text"], w["script"]) for w in reading["words"]) == sorted((w.text, w.script) for w in truth.words)
    blue = (np.array(Image.open(tmp_path / "drawn/img_1.png")) == (0, 90, 255)).all(2)
    assert blue.mean() > 0.02


def test_the_reader_rejects_a_detection_that_it_cannot_read(folder):
    scene = st.Dataset(folder / "data")[0]
    reader = st.Reader([folder / "east", folder / "recognizer"], thresholds={"score": 0.5})
    boxes = reader.detect(scene.image)
    assert len(reader(Image.fromarray(scene.image))) == len(boxes) > 0
    reader._detect = lambda image: boxes
    assert reader(np.full_like(scene.image, 255)) == []


def test_missing_models_and_bad_settings_are_named(folder):
    with pytest.raises(st.InputError, match=r"synthtext-ml train \w+ DATA --out RUN"):
        st.Reader(load_models(folder / "east"))(folder / "icdar/img_1.jpg")
    with pytest.raises(st.InputError, match="no text model at"):
        st.Reader(folder)
    with pytest.raises(st.InputError, match="no threshold link"):
        st.Reader(folder / "east", thresholds={"link": 0.5})
    with pytest.raises(st.InputError, match="only detectors can be combined"):
        st.Reader([folder / "recognizer"] * 2)


def test_the_experiment_holds_out_whole_font_families():
    seen, unseen = ({face.family for face in index_fonts(paths).faces} for paths in split_fonts(st.Recipe(), ["Arab"]))
    assert not seen & unseen
    assert len(seen) > 2 * len(unseen) > 0


def test_the_experiment_gives_each_detector_the_same_budget(folder, tmp_path):
    fonts = [argument for path in (ARABIC, FONTS / "tajawal", LATIN) for argument in ("--fonts", path)]
    recipe = ["--preset", "clean", "--languages", "ar,en", "--set", "scenes.size=160", *fonts]
    budget = ["--steps", 2, "--batch", 1, "--crop", 64, "-n", 2, "--workers", 0]
    command = ["experiment", "ar", f"en={folder / 'icdar'}", "--out", tmp_path, *recipe, *budget, "--json"]
    with pytest.raises(st.InputError, match="'en' are on pictures that training uses"):
        run(*command, "--init", folder / "east")
    report = json.loads(run(*command, "--init", "bundled"))
    assert report["ar"]["scenes"] == 2
    assert list(report["en"]["by_model"]) == ["multilingual", "specific", "combined"]
    runs = {path.parent.name: json.loads(path.read_text()) for path in tmp_path.glob("*/run.json")}
    assert all(run["init"] for run in runs.values())
    assert {name: (run["steps"], list(run["data"]["1"]["recipe"]["languages"])) for name, run in runs.items()} == {
        "multilingual": (2, ["ar", "en"]),
        "ar": (2, ["ar"]),
        "en": (2, ["en"]),
    }
