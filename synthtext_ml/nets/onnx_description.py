"""What a program needs to know to run an exported model: its input, its output, and how to decode that."""

from typing import Any, cast

from synthtext_ml.core.rectify import MARGIN
from synthtext_ml.nets.backbones.pyramid import SIDE_MULTIPLE, STRIDE
from synthtext_ml.nets.detection.pixellink_decoder import NEIGHBORS
from synthtext_ml.nets.kinds import DETECTORS
from synthtext_ml.nets.model import Model
from synthtext_ml.nets.recognition.preprocess import EXTRA_WIDTH, WIDTH_MULTIPLE, WIDTH_PER_ASPECT, InputFormat

FORMAT = "synthtext-ml onnx description 1"
_CELL = f"The cell in row r and column c is centered on the pixel position ({STRIDE} (c + 0.5), {STRIDE} (r + 0.5))."
_OUTPUTS = {
    "east": (
        "(n, height / 4, width / 4, 6): a text score; the distances in pixels to the box's left, top, right and "
        "bottom, along its own axes; and its angle in radians, clockwise on the screen.",
        [
            _CELL,
            "Keep the cells whose score is at least `score`. Each predicts the box of its word.",
            "Average the boxes of each word's cells, as by locality-aware NMS with `merge_iou` and `nms_iou`.",
            "Drop boxes thinner than `min_side`, and grow the rest by `margin` times their thickness.",
        ],
    ),
    "pixellink": (
        f"(n, height / 4, width / 4, 9): logits of text, and of the links to the cells at (rows, columns) {NEIGHBORS}.",
        [
            _CELL,
            "Apply the sigmoid. Keep the cells whose text probability is at least `pixel`.",
            "Join two of them if either one's link to the other is at least `link`.",
            "Take each component's minimum-area rectangle, and drop those under `min_side` or `min_area`.",
        ],
    ),
    "script-id": ("(n, labels): logits.", ["The script is the label with the greatest logit."]),
    "recognizer": (
        "(n, width / 4, 1 + labels): logits. Class 0 is the CTC blank, and class k is labels[k - 1].",
        [
            "Take the greatest class of each frame, merge repeats, and drop blanks.",
            "Characters run from left to right. Reorder right-to-left text by the Unicode bidirectional algorithm.",
            "In a photo, drop a word if its characters' geometric mean probability is under `text_confidence`.",
        ],
    ),
}


def describe(model: Model) -> dict[str, Any]:
    """Return a model's labels and thresholds, and its pre- and post-processing in numbers and in words.

    Args:
        model: The model.
    """
    output, decoding = _OUTPUTS[model.spec.kind]
    inputs = _photo_input() if model.spec.kind in DETECTORS else _crop_input(cast(InputFormat, model.net.inputs))
    return {
        "format": FORMAT,
        **model.spec.model_dump(),
        "input": inputs,
        "output": {"shape": output, "steps": decoding},
    }


def _photo_input() -> dict[str, Any]:
    return {
        "shape": "(n, height, width, 3), uint8",
        "side_multiple": SIDE_MULTIPLE,
        "steps": ["Take RGB pixels.", "Pad the right and the bottom with black, to multiples of `side_multiple`."],
    }


def _crop_input(inputs: InputFormat) -> dict[str, Any]:
    width_per_aspect, extra_width = (WIDTH_PER_ASPECT, EXTRA_WIDTH) if inputs.is_rectified else (inputs.height, 0)
    return {
        "shape": "(n, 1, height, width), float32",
        "height": inputs.height,
        "width_per_aspect": width_per_aspect,
        "extra_width": extra_width,
        "crop_margin": MARGIN,
        "steps": [
            "Cut the word out with `crop_margin` times its thickness on each side.",
            "Turn a column so that its top is at the left.",
            "Convert it to gray: 0.299 R + 0.587 G + 0.114 B.",
            "Resize it to `height`, and to a width of `width_per_aspect` times its aspect ratio, plus `extra_width`.",
            "Subtract the mean, and divide by the standard deviation plus 2.",
            f"The width must be at least {2 * WIDTH_MULTIPLE}. To share a batch, crops are "
            + ("stretched to one width." if inputs.is_rectified else "padded on the right with zeros."),
        ],
    }
