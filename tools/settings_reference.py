"""Write docs/settings.md from the recipe's schema, and a picture of each effect into docs/effects/.

python -m tools.settings_reference [--pictures]
"""

import json
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from pydantic import BaseModel

import synthtext_ml as st
from synthtext_ml.core.recipe import merge
from synthtext_ml.generation.presets import PRESETS
from synthtext_ml.render.effects import EFFECTS

DOCS = Path(__file__).parent.parent / "docs"
INTRODUCTION = """# Settings

<!-- Written by `python -m tools.settings_reference`. Change the code, not this page. -->

[Recipes](recipes.md) shows how to give these. A range is `[lowest, highest]` or one number, and a share is from 0 to 1.
Defaults are those of the `realistic` preset; another preset's value follows where it differs.

An effect's setting is the share of samples, blocks or signs that get it, or a table of `share` and its strengths. Each
strength is a range that is drawn from. "Limited" means that the top of the range is lowered as far as the text's size
needs to [stay legible](labels.md#legibility); the bottom is always obeyed. Each picture shows a sample without the
effect, and then with it.
"""
PLAIN = {
    "layout": {"angle": None},
    "style": {"colours": "natural"},
    "words": {"background": "plain", "height": 64, "margin": 0.2},
}
NEEDED: dict[str, dict[str, Any]] = {
    "words.poisson": {"words": {"background": "photo"}},
    "words.on_ring": {"layout": {"curved": 1, "angle": None}},
    "words.unlit": {"font_families": "segment", "text_source": ["1472.5"]},
    "words.drums": {"font_families": "plate", "text_source": ["04729"]},
    "words.marks": {"font_families": "plate", "text_source": ["KA 472"]},
    "layout.small_decimals": {"font_families": "Oswald", "text_source": ["$24.99"]},
}
"""What some effects need in order to show."""
WORDS = ["Hamburg", "HARBOR", "مرحبا", "বাংলা", "東京駅"]


def page() -> str:
    """Return the text of the page."""
    recipes = {name: st.Recipe(preset=name).model_dump(mode="json") for name in PRESETS}
    sections = {name: kind for name, field in st.Recipe.model_fields.items() if _is_section(kind := field.annotation)}
    lines = [INTRODUCTION, "## Top level\n", *_table(st.Recipe, "", recipes, set(sections))]
    for section, model in sections.items():
        effects = {name.split(".")[1]: effect for name, effect in EFFECTS.items() if name.startswith(f"{section}.")}
        own = {preset: recipe[section] for preset, recipe in recipes.items()}
        lines += [f"## `{section}`\n", *_table(model, section, own, set(effects))]
        if effects:
            lines += ["| Effect | Share | What it does, and its strengths | Picture |", "|---|---|---|---|"]
        for name, effect in effects.items():
            fields = [(key, field) for key, field in effect.model_fields.items() if key != "share"]
            strengths = "".join(
                f"<br>`{key}` = {_value(field.default) or 'none'}: {field.description}" for key, field in fields
            )
            picture = f"![{section}.{name}](effects/{section}.{name}.jpg)"
            lines.append(f"| `{name}` | {_defaults(own, name)} | {effect.__doc__}{strengths} | {picture} |")
        lines += [""] if effects else []
    return "\n".join(lines)


def _is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _table(model: Any, section: str, values: dict[str, Any], left_out: set[str]) -> list[str]:
    fields = {name: field for name, field in model.model_fields.items() if name not in left_out}
    if missing := [name for name, field in fields.items() if not field.description]:
        raise ValueError(f"{section} settings with no description: {missing}")
    rows = [f"| `{name}` | {_defaults(values, name)} | {field.description} |" for name, field in fields.items()]
    return ["| Setting | Default | Meaning |", "|---|---|---|", *rows, ""] if rows else []


def _defaults(values: dict[str, Any], name: str) -> str:
    usual = values["realistic"][name]
    others = [f"{preset}: {_value(own[name])}" for preset, own in values.items() if own[name] != usual]
    return "<br>".join([_value(usual), *(others if name != "preset" else ())])


def _value(value: Any) -> str:
    if isinstance(value, list | tuple) and value:
        return "`[" + ", ".join(_value(item).strip("`") for item in value) + "]`"
    if value is None or value in ([], (), {}):
        return ""
    return f"`{value:g}`" if type(value) is float else f"`{json.dumps(value)}`"


def picture(name: str) -> Image.Image:
    """Return the sample, among a few, that the effect `name` changes most: without it, and with it."""
    section, setting = name.split(".")
    if section == "scenes":
        scenes = {own.removeprefix("scenes."): 0 for own in EFFECTS if own.startswith("scenes.")}
        scenes |= {"close_ups": 0, "negatives": 0}
        base = {"scenes": scenes | {"signs": float(setting != "poisson"), "size": 400, "lines": (1, 12)}}
        base |= {"camera": dict.fromkeys(st.Recipe().camera.model_dump(), 0), "languages": "en"}
    else:
        base = merge(PLAIN, {"preset": "clean", "text_source": WORDS, "layout": {"perspective": setting == "oblique"}})
        base = merge(base, NEEDED.get(name, {}))
    kind = st.Scenes if section == "scenes" else st.Words
    sources = [kind(st.Recipe(**merge(base, {section: {setting: share}}))) for share in (0, 1)]
    pairs = [
        (before.image, after.image)
        for before, after in islice(zip(*sources, strict=True), 16 if section == "scenes" else 60)
        if any(name in owner.effects for owner in (after, *after.words)) and _are_alike(before, after)
    ]
    before, after = max(pairs, key=lambda pair: _difference(*pair))
    if before.shape[0] != after.shape[0]:
        before = np.full((1, 1, 3), 255, np.uint8)  # a tall crop stands alone
    if section == "scenes":
        joined = np.hstack([before, np.full((len(before), 4, 3), 255, np.uint8), after])
    else:
        width = max(before.shape[1], after.shape[1])
        rows = [
            np.pad(image, ((0, 4), (0, width - image.shape[1]), (0, 0)), constant_values=255)
            for image in (before, after)
        ]
        joined = np.vstack(rows)[:-4]
    return Image.fromarray(joined)


def _are_alike(before: st.Sample, after: st.Sample) -> bool:
    """A sample that was rejected and made again has another photo or font."""
    return before.photo == after.photo and before.words[0].font == after.words[0].font


def _difference(before: np.ndarray, after: np.ndarray) -> float:
    height, width, _ = np.minimum(before.shape, after.shape)
    return float(np.abs(before[:height, :width].astype(int) - after[:height, :width]).mean())


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(page(), "utf-8")
    for effect_name in EFFECTS if "--pictures" in sys.argv else ():
        (DOCS / "effects").mkdir(exist_ok=True)
        picture(effect_name).save(DOCS / f"effects/{effect_name}.jpg", quality=78 if "scenes" in effect_name else 92)
