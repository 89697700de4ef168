"""The recognizer and the script classifier."""

from itertools import chain

import numpy as np
import pytest
import torch
from helpers import ARABIC, JAPANESE, LATIN
from learning import Listed, crop, crops, options

import synthtext_ml as st
from synthtext_ml.nets.model import Model, Spec, load_models
from synthtext_ml.text.unicode.visual import logical_order, visual_order
from synthtext_ml.training.api import make_task
from synthtext_ml.training.starting_point import derived_model
from synthtext_ml.training.tasks.ctc import SampledSoftmax, ctc_loss
from synthtext_ml.training.tasks.recognizer import OUTSIDE_ALPHABET, TOO_LONG

TEXTS = {"en": ["Hello", "Exit 7"], "ar": ["باب", "سعر 45", "(نور) ABC"], "ja": ["東京駅", "出口"]}


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for tag, texts in TEXTS.items():
        (folder / f"{tag}.txt").write_text("\n".join(texts), "utf-8")
    settings = {"text": {"each_once": True}, "words": {"vertical": 1}}
    return Listed(
        "words", list(st.Words(st.Recipe(preset="clean", corpus=folder, fonts=[LATIN, ARABIC, JAPANESE], **settings)))
    )


@pytest.fixture(scope="module")
def recognizer(words, tmp_path_factory):
    run = tmp_path_factory.mktemp("recognizer")
    st.train(st.Lesson("recognizer", batch=4, augment=False), [words], run, options(150))
    return run


def read(reader, samples):
    return [word.text for word in reader.transcribe([sample.image for sample in samples])]


def test_the_recognizer_learns_to_read_in_logical_order_and_down_columns(words, recognizer):
    assert sum(sample.words[0].vertical for sample in words.samples) == 2
    assert sorted(read(st.Reader(recognizer), words.samples)) == sorted(chain(*TEXTS.values()))


def test_the_alphabet_can_be_restricted_when_reading(words, recognizer):
    latin = read(st.Reader(recognizer, scripts=["Latn"]), words.samples)
    assert "Exit 7" in latin
    assert "".join(latin).isascii()
    assert set("".join(read(st.Reader(recognizer, alphabet="457"), words.samples))) == set("457")
    with pytest.raises(st.InputError, match="no script 'Thai'"):
        st.Reader(recognizer, scripts=["Thai"])


def test_init_grows_the_alphabet_and_keeps_what_was_learned(words, recognizer, tmp_path):
    (parent,) = load_models(recognizer)
    grown = derived_model(Spec(kind="recognizer", size="small", labels=("!", "H", "ж")), parent)
    assert grown.spec.labels == (*parent.spec.labels, "!", "ж")
    grown.net.eval()
    assert read(st.Reader([grown]), words.samples) == read(st.Reader(recognizer), words.samples)

    new = crops("zw")
    st.train(
        st.Lesson("recognizer", init=recognizer, batch=4, augment=False), [words, (new, 0.5)], tmp_path, options(80)
    )
    assert read(st.Reader(tmp_path), new.samples) == ["zw"]
    with pytest.raises(st.InputError, match="east cannot start from a small recognizer"):
        derived_model(Spec(kind="east", size="small"), parent)


def test_the_classifier_learns_the_scripts_of_its_data(words, tmp_path):
    st.train(st.Lesson("script-id", batch=8, augment=False), [words], tmp_path, options(100))
    assert load_models(tmp_path)[0].spec.labels == ("Arab", "Jpan", "Latn")
    assert st.evaluate("script-id", words, st.Reader(tmp_path), include_trained=True)["accuracy"] == 1


@pytest.mark.parametrize(
    ("logical", "seen"),
    [
        ("Exit (7)", "Exit (7)"),
        ("سوق 123", "123 " + "سوق"[::-1]),
        ("אבג (12) xy", "xy (12) " + "אבג"[::-1]),
        ("خصم 50%", "%50 " + "خصم"[::-1]),
        ("Hotel אב 5 גד now", "Hotel " + "אב 5 גד"[::-1] + " now"),
        ("٢٠٢٤", "٢٠٢٤"),
        ("٠٧:٠٠-٢٠:٠٠", "-".join(["٢٠:٠٠", "٠٧:٠٠"])),
        ("", ""),
    ],
)
def test_visual_order_and_back(logical, seen):
    assert visual_order(logical) == seen
    assert logical_order(seen) == logical


