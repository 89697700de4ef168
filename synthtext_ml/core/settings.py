"""The settings that say how samples look, but for the effects, which `generation.recipe` adds to these sections."""

from typing import Annotated, Literal, Self

from PIL import ImageColor
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from synthtext_ml.core.setting_types import Range, Section, Share, as_list
from synthtext_ml.core.text_settings import MAX_LABEL_LENGTH

SignKindName = Literal["plate", "banner", "board", "poster", "shop-front", "arch", "badge"]


def _color_name(color: object) -> object:
    """Accept [red, green, blue] beside CSS names and codes."""
    return "rgb({}, {}, {})".format(*color) if isinstance(color, list | tuple) and len(color) == 3 else color


def _hex_code(name: str) -> str:
    try:
        red, green, blue = ImageColor.getrgb(name.strip())[:3]
    except ValueError:
        red = green = blue = 256
    if max(red, green, blue) > 255:
        raise ValueError("a color is a name such as navy, a code such as #ffcc00, or [red, green, blue] from 0 to 255")
    return f"#{red:02x}{green:02x}{blue:02x}"


ColorName = Annotated[str, BeforeValidator(_color_name), AfterValidator(_hex_code)]
Colors = Annotated[tuple[ColorName, ...], BeforeValidator(as_list)]


class Palette(Section):
    """The user's own colors. Whatever is left out keeps natural colors."""

    text: Colors = ()
    background: Colors = ()
    pairs: tuple[tuple[ColorName, ColorName], ...] = ()

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.pairs and (self.text or self.background):
            raise ValueError("give either pairs, or text and background palettes")
        return self


def _colors(value: object) -> object:
    if isinstance(value, str) and value.lower() in ("natural", "black"):
        return value.lower()
    return Palette.model_validate(value if isinstance(value, dict | Palette) else {"text": value})


def _dump_colors(value: object) -> object:
    return value.model_dump() if isinstance(value, Palette) else value


class LayoutSettings(Section):
    """How text lies on its surface."""

    angle: Range[Annotated[float, Field(ge=-180, le=180)]] | None = Field(
        default=None,
        description="Degrees counterclockwise, within the surface. By default text is level on walls, sometimes turned "
        "on floors, and slightly tilted in crops. A steep angle leaves out words too long to stay legible in a crop's "
        "height, and the run says so",
    )
    perspective: bool = Field(default=True, description="If false, text faces the camera")
    spacing: Range[Annotated[float, Field(ge=0, le=2)]] = Field(
        default=(0.02, 0.3), description="The ems that `spaced` adds between letters"
    )


class StyleSettings(Section):
    """How text is painted."""

    colours: Annotated[
        Literal["natural", "black"] | Palette, PlainValidator(_colors), PlainSerializer(_dump_colors)
    ] = Field(
        default="natural",
        description="`natural` sign colors that stand out from the surface, `black` text, or "
        "[your own colors](recipes.md#colors)",
    )
    opacity: Range[Annotated[float, Field(ge=0.3, le=1)]] = Field(default=(0.85, 1.0), description="Of the paint")
    min_contrast: Annotated[float, Field(ge=0, le=150)] = Field(
        default=30,
        description="The least [contrast](labels.md#legibility) of large, sharp text, in gray levels out of 255",
    )
    min_size: Annotated[float, Field(ge=0.5, le=4)] = Field(
        default=1, description="The least [size](labels.md#legibility) after blur, as a share of a comfortable size"
    )


