"""The options that several commands share, and the recipe that they add up to."""

import functools
import inspect
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synthtext_ml.core.errors import InputError

if TYPE_CHECKING:
    from synthtext_ml.generation.recipe import Recipe

Workers = Annotated[int | None, typer.Option(min=1, help="Processes; by default one for each core.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Scheduler = Annotated[str | None, typer.Option(help="The address of a Dask scheduler, whose workers do the work.")]
DepthModel = Annotated[
    str | None,
    typer.Option(help="A Hugging Face id or folder, or a run of `train depth`."),
]
Fonts = Annotated[list[Path] | None, typer.Option(help="A font file or folder, in place of the bundled fonts.")]
TrustFont = Annotated[
    list[str] | None, typer.Option(help="Vouch for a font that validation refuses: its file or family name, or a glob.")
]
Plugin = Annotated[
    list[Path] | None,
    typer.Option(help="A Python file of yours that registers effects, text sources or export formats. It is run."),
]

TEXT_VALUED = (
    *(f"text.{name}" for name in ("alphabet", "pattern_kinds", "regex", "sheet", "encoding")),
    *("fonts", "trusted_fonts", "corpus", "backgrounds"),
)
"""Settings whose values stay as typed, even if they look like numbers."""
LINE_OPTIONS = ("words", "characters")


def build_recipe(
    languages: Annotated[str | None, typer.Option(help="Tags, with weights if you like: ar,bn or ar=3,en=1.")] = None,
    fonts: Fonts = None,
    font_families: Annotated[
        str | None, typer.Option(help="Only these families or styles, with weights if you like: segment=3,Oswald.")
    ] = None,
    trust_font: TrustFont = None,
    corpus: Annotated[
        list[Path] | None, typer.Option(help="A text file, table or folder, in place of the bundled text.")
    ] = None,
    text_column: Annotated[
        str | None,
        typer.Option(help="The corpus's text column: a number from 1, a heading, or 'line' for whole lines."),
    ] = None,
    count_column: Annotated[
        str | None, typer.Option(help="The corpus's count column: a number from 1, a heading, or 'none'.")
    ] = None,
    regex: Annotated[list[str] | None, typer.Option(help="Draw text that matches this regular expression.")] = None,
    backgrounds: Annotated[
        list[Path] | None,
        typer.Option(help="A folder of photos, or SynthText's dset.h5, in place of the bundled ones."),
    ] = None,
    depth_model: DepthModel = None,
    seed: Annotated[int | None, typer.Option(help="Another seed gives other samples. [default: 0]")] = None,
    preset: Annotated[str | None, typer.Option(help="realistic (the default), e2e-mlt or clean.")] = None,
    recipe: Annotated[
        Path | None, typer.Option(help="A TOML file of settings, or a name that `recipes` lists. Options override it.")
    ] = None,
    plugin: Plugin = None,
    size: Annotated[int | None, typer.Option(help="A scene's longer side. [default: 640]")] = None,
    height: Annotated[int | None, typer.Option(help="A crop's height. [default: 32]")] = None,
    words: Annotated[str | None, typer.Option(help="Words in a line, as in 5 or 3-10. [default: 3-10]")] = None,
    characters: Annotated[str | None, typer.Option(help="Characters in a line, as in 40 or 20-60.")] = None,
    masks: Annotated[bool, typer.Option("--masks", help="Store a mask of the text with each image.")] = False,
    settings: Annotated[list[str] | None, typer.Option("--set", help="Any setting, as in layout.curved=0.5.")] = None,
) -> "Recipe":
    """Make the recipe that the shared command-line options describe. Each argument's help text says what it is."""
    from synthtext_ml.core.recipe import merge
    from synthtext_ml.generation.recipe import Recipe

    load_plugins(plugin)
    options: dict[str, Any] = {
        "languages": languages,
        "fonts": fonts or None,
        "font_families": font_families,
        "trusted_fonts": trust_font or None,
        "corpus": corpus or None,
        "text.column": text_column,
        "text.count_column": count_column,
        "text.regex": regex or None,
        "backgrounds": backgrounds or None,
        "depth_model": depth_model,
        "seed": seed,
        "preset": preset,
        "scenes.size": size,
        "words.height": height,
        "lines.words": _parse_range("--words", words),
        "lines.characters": _parse_range("--characters", characters),
        "output.masks": masks or None,
    }
    given: dict[str, Any] = {}
    for name, value in [*options.items(), *map(_parse_setting, settings or ())]:
        if value is not None:
            given = merge(given, functools.reduce(lambda inner, key: {key: inner}, reversed(name.split(".")), value))
    return Recipe.load(recipe, given) if recipe else Recipe(**given)


def load_plugins(paths: list[Path] | None) -> None:
    """Run the files at `paths`, which were given to `--plugin`."""
    for path in paths or ():
        from synthtext_ml.generation.plugins import load_plugin_file

        load_plugin_file(path)


def takes_recipe(*left_out: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the options of `build_recipe`, but for some, in place of its `recipe` parameter.

    A `load_recipe` parameter receives a function that reads a recipe file as if it were given to `--recipe`.

    Args:
        *left_out: The names of the options that the command does not take.
    """
    shared = {
        name: option for name, option in inspect.signature(build_recipe).parameters.items() if name not in left_out
    }

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command, assigned=("__name__", "__doc__"))
        def with_recipe(**options: Any) -> None:
            given = {name: options.pop(name) for name in shared}
            if "load_recipe" in parameters:
                options["load_recipe"] = lambda path: build_recipe(**given | {"recipe": path})
            command(recipe=build_recipe(**given), **options)

        parameters = inspect.signature(command).parameters
        own = [option for name, option in parameters.items() if name not in ("recipe", "load_recipe")]
        options = [option.replace(kind=inspect.Parameter.KEYWORD_ONLY) for option in (*own, *shared.values())]
        vars(with_recipe)["__signature__"] = inspect.Signature(options)
        with_recipe.__annotations__ = {option.name: option.annotation for option in options}
        return with_recipe

    return decorate


def _parse_range(option: str, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d{1,9})(?:\s*(?:[-,:]|\.\.)\s*(\d{1,9}))?\s*", text)):
        raise InputError(f"{option} takes a number or a range, as in 5 or 3-10, and was given '{text}'.")
    return int(match[1]), int(match[2] or match[1])


def _parse_setting(setting: str) -> tuple[str, Any]:
    name, equals, text = setting.partition("=")
    name = name.strip()
    if not equals:
        raise InputError(f"--set takes name=value, as in layout.curved=0.5, and was given '{setting}'.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return name, text
    is_text = isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))
    return name, text if name in TEXT_VALUED and not (is_text and value) else value
