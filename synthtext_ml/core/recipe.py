"""A recipe's assets and text, and how recipes are read and combined."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator

from synthtext_ml.core import settings
from synthtext_ml.core.errors import InputError
from synthtext_ml.core.setting_types import as_list
from synthtext_ml.core.shipped_recipes import find_recipe, shipped_recipes
from synthtext_ml.core.text_settings import TextSettings, with_alphabet_from
from synthtext_ml.core.variants import Variants, changes_to

PATH_SETTINGS = ("fonts", "corpus", "backgrounds", "language_folders")

UserPath = Annotated[Path, BeforeValidator(lambda path: Path(path).expanduser() if isinstance(path, str) else path)]
Paths = Annotated[tuple[UserPath, ...], BeforeValidator(as_list)]


def _folder_or_id(name: object) -> object:
    if isinstance(name, Path) or (isinstance(name, str) and Path(name).expanduser().exists()):
        return str(Path(name).expanduser().absolute())
    return name


class BaseRecipe(settings.Look):
    """A recipe without its presets and effects, for the layers below those. Users make a `Recipe`."""

    version: Literal[1] = Field(default=1, description="The recipe format")
    preset: str = Field(default="realistic", description="The [preset](recipes.md#presets). Also `--preset`")
    seed: Annotated[int, Field(ge=0, lt=2**63)] = Field(
        default=0, description="Another seed gives other samples. Also `--seed`"
    )
    languages: dict[str, Annotated[float, Field(gt=0)] | None] = Field(
        default_factory=dict,
        description="[BCP 47 tags](languages.md); by default ten. Scripts get equal shares, unless you give weights: "
        "`ar=3,en=1` or `{ ar = 3, en = 1 }`. Also `--languages`",
    )
    fonts: Paths = Field(
        default=(),
        description="Files or folders, in place of the bundled and installed fonts. A bundled language that they "
        "cannot draw is left out, unless you named it. Also `--fonts`",
    )
    font_families: dict[str, Annotated[float, Field(ge=0)]] = Field(
        default_factory=dict,
        description="The only [families or styles](fonts.md#choosing-families) to use among those fonts, with weights "
        'if you like: `segment=3,Oswald` or `{ segment = 3, "Roboto Mono" = 1 }`. Also `--font-families`',
    )
    trusted_fonts: Annotated[tuple[str, ...], BeforeValidator(as_list)] = Field(
        default=(),
        description="[Fonts that you vouch for](fonts.md), by file name, family or glob. Also `--trust-font`",
    )
    corpus: Paths = Field(default=(), description="Files or folders, in place of the bundled text. Also `--corpus`")
    backgrounds: Paths = Field(
        default=(),
        description="Photos or folders, in place of the bundled ones. Crops take their textures from up to 96 of "
        "them. Also `--backgrounds`",
    )
    language_folders: dict[str, UserPath] = Field(
        default_factory=dict,
        description="A tag for each folder of fonts and text: see [Adding a script](new-script.md)",
    )
    depth_model: Annotated[str | None, BeforeValidator(_folder_or_id)] = Field(
        default=None,
        description="[Another depth model](imports.md#a-stronger-depth-model), for scenes. Also `--depth-model`",
    )
    variants: Variants = Field(
        default_factory=dict,
        description="[Named sets of changes](recipes.md#variants), each with a `weight`. A sample gets one of them",
    )
    text: TextSettings = TextSettings()
    lines: settings.LineSettings = settings.LineSettings()
    output: settings.OutputSettings = settings.OutputSettings()

    @classmethod
    def load(cls, path: str | Path, overrides: Mapping[str, Any] | None = None) -> Self:
        """Read a TOML recipe.

        Args:
            path: The file, whose paths count from its own folder, or else the name of a shipped recipe.
            overrides: Settings that take the place of the file's, in its variants too.
        """
        path = find_recipe(path)
        try:
            given = with_alphabet_from(path.parent, tomllib.loads(path.read_text(encoding="utf-8-sig")))
            stored = cls(**given)
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text; it may be UTF-16. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}") from None
        except OSError as error:
            shipped = f"The shipped ones are: {', '.join(shipped_recipes())}"
            raise InputError(f"Cannot read the recipe {path}: {error.strerror}. {shipped}.") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        for name in PATH_SETTINGS:
            paths = getattr(stored, name)
            if isinstance(paths, dict):
                given[name] = {tag: path.parent / folder for tag, folder in paths.items()}
            else:
                given[name] = [path.parent / item for item in paths]
        if "depth_model" in given and (beside := path.parent / given["depth_model"]).exists():
            given["depth_model"] = beside
        overrides = overrides or {}
        given["variants"] = stored.variants_with(overrides)
        if isinstance(changed := overrides.get("variants"), Mapping) and stored.variants:
            for name, own in changed.items():
                if name not in stored.variants and isinstance(own, Mapping) and set(own) == {"weight"}:
                    raise InputError(f"{path} has no variant {name}. It has: {', '.join(stored.variants)}.")
        return cls(**override(given, overrides))

    def variants_with(self, overrides: Mapping[str, Any]) -> dict[str, Any]:
        """Return its variants, with the `overrides` in place of the settings that they have of their own."""
        return {name: override(own, changes_to(own, overrides)) for name, own in self.variants.items()}

    def variant_recipes(self) -> dict[str, Self]:
        """Return the whole recipe of each variant that has a weight, by name. A recipe without variants gives none."""
        return {name: self._with(name, variant) for name, variant in self.variants.items() if variant["weight"]}

    def _with(self, name: str, variant: Mapping[str, Any]) -> Self:
        plugins = {key: getattr(self, key) for key in ("effects", "text_source") if hasattr(self, key)}
        base = self.model_dump(mode="json", exclude={"variants", *plugins})
        changes = {key: value for key, value in variant.items() if key != "weight"}
        try:
            return type(self)(**override(base, changes), **plugins)
        except InputError as error:
            raise InputError(f"In the variant {name}: {error}") from None

    @field_validator("font_families", mode="before")
    @classmethod
    def _by_name(cls, value: object) -> object:
        """Accept "segment=3,Oswald" and lists beside tables."""
        return _as_table(value, 1)

    @field_validator("font_families")
    @classmethod
    def _in_order(cls, weights: dict[str, float]) -> dict[str, float]:
        if weights and not any(weights.values()):
            raise ValueError("at least one weight must be above 0")
        return dict(sorted(weights.items()))

    @field_validator("languages", "language_folders", mode="before")
    @classmethod
    def _by_tag(cls, value: object) -> object:
        """Accept "ar,bn=2" and lists beside tables, and tags in any letter case."""
        value = _as_table(value, None)
        return {language_tag(tag): item for tag, item in value.items()} if isinstance(value, dict) else value


def _as_table(value: object, usual: float | None) -> object:
    if isinstance(value, str):
        value = [item for item in value.split(",") if item.strip()]
    if isinstance(value, list | tuple):
        return {name.strip(): weight or usual for name, _, weight in (str(item).partition("=") for item in value)}
    return value


def language_tag(text: str) -> str:
    """Return the BCP 47 tag `text` in its usual spelling."""
    language, *rest = re.split("[-_]", text.strip().lower())
    if not re.fullmatch("[a-z]{2,3}(-[a-z0-9]{1,8})*", "-".join([language, *rest])):
        raise ValueError(f"'{text}' is not a language tag such as en, ar or zh-Hant")
    return "-".join([language, *({2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest)])


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the nested settings `base` with `changes`. Beside an effect's table, a number is its share."""
    merged = dict(base)
    for key, value in changes.items():
        old = merged.get(key)
        if isinstance(value, Mapping) and isinstance(old, float | int):
            value = {"share": old, **value} if old else value
        elif isinstance(old, Mapping) and old and isinstance(value, float | int):
            value = {**old, "share": value}
        elif isinstance(old, Mapping) and isinstance(value, Mapping):
            value = merge(old, value)
        merged[key] = value
    return merged


def override(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `base` with `changes` as `merge` does, but a new choice of languages or fonts replaces the old whole."""
    replaced = {"languages", "font_families"}.intersection(changes) | (
        {"font_families"} if "fonts" in changes else set()
    )
    return merge({name: value for name, value in base.items() if name not in replaced}, changes)


def flatten(tables: Mapping[str, Any]) -> dict[str, Any]:
    """Return the nested settings `tables` under their dotted names."""
    flat: dict[str, Any] = {}
    for key, value in tables.items():
        if isinstance(value, Mapping) and value:
            flat |= {f"{key}.{name}": item for name, item in flatten(value).items()}
        else:
            flat[key] = value
    return flat
