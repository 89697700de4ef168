"""Every effect in the registry, alone: it shows, obeys its strengths, says so, and leaves the others as they were."""

import numpy as np
import pytest
from helpers import FONTS, LATIN, first

import synthtext_ml as st
from synthtext_ml.core.recipe import flatten, merge
from synthtext_ml.generation.presets import PRESETS
from synthtext_ml.render.effects import EFFECTS

STRENGTHS = [(name, strength) for name, effect in EFFECTS.items() for strength in effect.strengths]
PLAIN = {
    "fonts": LATIN,
    "text_source": ["Hamburg", "Quay 7", "HARBOR"],
    "layout": {"angle": None, "perspective": True},
    "style": {"colours": "natural"},
    "words": {"background": "photo", "height": 48},
    "scenes": {"size": 400, "signs": 0.5, "lines": (1, 20)},
}

ROOM_FOR = {
    "scenes.poisson": {"scenes": {"signs": 0, "background": "photo"}},
    "scenes.defocus": {"scenes": {"text_height": (20, 40)}},
    "scenes.fine_print": {"scenes": {"signs": 1}},
    "words.borders": {"words": {"margin": 0.3}},
    "words.on_ring": {"layout": {"curved": 1}},
    "words.unlit": {"fonts": FONTS / "segment", "text_source": ["147.5", "20"]},
    "words.drums": {"text_source": ["04729", "318"]},
    "words.marks": {"text_source": ["KA 472"]},
    "layout.small_decimals": {"text_source": ["$24.99", "3,50 €"]},
}


def samples(name, value, count=None):
    section, setting = name.split(".")
    settings = merge(merge(PLAIN, ROOM_FOR.get(name, {})), {section: {setting: value}})
    recipe = st.Recipe(preset="clean", **settings)
    return first(st.Scenes(recipe), count or 8) if section == "scenes" else first(st.Words(recipe), count or 30)


def reported(made, name):
    owners = [owner for sample in made for owner in (sample, *sample.words)]
    return [owner.effects[name] for owner in owners if name in owner.effects]


def differing(some, others):
    return sum(not np.array_equal(one.image, other.image) for one, other in zip(some, others, strict=True))


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_changes_the_samples_that_report_it(name):
    plain, made = samples(name, 0), samples(name, 1)
    pairs = [(before, after) for before, after in zip(plain, made, strict=True) if reported([after], name)]
    assert not reported(plain, name) and len(pairs) > 3
    assert differing(*zip(*pairs, strict=True)) > 0.7 * len(pairs)


@pytest.mark.parametrize(("name", "strength"), STRENGTHS)
def test_a_strength_is_obeyed_and_changes_the_pixels(name, strength):
    low, high = EFFECTS[name].model_fields[strength].default
    values = (low, high) if low < high else (0.7 * low, low)
    if "Limited" in EFFECTS[name].model_fields[strength].description:
        values = low, min(high, low + 1)
    weak, strong = (samples(name, {"share": 1, strength: value}) for value in values)
    for made, value in zip((weak, strong), values, strict=True):
        drawn = [own[strength] for own in reported(made, name)]
        assert max(drawn) == pytest.approx(value)
    assert differing(weak, strong) > 2


def test_a_share_is_how_often():
    assert 0.25 < np.mean(["camera.noise" in crop.effects for crop in samples("camera.noise", 0.3, 1000)]) < 0.35


