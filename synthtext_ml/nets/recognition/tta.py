"""Test-time augmentation for crops that are read with low confidence."""

from collections.abc import Iterator

import cv2
import numpy as np

from synthtext_ml.nets.recognition.preprocess import InputFormat

SLOPE = 0.45
"""The assumed rise of a sloping word from end to end, as a share of the crop's height."""
MAX_FORESHORTENED_ASPECT = 3
"""A crop's width over its height, below which it may hold a long word seen from the side."""


def tta_views(crop: np.ndarray, inputs: InputFormat) -> Iterator[np.ndarray]:
    """Yield eight gray lines: two stretches, principal color, inverted, blurred, padded, and two deskewed.

    Args:
        crop: An RGB uint8 word crop.
        inputs: The network's input format.
    """
    yield inputs.line(crop, 1.45)
    yield inputs.line(crop, 2.1 if crop.shape[1] < MAX_FORESHORTENED_ASPECT * len(crop) else 0.7)
    yield inputs.line(_principal_color(crop))
    yield ~inputs.line(crop, 1.15)
    yield cv2.GaussianBlur(inputs.line(crop, 0.9), (3, 3), 0.8)
    margin = max(1, len(crop) // 10)
    yield inputs.line(cv2.copyMakeBorder(crop, margin, margin, margin, margin, cv2.BORDER_REPLICATE), 1.1)
    for slope in SLOPE, -SLOPE:
        yield inputs.line(_deskew(crop, slope), 1.1)


def _principal_color(crop: np.ndarray) -> np.ndarray:
    """Project the colors onto their first principal component, since red on gray nearly vanishes in plain gray."""
    pixels = crop.reshape(-1, 3).astype(np.float32)
    pixels -= pixels.mean(0)
    axis = np.linalg.eigh(pixels.T @ pixels)[1][:, -1]
    levels = (pixels @ (axis if axis.sum() > 0 else -axis)).reshape(crop.shape[:2])
    return cv2.cvtColor(cv2.normalize(levels, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U), cv2.COLOR_GRAY2RGB)


def _deskew(crop: np.ndarray, slope: float) -> np.ndarray:
    height, width = crop.shape[:2]
    kept = max(1, round(height * (1 - 0.8 * abs(slope))))
    inverse = np.array(((1, 0, 0), (slope * height / width, 1, (height - kept - slope * height) / 2)))
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpAffine(crop, inverse, (width, kept), flags=flags, borderMode=cv2.BORDER_REPLICATE)
