"""Writing docTR's training folders."""

import hashlib
from typing import Any

from synthtext_ml.core.sample import EncodedSample
from synthtext_ml.formats.format import Format, Samples, Target
from synthtext_ml.formats.images import rounded
from synthtext_ml.formats.json_stream import dump_object


def _write(samples: Samples, target: Target) -> None:
    with target.open("labels.json") as file:
        dump_object(((name, _value(sample, target)) for name, sample in target.save_images(samples, "images")), file)


def _value(sample: EncodedSample, target: Target) -> Any:
    if target.kind == "words":
        return target.label(sample.words[0])
    return {
        "img_dimensions": [sample.height, sample.width],
        "img_hash": hashlib.sha256(sample.image).hexdigest(),
        "polygons": [rounded(word.quad) for word in sample.words],
    }


DOCTR = Format(
    {"scenes": _write, "words": _write},
    cannot_hold="a scene's text, don't-care words, scripts, curved outlines, character boxes or masks",
    visual=True,
    has_dont_care=False,
    allows_empty_scenes=False,
    reads_lines=True,
)