def test_turning_one_effect_off_leaves_the_others_as_they_were():
    whole, ablated = (first(st.Words(st.Recipe(languages="en", camera={"noise": share})), 300) for share in (0.7, 0))
    same = [
        before.text == after.text and {**before.effects, "camera.noise": 0} == {**after.effects, "camera.noise": 0}
        for before, after in zip(whole, ablated, strict=True)
    ]
    # The rest failed the legibility rule in one of the two, and were made again.
    assert np.mean(same) > 0.96


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("kind", [st.Words, st.Scenes])
def test_a_preset_has_the_effects_that_it_lists_and_stored_samples_keep_them(preset, kind, tmp_path):
    source, count = kind(st.Recipe(preset=preset)), 1500 if kind is st.Words else 6
    made = first(source, count)
    used = {name for name in EFFECTS if reported(made, name)}
    listed = {name for name in flatten(PRESETS[preset]) if name in EFFECTS}
    assert used <= listed and (kind is st.Scenes or used == {name for name in listed if not name.startswith("scenes")})
    for stored, sample in zip(st.generate(source, tmp_path, count), made, strict=True):
        assert stored.effects == sample.effects
        assert [word.effects for word in stored.words] == [word.effects for word in sample.words]
        assert all(
            np.array_equal(a.cluster_quads, b.cluster_quads) for a, b in zip(stored.words, sample.words, strict=True)
        )


def seen_colors(kind, colours, **settings):
    """For each word, the color inside its strokes and the commonest one in its box."""
    settings = {"style": {"colours": colours}, "words": {"height": 96}, "output": {"masks": True}} | settings
    found = set()
    for sample in first(kind(st.Recipe(preset="clean", fonts=LATIN, text_source=["HOH"], **settings)), 40):
        for word in sample.words:
            (left, top), (right, bottom) = word.quad.min(0).astype(int), word.quad.max(0).astype(int)
            pixels, mask = sample.image[top:bottom, left:right], sample.mask[top:bottom, left:right]
            if (mask == 255).any():
                found.add(
                    tuple(bytes(np.median(pixels[mask == level], 0).astype(np.uint8)).hex() for level in (255, 0))
                )
    return found


@pytest.mark.parametrize("kind", [st.Words, st.Scenes])
def test_pairs_and_palettes_give_those_colors_and_only_legible_mixes(kind):
    pairs = {"pairs": [["white", "navy"], ["#000", [255, 204, 0]]]}
    assert seen_colors(kind, pairs) == {("ffffff", "000080"), ("000000", "ffcc00")}
    palettes = {"text": ["white", "black"], "background": ["white", "red"]}
    assert seen_colors(kind, palettes) == {("000000", "ffffff"), ("000000", "ff0000"), ("ffffff", "ff0000")}
    assert seen_colors(kind, "maroon") == {("800000", "ffffff")}


def test_colors_that_cannot_be_read_stop_the_run():
    with pytest.raises(st.InputError, match=r"style\.colours"):
        seen_colors(st.Words, {"pairs": [["#777", "#788"]]})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"camera": {"blur": {"radius": 2}}}, "settings of camera.blur are: share, sigma"),
        ({"camera": {"blur": {"sigma": [3, 1]}}}, r"camera\.blur\.sigma .*\[lowest, highest\]"),
        ({"camera": {"jpeg": {"quality": 0}}}, r"camera\.jpeg\.quality cannot be 0"),
        ({"style": {"colours": {"text": ["bleu"]}}}, r"style\.colours\.text cannot be 'bleu'"),
        ({"style": {"colours": {"pairs": [["red", "blue"]], "text": "red"}}}, "either pairs"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(settings, cause):
    with pytest.raises(st.InputError, match=cause):
        st.Recipe(**settings)


def test_a_share_and_a_table_combine_and_survive_the_manifest(tmp_path):
    (tmp_path / "recipe.toml").write_text("[camera]\nblur = { sigma = [1, 2] }\nnoise = 0.2")
    recipe = st.Recipe.load(tmp_path / "recipe.toml", {"camera": {"blur": 0.1, "noise": {"sigma": 3}}})
    camera = recipe.model_dump(mode="json")["camera"]
    assert (camera["blur"], camera["noise"]) == ({"share": 0.1, "sigma": [1, 2]}, {"share": 0.2, "sigma": [3, 3]})
    assert st.Recipe(**recipe.model_dump(mode="json")) == recipe and camera["jpeg"] == 0.3
    assert st.Recipe(preset="clean", camera={"blur": {"sigma": 1}}).camera.blur.share == 1
