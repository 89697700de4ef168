"""Word crops cut from scenes, and columns laid on their side."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from synthtext_ml.core.geometry import box_quads, project, quad_sides
from synthtext_ml.core.sample import EncodedSample, Sample, Word
from synthtext_ml.formats.format import Samples, Target
from synthtext_ml.formats.images import QUALITY, whole_image

MARGIN = 0.1
"""Left around a word, in thicknesses of its line."""
SOURCES_FILE = "sources.tsv"

Margins = float | np.ndarray
"""One for all sides, or left, top, right and bottom."""


def cut_crops(scenes: Samples, target: Target) -> Iterator[EncodedSample]:
    """The labelled words, upright and straight. A table says which scene and word each crop's number stands for."""
    count = 0
    with target.open(SOURCES_FILE) as sources:
        sources.write("crop\tscene\tword\n")
        for scene in scenes:
            image = scene.decode().image
            for number, word in enumerate(scene.words):
                if word.ignore:
                    target.notes["don't-care words were not cut out"] += 1
                    continue
                pixels, quad = _flattened(image, word.quad) if word.polygon is None else _unbent(image, word.polygon)
                crop = Word(word.text, quad, word.script, word.language, word.font, word.vertical)
                yield Sample(count, pixels, [crop], scene.photo).encode(QUALITY)
                count += 1
                sources.write(f"{count}\t{scene.index}\t{number}\n")


def cut_out(image: np.ndarray, quad: np.ndarray, margins: Margins = MARGIN) -> np.ndarray:
    """A quad's content as an upright rectangle."""
    return _flattened(image, quad, margins)[0]


def laid_down(column: EncodedSample) -> EncodedSample:
    """A crop turned so that its top is at the left, as PaddleOCR turns tall crops before it reads them."""
    image = cv2.rotate(column.decode().image, cv2.ROTATE_90_COUNTERCLOCKWISE)
    word = replace(column.words[0], quad=whole_image(column.height, column.width), polygon=None)
    return Sample(column.index, image, [word], column.photo).encode(QUALITY)


def _frame(width: float, height: float, margins: Margins = MARGIN) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A word's quad within its crop, and the places of the crop's columns and rows, with the word as a unit square."""
    width, height = max(width, 2), max(height, 2)
    left, top, right, bottom = (np.broadcast_to(margins, 4) * min(width, height)).tolist()
    quad = box_quads(np.array([[left, top, left + width, top + height]], np.float32))[0]
    across, down = (
        (np.arange(round(before + side + after)) + 0.5 - before) / side
        for before, side, after in ((left, width, right), (top, height, bottom))
    )
    return quad, across, down


def _flattened(image: np.ndarray, corners: np.ndarray, margins: Margins = MARGIN) -> tuple[np.ndarray, np.ndarray]:
    width, height = quad_sides(corners[None])[0].clip(max=2 * max(image.shape))
    quad, across, down = _frame(width, height, margins)
    homography = cv2.getPerspectiveTransform(whole_image(1, 1), corners.astype(np.float32))
    return _pixels_at(image, project(np.stack(np.meshgrid(across, down), -1), homography)), quad


def _unbent(image: np.ndarray, polygon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    top, bottom = polygon[: len(polygon) // 2], polygon[::-1][: len(polygon) // 2]
    length = np.linalg.norm(np.diff((top + bottom) / 2, axis=0), axis=1).sum()
    quad, across, down = _frame(float(length), float(np.linalg.norm(top - bottom, axis=1).mean()))
    # The margins carry on the first and last segments. SciPy's splines would too, but take 0.3 s to import.
    places = across * (len(top) - 1)
    segments = places.astype(int).clip(0, len(top) - 2)
    upper, lower = (
        edge[segments] + (places - segments)[:, None] * np.diff(edge, axis=0)[segments] for edge in (top, bottom)
    )
    return _pixels_at(image, upper + down[:, None, None] * (lower - upper)), quad


def _pixels_at(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    x, y = (points - 0.5).astype(np.float32).transpose(2, 0, 1)
    return cv2.remap(image, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
