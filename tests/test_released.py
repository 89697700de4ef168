"""What earlier releases stored still opens. Each folder in released/ was written by the release of that name."""

import hashlib
import json

import pytest
from helpers import ROOT

import synthtext_ml as st
from synthtext_ml.learn.model import Model, Spec

RELEASES = sorted((ROOT / "tests/released").iterdir())


def expected(release):
    return json.loads((release / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("kind", ["words", "scenes"])
def test_data_sets_and_their_recipes_open(release, kind, tmp_path):
    data = st.Dataset(release / kind)
    assert [sample.text for sample in data] == expected(release)[kind]
    assert st.export(data, tmp_path / "out", "icdar-mlt").counts == {"": len(data)}
    recipe = st.Recipe(**data.manifest.recipe).model_dump(mode="json")
    assert recipe["camera"] | data.manifest.recipe["camera"] == recipe["camera"]


@pytest.mark.parametrize("release", RELEASES)
def test_the_nets_keep_the_names_and_shapes_of_their_weights(release):
    for name, digest in expected(release)["weights"].items():
        kind, size = name.split()
        weights = Model.untrained(Spec(kind=kind, size=size, labels=("a", "b"))).net.state_dict()
        layout = str([(key, tuple(values.shape)) for key, values in weights.items()])
        assert hashlib.sha256(layout.encode()).hexdigest()[:16] == digest, name
