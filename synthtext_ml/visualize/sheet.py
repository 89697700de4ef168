"""A labeled contact sheet."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from PIL import Image, PngImagePlugin, UnidentifiedImageError

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.images import resized
from synthtext_ml.core.paths import atomic_path
from synthtext_ml.core.sample import UNKNOWN_SCRIPT, Kind, Sample, has_known_language
from synthtext_ml.visualize.captions import Captions

SHEET_SAMPLES = {"scenes": 9, "words": 120}
WIDTH = 1500
SCENE_SIDE = 488
GAP = 8
PAPER, PEN = (245, 245, 245), (20, 20, 20)
SIGNATURE = "synthtext-ml preview"


def contact_sheet(samples: Iterable[Sample], kind: Kind, captions: Captions) -> Image.Image:
    """Draw `samples` of that `kind` with `captions`: scenes with their quads, or crops with their labels."""
    tiles = [_scene_tile(sample, captions) if kind == "scenes" else _crop_tile(sample, captions) for sample in samples]
    places, x, y, bottom = [], GAP, GAP, 0
    for tile in tiles:
        if x > GAP and x + tile.width > WIDTH:
            x, y = GAP, bottom + GAP
        places.append((x, y))
        x, bottom = x + tile.width + GAP, max(bottom, y + tile.height)
    sheet = Image.new("RGB", (WIDTH, bottom + GAP), PAPER)
    for tile, place in zip(tiles, places, strict=True):
        sheet.paste(tile, place)
    return sheet


def check_sheet_path(path: Path) -> None:
    """Refuse a `path` that is not a new PNG file or an earlier sheet."""
    if path.suffix.lower() != ".png":
        raise InputError(f"A preview is a PNG file. Name it {path.with_suffix('.png').name}.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if path.exists() and not _is_sheet(path):
        raise InputError(f"{path} exists and is not an earlier preview. Name another file.")


def save_sheet(sheet: Image.Image, path: Path) -> None:
    """Write `sheet` to `path`, marked so that a later sheet may replace it."""
    check_sheet_path(path)
    signature = PngImagePlugin.PngInfo()
    signature.add_text("Software", SIGNATURE)
    with atomic_path(path) as scratch:
        sheet.save(scratch, "PNG", pnginfo=signature, compress_level=1)


def _is_sheet(path: Path) -> bool:
    try:
        with Image.open(path) as image:
            return image.info.get("Software") == SIGNATURE
    except (UnidentifiedImageError, OSError):
        return False


def _scene_tile(sample: Sample, captions: Captions) -> Image.Image:
    picture = _small_enough_to_outline(sample).draw()
    picture.thumbnail((SCENE_SIDE, SCENE_SIDE))
    return _captioned(picture, [f"{sample.index}:", *sample.text.split("\n")[:6]], "und", captions, picture.width)


def _small_enough_to_outline(sample: Sample) -> Sample:
    """Outlines that were drawn on a large photo would vanish from its tile."""
    if (scale := SCENE_SIDE / max(sample.image.shape)) > 0.7:
        return sample
    words = [
        replace(word, quad=word.quad * scale, polygon=None if word.polygon is None else word.polygon * scale)
        for word in sample.words
    ]
    return replace(sample, image=resized(sample.image, SCENE_SIDE), words=words)


def _crop_tile(sample: Sample, captions: Captions) -> Image.Image:
    word = sample.words[0]
    tag = word.language if has_known_language(word) or word.font else word.script
    texts = [] if word.script == UNKNOWN_SCRIPT else [f"{tag}:"]
    picture = Image.fromarray(sample.image)
    picture.thumbnail((WIDTH - 2 * GAP, SCENE_SIDE))
    return _captioned(picture, [*texts, word.text], word.language or "und", captions, WIDTH)


def _captioned(picture: Image.Image, texts: list[str], language: str, captions: Captions, widest: int) -> Image.Image:
    labels = [Image.fromarray(captions.draw(text, 14, language)) for text in texts]
    width = max(picture.width, min(widest, sum(label.width + GAP for label in labels)))
    tile = Image.new("RGB", (width, picture.height + max(label.height for label in labels)), PAPER)
    tile.paste(picture)
    x = 0
    for label in labels:
        if x + label.width <= width:
            tile.paste(PEN, (x, picture.height), label)
            x += label.width + GAP
    return tile
