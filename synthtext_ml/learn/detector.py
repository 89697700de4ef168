"""Finding words with one detector, or several."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from synthtext_ml.core.found import FoundWord
from synthtext_ml.core.geometry import quad_sides
from synthtext_ml.learn.boxes import overlap_groups
from synthtext_ml.learn.data.scene_views import DETECTION_SIZE
from synthtext_ml.learn.east import decode_east
from synthtext_ml.learn.model import Model
from synthtext_ml.learn.nets.pyramid import SIDE_MULTIPLE, STRIDE
from synthtext_ml.learn.pixellink import decode_pixellink
from synthtext_ml.scene.files import resized

DECODERS = {"east": decode_east, "pixellink": decode_pixellink}
SAME_WORD_IOU = 0.3


def detect(model: Model, image: np.ndarray, size: int | None, changes: Mapping[str, float]) -> list[FoundWord]:
    """The words in the image's own pixels, the surest first. `size` is the longer side that the net sees."""
    thresholds = model.thresholds(changes)
    seen = resized(image, size or min(max(image.shape[:2]), DETECTION_SIZE))
    height, width = seen.shape[:2]
    padded = cv2.copyMakeBorder(seen, 0, -height % SIDE_MULTIPLE, 0, -width % SIDE_MULTIPLE, cv2.BORDER_CONSTANT)
    maps = model(padded[None])[0, : -(-height // STRIDE), : -(-width // STRIDE)].cpu().numpy()
    found = []
    for word in DECODERS[model.spec.kind](maps, thresholds):
        word.quad *= np.array([image.shape[1] / width, image.shape[0] / height], np.float32)
        sides = quad_sides(word.quad[None])[0].round(2)
        if sides.min() >= thresholds["min_side"] and sides.prod() >= thresholds["min_area"]:
            found.append(word)
    return _surest_first(found)


def combine(findings: Sequence[list[FoundWord]]) -> list[FoundWord]:
    """All that any detector found. Of two boxes on one word, the surer stands."""
    found = _surest_first([word for words in findings for word in words])
    if len(findings) == 1 or not found:
        return found
    return [found[group[0]] for group in overlap_groups(np.array([word.quad for word in found]), SAME_WORD_IOU)]


def _surest_first(found: list[FoundWord]) -> list[FoundWord]:
    return sorted(found, key=lambda word: -word.confidence)
