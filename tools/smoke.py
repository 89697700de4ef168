"""Use every dependency once, through the installed commands and with empty caches. tools/try_floors.py runs this."""

import json
import os
import shlex
import tempfile
import zipfile
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
from PIL import Image

import synthtext_ml as st
from synthtext_ml.cli.main import app
from synthtext_ml.core.paths import bundled
from synthtext_ml.formats.names import BUILTIN_NAMES

CASES = Path(__file__).absolute().parent.parent / "tests/cases"


def run(command: str) -> str:
    """Run a command in this process, and return what it printed.

    Args:
        command: The arguments of `synthtext-ml`.
    """
    with redirect_stdout(printed := StringIO()):
        status = app(shlex.split(command), standalone_mode=False)
    assert not status, f"{command} ended with status {status}"
    return printed.getvalue()


def generate() -> None:
    """Make crops in every bundled language and from users' files, and scenes on two photos."""
    assert "--count" in run("words --help")
    run("words words -n 200 --workers 1")
    assert len(json.loads(run("inspect words --verify --json"))["languages"]) >= 8
    Path("fonts").mkdir()
    # A copy of a bundled font is validated from scratch.
    Path("fonts/own.woff2").write_bytes((bundled("fonts") / "hind/Hind-Regular.woff2").read_bytes())
    Path("list.txt").write_text("Café\r\nStraße\r\nहिन्दी\r\n", encoding="utf-16")
    run("words own -n 20 --workers 1 --preset clean --fonts fonts --corpus list.txt")
    assert {crop.text for crop in st.Dataset("own")} == {"Café", "Straße", "हिन्दी"}
    assert st.Words(st.Recipe(fonts="fonts", corpus=CASES / "corpora/list.xlsx"), workers=1)[0].text
    Path("photos").mkdir()
    Image.open(bundled("backgrounds") / "blender_interior_220.jpg").save("photos/room.png")
    Path("photos/phone.heic").write_bytes((CASES / "photos/IMG_1.HEIC").read_bytes())
    assert st.Scenes(st.Recipe(backgrounds="photos"), workers=1).notes == []
    run("scenes scenes -n 3 --workers 1 --backgrounds photos --languages en,ar,ja")


def export() -> None:
    """Write every format, and read back those that can be read."""
    scenes = st.Dataset("scenes")
    characters = sorted("".join(word.text for scene in scenes for word in scene.words if not word.ignore).split())
    for format in BUILTIN_NAMES:
        run(f"export scenes {format} --format {format}")
    for format in "icdar-mlt", "synthtext-mat", "synthtext-h5", "lmdb":
        read = "".join(word.text for sample in st.open_data(format) for word in sample.words if not word.ignore)
        assert sorted(read.replace(" ", "")) == sorted("".join(characters)), format


def learn() -> None:
    """Train for two steps, and score the bundled models and a file of results."""
    run("train recognizer words --out recognizer --steps 2 --batch 8 --workers 0 --val own")
    assert json.loads(run("evaluate recognition own --json"))["accuracy"] > 0.2
    run("evaluate end-to-end icdar-mlt --count 1 --submission results.zip --draw worst")
    run("evaluate recognition own --report errors.html --table rows.csv")
    assert json.loads(run("compare own -n 20 --json --workers 1"))["traits"]
    assert zipfile.ZipFile("results.zip").namelist()


def use_extras() -> None:
    """Generate on a Dask cluster of this machine, and take depth from a tiny `transformers` model."""
    from distributed import LocalCluster
    from transformers import DepthAnythingConfig, DepthAnythingForDepthEstimation, Dinov2Config, DPTImageProcessor

    with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as dask:
        source = st.Words.from_manifest(st.Dataset("own").manifest)
        made = st.generate(source, "cluster", 20, scheduler=dask.scheduler_address)
    assert np.array_equal(made[7].image, st.Dataset("own")[7].image)
    sizes = {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2}
    backbone = Dinov2Config(**sizes, out_indices=[1, 2, 3, 4], reshape_hidden_states=False)
    config = DepthAnythingConfig(backbone_config=backbone, reassemble_hidden_size=16, neck_hidden_sizes=[8] * 4)
    DepthAnythingForDepthEstimation(config).save_pretrained("depth")
    DPTImageProcessor(size={"height": 56, "width": 56}).save_pretrained("depth")
    run("analyze photos/room.png --depth-model depth --workers 1")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ.update(SYNTHTEXT_ML_CACHE=f"{folder}/cache", SYNTHTEXT_ML_FONTS=f"{folder}/installed")
        for stage in generate, export, learn, use_extras:
            stage()
