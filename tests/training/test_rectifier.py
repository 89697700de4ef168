"""The large recognizer's rectifier, and what it learns from."""

import numpy as np
import pytest
import torch
from learning import options

import synthtext_ml as st
from synthtext_ml.nets.model import Model, Spec, load_models
from synthtext_ml.nets.recognition.net import RECTIFIED
from synthtext_ml.nets.recognition.rectifier import POINTS, Rectifier, edges_of
from synthtext_ml.training.data.crop_augment import varied_line


def capitals(**layout):
    return st.Words(st.Recipe(preset="clean", text_source=["HEMLINE"], words={"height": 64}, layout=layout))


def straightened(line, edges):
    rectifier = Rectifier(32).eval()
    rectifier.whole = torch.tensor(2 * edges - 1).float().reshape(2, POINTS, 2)
    return rectifier(torch.from_numpy(line).float()[None, None])[0][0, 0].numpy()


@pytest.mark.parametrize("layout", [{"angle": (20, 40)}, {"curved": {"share": 1, "angle": (80, 100)}}])
def test_the_true_edges_make_capitals_fill_a_level_band_also_after_augmentation(layout):
    rng, margins = np.random.default_rng(0), []
    for crop in capitals(**layout).__getitems__(range(12)):
        line, edges = varied_line(crop.image, RECTIFIED, rng, edges_of(crop.words[0], crop.image))
        contrast = np.abs(straightened(line, edges) - np.median(line))
        for third in np.array_split(contrast > contrast.max() / 2, 3, 1):
            inked = np.flatnonzero(third.any(1))
            margins += inked[0], 31 - inked[-1]
    # Augmentation may cut into the letters, and leave no margin.
    assert max(margins) < 7 and 2 <= np.median(margins) <= 4


def test_training_teaches_it_where_tilted_text_is(tmp_path):
    words = capitals(angle=(-35, 35))
    st.train(st.Lesson("recognizer", "large", batch=8, validation_count=0), [words], tmp_path, options(40))
    (trained,), untrained = load_models(tmp_path), Rectifier(32).eval()
    crops = words.__getitems__(range(16))
    inputs = torch.from_numpy(RECTIFIED.stack([RECTIFIED.line(crop.image) for crop in crops]))
    wanted = torch.tensor(np.array([2 * edges_of(crop.words[0], crop.image) - 1 for crop in crops]))
    before, after = ((net(inputs)[1].flatten(1, 2) - wanted).abs().mean() for net in (untrained, trained.net.rectifier))
    assert after < 0.75 * before


def test_only_a_recognizer_can_be_large():
    with pytest.raises(st.InputError, match="no size 'large' of east"):
        st.Lesson("east", "large")


def test_eight_bit_weights_take_half_the_space_and_give_nearly_the_same_logits(tmp_path):
    model, inputs = Model.untrained(Spec(kind="recognizer", size="large", labels=("a", "b"))), torch.randn(2, 1, 48, 64)
    sizes, logits = [], []
    for eight_bit in False, True:
        model.save(tmp_path, eight_bit)
        sizes.append((tmp_path / "recognizer.safetensors").stat().st_size)
        logits.append(load_models(tmp_path)[0].net(inputs).detach())
    assert sizes[1] < 0.55 * sizes[0]
    assert (logits[1] - logits[0]).abs().max() < 0.03 * logits[0].abs().max()