class SceneSettings(Section):
    """What a scene holds."""

    size: Annotated[int, Field(ge=128, le=4096)] = Field(
        default=640, description="The longer side, from 128 to 4,096. Also `--size`"
    )
    background: Literal["photo", "white"] = Field(default="photo", description="Or `white`, a 4:3 page")
    photo_text: Literal["avoid", "ignore"] = Field(
        default="avoid",
        description="[Text that is in the photo already](surfaces.md#text-in-the-photos) is kept clear of and marked "
        "don't-care. With `ignore` it is neither",
    )
    words: Range[Annotated[int, Field(ge=1, le=500)]] | None = Field(
        default=None,
        description="Legible words in every scene, up to 500. By default a scene aims at 12 to 28, and takes what its "
        "photo has room for",
    )
    text_height: Range[Annotated[float, Field(ge=6, le=2048)]] | None = Field(
        default=None,
        description="The height in pixels of a word's quad, or the width of a vertical one. By default from 6 to a "
        "third of `size`",
    )
    lines: Range[Annotated[int, Field(ge=1, le=20)]] = Field(default=(1, 6), description="In a block or on a sign")
    vertical: Share = Field(default=0, description="The share of Chinese, Japanese and Korean set in columns")
    signs: Share = Field(
        default=0,
        description="The share of a scene's words that it tries to put on [signs](recipes.md#signs). Words that find "
        "no room there are painted",
    )
    sign_kinds: Annotated[tuple[SignKindName, ...], BeforeValidator(as_list), Field(min_length=1)] = Field(
        default=("plate", "banner", "board", "poster"), description="The kinds of sign that may be used"
    )
    close_ups: Share = Field(
        default=0, description="The share of scenes, on any photo, with [large signs in front](recipes.md#signs) of it"
    )
    negatives: Share = Field(
        default=0,
        description="The share of scenes, on any photo, with few words or none. There are none if you set `words`",
    )
    occlusion: bool = Field(
        default=False,
        description="Signs may pass behind nearer things, which [hide words](labels.md#hidden-words). Not if "
        "you set `words`",
    )
    cut: Share = Field(
        default=0, description="Of the signs beside the frame, the share that run out of it. None if you set `words`"
    )
    tilted: Share = Field(
        default=0,
        description="The share of painted blocks that are set at an angle. In a tall, narrow room, text is sideways "
        "three times as often. Not if you set `layout.angle`",
    )
    plain_small_print: bool = Field(
        default=False,
        description="The small lines under a sign's heading seldom have effects: for them, the share of each effect on "
        "text is squared",
    )
    english: Share = Field(
        default=0,
        description="The share of scenes whose second language is English, if that is among your `languages` and you "
        "give them no weights",
    )
    match_photo: bool = Field(
        default=False, description="Boards get the photo's own noise and range of tones, and boards and text its blur"
    )


class WordSettings(Section):
    """What a crop holds."""

    height: Annotated[int, Field(ge=16, le=512)] = Field(
        default=32, description="From 16 to 512. A vertical crop is this wide instead. Also `--height`"
    )
    background: Literal["photo", "plain", "white"] = Field(default="photo", description="Or `plain`, or `white`")
    margin: Range[Annotated[float, Field(ge=0, le=1)]] = Field(
        default=(0.0, 0.24), description="On each side, as a share of the text's height. Some crops are tight all round"
    )
    vertical: Share = Field(default=0, description="The share of Chinese, Japanese and Korean set in a column")


class LineSettings(Section):
    """What a crop of a whole line says. It looks as the `words` section says."""

    words: Range[Annotated[int, Field(ge=1, le=50)]] | None = Field(
        default=None, description="Words in a line, up to 50; 3 to 10 if no length is given. Also `--words`"
    )
    characters: Range[Annotated[int, Field(ge=1, le=MAX_LABEL_LENGTH)]] | None = Field(
        default=None,
        description="Code points in a line, spaces included, up to 200; by default `text.length`. Also `--characters`",
    )
    running: Share | None = Field(
        default=None,
        description="The share cut from running text; the rest join a list's entries. By default 0.25 of bundled "
        "text, and of yours the share of the corpora that are running text",
    )


class OutputSettings(Section):
    """What is stored."""

    masks: bool = Field(default=False, description="Store the ink's coverage of each pixel. Also `--masks`")
    quality: Annotated[int, Field(ge=75, le=100)] = Field(default=90, description="Of the stored JPEG, from 75 to 100")


class Look(Section):
    """The sections that planning reads."""

    layout: LayoutSettings = LayoutSettings()
    style: StyleSettings = StyleSettings()
    scenes: SceneSettings = SceneSettings()
    words: WordSettings = WordSettings()
