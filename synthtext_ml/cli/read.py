"""The `read` command, and the options that it shares with `evaluate`."""

import json
import math
import sys
from pathlib import Path
from typing import Annotated

import typer

import synthtext_ml as st
from synthtext_ml.cli.options import Json
from synthtext_ml.cli.train import Device
from synthtext_ml.core.errors import InputError

Models = Annotated[list[Path] | None, typer.Option("--model", help="A training run. Repeat it for each model.")]
Alphabet = Annotated[str, typer.Option(help="Read only these characters, or those of this file.")]
Scripts = Annotated[str, typer.Option(help="Read only these scripts, with digits and symbols: Latn,Arab.")]
DetectSize = Annotated[
    int | None,
    typer.Option(min=32, max=8192, help="The longer side for detection; by default the photo's, up to 1280."),
]
AsLines = Annotated[bool, typer.Option("--lines", help="Group the words into lines, in reading order.")]
Tta = Annotated[bool, typer.Option("--tta", help="Read unsure words again, with test-time augmentation.")]
Thresholds = Annotated[list[str] | None, typer.Option("--threshold", help="One of a model's, as in min_side=6.")]


def read(
    photos: Annotated[list[Path], typer.Argument(help="Photos or cropped words, or folders of them.")],
    models: Models = None,
    draw: Annotated[Path | None, typer.Option(help="A new folder for the photos with their words drawn in.")] = None,
    fonts: Annotated[
        list[Path] | None, typer.Option(help="A font file or folder for --draw, beside the bundled and installed ones.")
    ] = None,
    as_json: Json = False,
    alphabet: Alphabet = "",
    scripts: Scripts = "",
    detect_size: DetectSize = None,
    thresholds: Thresholds = None,
    tta: Tta = False,
    lines: AsLines = False,
    device: Device = "auto",
) -> None:
    """Find and transcribe the words in photos, or read cropped words."""
    from PIL import Image

    from synthtext_ml.core.paths import claim_folder
    from synthtext_ml.core.photo_files import UnreadablePhoto, read_whole_photo
    from synthtext_ml.evaluation.pictures import draw_found
    from synthtext_ml.scene.files import find_photos
    from synthtext_ml.text.fonts.index import index_fonts
    from synthtext_ml.text.unicode.scripts import describe
    from synthtext_ml.visualize.captions import Captions

    paths = find_photos(photos)
    reader = open_reader(models, alphabet, scripts, detect_size, thresholds, device, tta, lines)
    if draw:
        captions = Captions(list(index_fonts(fonts).faces) if fonts else ())
        claim_folder(draw)
    names_clash = len({path.stem.casefold() for path in paths}) < len(paths)
    readings = []
    for number, path in enumerate(paths, 1):
        try:
            image = read_whole_photo(path)
        except UnreadablePhoto as error:
            print(f"Error: {error}", file=sys.stderr)
            continue
        words = reader(image)
        readings.append({"photo": str(path), "words": [word.as_dict() for word in words]})
        if not as_json:
            print(
                f"{path}: {len(words)} {'lines' if lines else 'words'}",
                *(f"  {w.confidence:.2f} {w.script} {w.text}" for w in words),
                sep="\n",
            )
        if draw:
            name = f"{number}-{path.stem}" if names_clash else path.stem
            draw_found(Image.fromarray(image), words, captions).save(draw / f"{name}.png", compress_level=1)
    if draw and captions.missing:
        print(
            f"No font has {describe(min(captions.missing))}, so the pictures show code points. "
            "Give one with --fonts, or run `synthtext-ml fonts install`.",
            file=sys.stderr,
        )
    if as_json:
        print(json.dumps({"version": 1, "photos": readings}))
    if len(readings) < len(paths):
        raise typer.Exit(1)


def open_reader(
    models: list[Path] | None,
    alphabet: str,
    scripts: str,
    size: int | None,
    thresholds: list[str] | None,
    device: str,
    tta: bool,
    lines: bool,
) -> "st.Reader":
    """Build a Reader from the options that `read` and `evaluate` share.

    Args:
        models: Training runs or weights files; by default the bundled models.
        alphabet: The only characters to read, if not empty.
        scripts: The only scripts to read, separated by commas.
        size: The longer side for detection.
        thresholds: Settings of the form name=number.
        device: Where the models run.
        tta: Whether to use test-time augmentation.
        lines: Whether to group words into lines.
    """
    changes = dict(map(_parse_threshold, thresholds or ()))
    names = scripts.replace(",", " ").split()
    return st.Reader(
        models or (),
        alphabet=alphabet,
        scripts=names,
        size=size,
        thresholds=changes,
        device=device,
        tta=tta,
        lines=lines,
    )


def _parse_threshold(setting: str) -> tuple[str, float]:
    name, _, text = setting.partition("=")
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f"--threshold takes name=number, as in min_side=6, and was given '{setting}'.")
    return name.strip(), value