def test_any_string_of_a_models_characters_can_be_put_in_order():
    rng = np.random.default_rng(0)
    characters = list("ab1٣ بס-%(\u064e\u093f\u094d\u200c\u200d\u200f\xad\t\u202b\u0600")
    for _ in range(500):
        text = "".join(rng.choice(characters, rng.integers(1, 7)))
        assert (
            sorted(logical_order(text).replace(")", "("))
            == sorted(visual_order(text).replace(")", "("))
            == sorted(text)
        )


def test_labels_too_long_or_outside_the_alphabet_are_counted_and_the_loss_is_finite(tmp_path):
    data = Listed("words", [crop("ab"), crop("aaaa", width=24), crop("ababab", width=24), crop("ax")])
    history = st.train(st.Lesson("recognizer", alphabet="ab", batch=2, augment=False), [data], tmp_path, options(2))
    assert all(0 < point.loss < np.inf for point in history.points)
    for reason in (TOO_LONG, OUTSIDE_ALPHABET):
        assert history.counts[reason] == pytest.approx(history.counts["samples read"] / 4, abs=1)


def test_ctc_loss_is_finite_on_empty_and_impossible_labels():
    for targets, lengths in (([], [0, 0]), ([1, 1, 1], [3, 0])):
        logits = torch.zeros(2, 4, 3, requires_grad=True)
        ctc_loss(logits, torch.tensor(targets, dtype=torch.long), torch.tensor(lengths)).backward()
        assert logits.grad.isfinite().all()


def test_7800_characters_train_and_read(tmp_path):
    alphabet = "".join(map(chr, range(0x4E00, 0x4E00 + 7800)))
    data = Listed("words", [crop("ab"), crop("xyz")])
    data[0].words[0].text, data[1].words[0].text = alphabet[-2:], alphabet[:3]
    st.train(st.Lesson("recognizer", alphabet=alphabet, batch=4, augment=False), [data], tmp_path, options(80))
    assert read(st.Reader(tmp_path), data.samples) == [alphabet[-2:], alphabet[:3]]


def test_a_sampled_softmax_estimates_the_whole_alphabet():
    alphabet = ["a", *map(chr, range(0x4E00, 0x4E00 + 3000))]
    listed = SampledSoftmax(alphabet, sampled=True).draw(np.array([2000, 5, 2000]), np.random.default_rng(0))
    assert listed["classes"][listed["targets"]].tolist() == [2000, 5, 2000]
    assert len(listed["classes"]) < 300
    assert np.exp(listed["offsets"]).sum() == pytest.approx(1 + len(alphabet))


def test_batches_hold_crops_of_similar_width():
    data = Listed("words", [crop("a", width) for width in range(16, 400)])
    batches = make_task(st.Lesson("script-id", batch=16, augment=False), [data]).batcher.batch_group(0)
    pixels = np.concatenate([batch.arrays["crops"].ravel() for batch in batches])
    assert sum(len(batch.arrays["crops"]) for batch in batches) > 0.95 * len(data)
    assert (pixels == 0).mean() < 0.15


@pytest.mark.parametrize(
    ("kind", "shape", "output", "parameters"),
    [
        # Worked out from the papers' tables. VGG-16 has 14,714,688 in its convolutions, and ResNet-50 23,508,032.
        ("recognizer", (1, 1, 32, 48), (1, 12, 8), 7_056_672 + 5_888 + 513 * 8),
        ("script-id", (1, 1, 64, 48), (1, 7), 14_714_688 - 1_152 + 513 * 512 + 513 * 7),
        ("pixellink", (1, 64, 96, 3), (1, 16, 24, 9), 14_714_688 + 4_719_616 + 1_049_600 + 18 * (2_304 + 4)),
        ("east", (1, 64, 96, 3), (1, 16, 24, 6), 23_508_032 + 647_168 + 960 + 33 * 6),
    ],
)
def test_paper_sizes_match_the_papers(kind, shape, output, parameters):
    with torch.device("meta"):
        net = Model.untrained(Spec(kind=kind, size="paper", labels=tuple("abcdefg"))).net
        assert net(torch.zeros(shape)).shape == output
    assert sum(parameter.numel() for parameter in net.parameters()) == parameters


def test_generated_arabic_labels_come_back_from_their_visual_order():
    source = st.Words(st.Recipe(preset="clean", languages=["ar"], text={"mixed": 0.5}))
    labels = [source[index].text for index in range(600)]
    assert sum(any(map(str.isupper, label)) for label in labels) > 60
    assert [label for label in labels if logical_order(visual_order(label)) != label] == []
