"""A recipe: a preset with changes, with a setting for every effect in the registry."""

import difflib
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter, ValidationError, create_model

from synthtext_ml.core import settings
from synthtext_ml.core.effect import Effect
from synthtext_ml.core.errors import InputError
from synthtext_ml.core.recipe import BaseRecipe, flatten, merge
from synthtext_ml.core.sample import Kind
from synthtext_ml.core.setting_types import Section, Share
from synthtext_ml.generation.plugins import resolve_effects, resolve_text_source, text_source_name
from synthtext_ml.generation.presets import NEEDS, PRESETS
from synthtext_ml.render.effects import EFFECTS
from synthtext_ml.render.user_effects import checked

_SHARE = TypeAdapter(Share)


def _share_or_table(effect: type[Effect], value: Any) -> float | Effect:
    """A setting stays a number unless it sets a strength."""
    if not isinstance(value, Mapping | effect):
        return _SHARE.validate_python(value)
    table = effect.model_validate(value)
    return table if table.model_fields_set - {"share"} else table.share


def _as_given(value: float | Effect) -> Any:
    return (
        value.model_dump(mode="json", include={"share", *value.model_fields_set})
        if isinstance(value, Effect)
        else value
    )


def _with_effects(section: str, base: type[Section]) -> Any:
    fields: dict[str, Any] = {
        name: (Annotated[Any, PlainValidator(partial(_share_or_table, effect)), PlainSerializer(_as_given)], 0.0)
        for setting, effect in EFFECTS.items()
        if (name := setting.removeprefix(f"{section}.")) != setting
    }
    return create_model(f"{section.title()}Section", __base__=base, __module__=__name__, **fields)


def _dump_effects(effects: dict[str, Effect]) -> dict[str, Any]:
    return {name: effect.model_dump(mode="json", fallback=lambda value: None) for name, effect in effects.items()}


if TYPE_CHECKING:
    LayoutSection = settings.LayoutSettings
    StyleSection = settings.StyleSettings
    CameraSection = Section
    ScenesSection = settings.SceneSettings
    WordsSection = settings.WordSettings
else:
    LayoutSection = _with_effects("layout", settings.LayoutSettings)
    StyleSection = _with_effects("style", settings.StyleSettings)
    CameraSection = _with_effects("camera", Section)
    ScenesSection = _with_effects("scenes", settings.SceneSettings)
    WordsSection = _with_effects("words", settings.WordSettings)


class Recipe(BaseRecipe):
    """Every setting that a sample depends on. A bad one raises InputError.

    Args:
        given: Settings that change the preset's, with a dictionary for each section. docs/settings.md lists them.

    >>> recipe = Recipe(languages=["ar", "bn"], layout={"curved": 0.5}, camera={"blur": {"sigma": (0.3, 1.5)}})
    >>> recipe.layout.curved, recipe.camera.blur
    (0.5, Blur(share=0.55, sigma=(0.3, 1.5)))
    """

    layout: LayoutSection
    style: StyleSection
    camera: CameraSection
    scenes: ScenesSection
    words: WordsSection
    effects: Annotated[Any, PlainValidator(resolve_effects), PlainSerializer(_dump_effects)] = Field(
        default_factory=dict,
        description="[Your own effects](extending.md#an-effect), which apply after the built-in ones",
    )
    text_source: Annotated[Any, PlainValidator(resolve_text_source), PlainSerializer(text_source_name)] = Field(
        default=None, description="[Your own list or function](extending.md#a-text-source), in place of the corpus"
    )

    def __init__(self, /, **given: Any) -> None:
        preset = str(given.get("preset", "realistic")).lower()
        if preset not in PRESETS:
            raise InputError(f"There is no preset '{preset}'. Choose one of: {', '.join(PRESETS)}.")
        empty: dict[str, Any] = {name.partition(".")[0]: {} for name in EFFECTS}
        base, flat = empty | PRESETS[preset], flatten(given)
        for setting in (own for needed, kinds in NEEDS.items() if flat.get(needed, 1) == 0 for own in kinds):
            section, name = setting.split(".")
            base = merge(base, {section: {name: 0}})
        try:
            super().__init__(**merge(base, given | {"preset": preset}))
        except ValidationError as error:
            raise InputError("\n".join(dict.fromkeys(map(_explain, error.errors())))) from None
        if self.variant_recipes() and self.text.balance:
            raise InputError("text.balance cannot keep its minimum across variants. Set it to 0, or remove them.")

    def active_effects(self, kind: Kind) -> dict[str, Effect]:
        """Return the effects that samples of `kind` may get, by the name of their setting, in the order of applying."""
        other = "words." if kind == "scenes" else "scenes."
        active = {}
        for setting, effect in EFFECTS.items():
            section, name = setting.split(".")
            if (value := getattr(getattr(self, section), name)) and not setting.startswith(other):
                active[setting] = value if isinstance(value, Effect) else effect.model_construct(share=value)
        if (spaced := active.get("layout.spaced")) and "spacing" not in spaced.model_fields_set:
            active["layout.spaced"] = spaced.model_copy(update={"spacing": self.layout.spacing})
        if self.layout.angle or not self.layout.perspective:
            active.pop("layout.oblique", None)
        for turning in ("words.tilted", "words.on_ring", "words.stacked") if self.layout.angle else ():
            active.pop(turning, None)
        active |= {f"effects.{name}": checked(effect) for name, effect in self.effects.items()}
        if poisson := active.pop(f"{kind}.poisson", None):
            active[f"{kind}.poisson"] = poisson  # last, because it paints the letters that the others change
        return active


def _explain(error: Mapping[str, Any]) -> str:
    name = ".".join(part for part in error["loc"] if isinstance(part, str))
    if name == "variants" and error["type"] == "value_error":
        return f"In variants, {error['msg'].removeprefix('Value error, ')}."
    if error["type"] != "extra_forbidden":
        is_range = error["type"] in ("missing", "too_long") and not name.startswith("effects")
        problem = "a range is [lowest, highest]" if is_range and ".pairs" not in name else error["msg"]
        return f"The setting {name} cannot be {error['input']!r}: {problem.removeprefix('Value error, ')}."
    table = name.rpartition(".")[0]
    tables: dict[str, type[Section]] = {**EFFECTS, "style.colours": settings.Palette}
    if model := tables.get(table):
        return f"Unknown setting {name}. The settings of {table} are: {', '.join(model.model_fields)}."
    if table.startswith("effects"):
        return f"Unknown setting {name}: your effect has no such field."
    known = list(flatten(Recipe().model_dump()))
    same_ending = [other for other in known if other.split(".")[-1] == name.split(".")[-1].lower()]
    near = same_ending or difflib.get_close_matches(name.lower(), known, 2)
    hint = f"Did you mean {' or '.join(near)}?" if near else f"The settings are: {', '.join(known)}."
    return f"Unknown setting {name}. {hint}"
