"""Self-contained HTML pages: their pictures and fonts are inside them, and they run no script."""

import io
import unicodedata
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import regex
from markupsafe import Markup
from PIL import Image

from synthtext_ml.core.paths import new_text_file
from synthtext_ml.text.unicode.bidi import is_right_to_left
from synthtext_ml.text.unicode.scripts import describe
from synthtext_ml.visualize.page_fonts import fonts_for

PAGE_SUFFIXES = (".html", ".htm")
CROP_BOX = (640, 96)
"""The most pixels that are kept of a crop."""
MAX_SHOWN_LENGTH = 200

_CONTROL = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]")


@dataclass(frozen=True)
class Picture:
    """An image as a data `url`, and the `width` in CSS pixels at which to show it."""

    url: str
    width: int


def picture(image: Image.Image, width: int | None = None) -> Picture:
    """Return an `image` for a page, to be shown at its own size or at that `width`."""
    image.save(file := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return Picture(f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}", width or image.width)


def crop_picture(crop: np.ndarray, height: int = 48) -> Picture:
    """Return a `crop` for a page, to be shown at that `height`, or at twice that if it is a column."""
    image = Image.fromarray(crop)
    image.thumbnail(CROP_BOX)
    height *= 2 if image.height > 2 * image.width else 1
    return picture(image, max(1, round(height * image.width / image.height)))


def write_page(path: Path, template: str, **values: Any) -> None:
    """Write a new page. Every value is escaped.

    Args:
        path: The file.
        template: A file name in `templates`.
        values: The template's variables.
    """
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "label": _label,
        "character": _character,
        "number": "{:,}".format,
        "percent": "{:.1%}".format,
    }
    page = environment.get_template(template, globals=values | {"name": path.stem})
    fonts = [b64encode(font).decode() for font in fonts_for(page.render(fonts=[]))]
    with new_text_file(path) as file:
        file.write(page.render(fonts=fonts))


def _label(text: str, language: str = "") -> Markup:
    """A user's text, isolated in its own direction. Controls, which could hide it or reorder the page, are named."""
    shown = text if len(text) <= MAX_SHOWN_LENGTH else f"{text[:MAX_SHOWN_LENGTH]}…"
    shown = _CONTROL.sub(lambda match: f"<U+{ord(match[0]):04X}>", shown)
    lang = Markup(' lang="{}"').format(language) if language else ""
    return Markup('<bdi dir="{}"{}>{}</bdi>').format("rtl" if is_right_to_left(text) else "ltr", lang, shown)


def _character(character: str) -> Markup:
    """One character, with its name as a tooltip, since many look alike."""
    category = unicodedata.category(character)
    shown = "␣" if character == " " else f"U+{ord(character):04X}" if category[0] in "CZ" else character
    base = "\N{NO-BREAK SPACE}" if category[0] == "M" else ""  # Not every font with a mark has the dotted circle.
    return Markup('<span title="{}">{}</span>').format(describe(character), _label(base + shown))
