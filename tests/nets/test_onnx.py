"""Exported models give the same results in onnxruntime."""

import json
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
import torch
from helpers import ROOT

import synthtext_ml as st
from synthtext_ml.nets.kinds import DETECTORS
from synthtext_ml.nets.model import Model, Spec


@pytest.mark.parametrize(
    ("kind", "size"), [("pixellink", "small"), ("script-id", "small"), ("recognizer", "small"), ("recognizer", "large")]
)
@torch.no_grad()
def test_outputs_agree_at_a_size_that_was_not_traced(kind, size, tmp_path):
    torch.manual_seed(0)
    model = Model.untrained(Spec(kind=kind, size=size, labels=("a", "é", "字")))
    for parameter in model.net.parameters():
        parameter.add_(0.03 * torch.randn_like(parameter))
    model.save(tmp_path)
    (path,) = st.export_onnx(tmp_path, tmp_path / "out.onnx")
    session, about = onnxruntime.InferenceSession(path), json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert about == json.loads(session.get_modelmeta().custom_metadata_map["synthtext-ml"])
    assert about["labels"] == ["a", "é", "字"]
    is_photo = kind in DETECTORS
    inputs = (
        torch.randint(255, (3, 96, 160, 3)).byte() if is_photo else torch.randn(3, 1, about["input"]["height"], 136)
    )
    wanted = Model.load(tmp_path / f"{kind}.safetensors").net(inputs).numpy()
    assert np.abs(session.run(None, {"input": inputs.numpy()})[0] - wanted).max() < 2e-3 * np.abs(wanted).max()
    with pytest.raises(st.InputError, match="exists already"):
        st.export_onnx(tmp_path, path)


def test_the_example_reads_the_same_words_with_no_torch(cli, tmp_path):
    assert len(cli("onnx", "bundled", "exported").stdout.splitlines()) == 3
    scenes = {"size": 320, "words": 4, "text_height": (24, 34), "lines": 1}
    recipe = st.Recipe(preset="clean", text_source=["Station", "Market", "OPEN", "Garden"], scenes=scenes)
    scene = st.Scenes(recipe)[0]
    st.Sample(0, scene.image, []).draw().save(tmp_path / "photo.png")
    without_torch = "import runpy, sys; sys.modules['torch'] = None; runpy.run_path(sys.argv.pop(1), None, '__main__')"
    command = [sys.executable, "-c", without_torch, ROOT / "examples/read_with_onnx.py", "exported", "photo.png"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout
    found = sorted(line.split(" ", 1)[1] for line in printed.splitlines())
    assert found == sorted(word.text for word in st.Reader()(scene.image)) == sorted(word.text for word in scene.words)


def test_several_models_are_not_written_to_one_file(tmp_path):
    with pytest.raises(st.InputError, match="a file each"):
        st.export_onnx("bundled", tmp_path / "all.onnx")
