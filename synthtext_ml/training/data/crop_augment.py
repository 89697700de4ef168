"""Cutting training crops from samples of either kind, and augmenting them."""

from collections.abc import Iterator

import cv2
import numpy as np

from synthtext_ml.core.geometry import box_quads, project
from synthtext_ml.core.rectify import MARGIN, crop_quad
from synthtext_ml.core.sample import Kind, Sample, Word
from synthtext_ml.nets.recognition.preprocess import HEIGHT, InputFormat

WARP_PROBABILITY = 0.06
CLIP_PROBABILITY = 0.25
SLOPE_PROBABILITY = 0.1
BLUR_PROBABILITY = 0.15
SPREAD_PROBABILITY = 0.12


def word_crops(sample: Sample, kind: Kind, rng: np.random.Generator | None = None) -> Iterator[tuple[np.ndarray, Word]]:
    """Yield a crop as it is, or each legible word of a scene cut out, with its label.

    Args:
        sample: The crop or scene.
        kind: Which of the two it is.
        rng: If given, the margins vary, as a detector's would.
    """
    if kind == "words":
        yield sample.image, sample.words[0]
        return
    for word in sample.words:
        if not word.ignore:
            quad, margins = word.quad, MARGIN if rng is None else rng.uniform(0, 2.5 * MARGIN, 4)
            yield crop_quad(sample.image, quad, margins), word


def empty_crop(scene: Sample, rng: np.random.Generator) -> np.ndarray | None:
    """Return a random word-shaped crop of a scene, or None if that crop touches text.

    Args:
        scene: The scene.
        rng: The source of randomness.
    """
    height = rng.uniform(12, 48)
    size = np.array([height * rng.uniform(1, 5), height])
    corner = rng.random(2) * (scene.image.shape[1::-1] - size)
    if any((word.quad.max(0) > corner).all() and (word.quad.min(0) < corner + size).all() for word in scene.words):
        return None
    return crop_quad(scene.image, box_quads(np.r_[corner, corner + size][None])[0], 0)


def varied_line(
    crop: np.ndarray, inputs: InputFormat, rng: np.random.Generator, points: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray | None]:
    """Return a crop as a gray line, with random stretch, perspective, clipping, blur, stroke width and inversion.

    Args:
        crop: An RGB crop.
        inputs: The network's input format.
        rng: The source of randomness.
        points: Positions (n, 2), as shares of the crop's width and height. They are returned as they lie in the line.
    """
    stretch, invert, warp, blur = rng.random(4).tolist()
    line, height = inputs.line(crop, 0.82 * 1.55**stretch), inputs.height
    if warp < WARP_PROBABILITY + CLIP_PROBABILITY + SLOPE_PROBABILITY:
        corners = box_quads(np.array([[0, 0, line.shape[1], height]], np.float32))[0]
        # A box that is too tight shaves the letters, but must lose none.
        least, most = (-0.08, 0) if warp < CLIP_PROBABILITY else (-0.02, 0.2)
        moved = corners + np.sign(corners - 1) * rng.uniform(least, most, (4, 2)) * min(line.shape)
        if warp > WARP_PROBABILITY + CLIP_PROBABILITY:
            # The upright box around a word that climbs or falls is taller, and so the word is smaller in it.
            lift = rng.uniform(0.1, 0.6) * min(line.shape)
            moved[:, 1] = corners[:, 1] + lift * np.array((-1, 0, 1, 0) if rng.random() < 0.5 else (0, -1, 0, 1))
            corners[:, 0] *= (height / (height + lift)) ** 0.5
        homography = cv2.getPerspectiveTransform(moved.astype(np.float32), corners)
        size = max(2, round(corners[1, 0])), height
        if points is not None:
            points = project(points * line.shape[::-1], homography) / size
        line = cv2.warpPerspective(line, homography, size, borderMode=cv2.BORDER_REPLICATE)
    if blur < BLUR_PROBABILITY:
        sigma = height * rng.uniform(0.015, 0.045)
        line = cv2.GaussianBlur(line, (0, 0), sigma * (HEIGHT / height if inputs.is_rectified else 1), sigmaY=sigma)
    if blur > 1 - SPREAD_PROBABILITY:
        # Light or ink spreads, and leaves strokes thicker or thinner.
        line = (cv2.dilate if rng.random() < 0.5 else cv2.erode)(line, np.ones((2, 2), np.uint8))
    return ~line if invert < 0.3 else line, points
