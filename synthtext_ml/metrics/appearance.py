"""How a crop looks, measured from its pixels alone, and how far apart two distributions of a measure are."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

HEIGHT = 32
"""Crops are measured at the height at which recognizers see them."""
MAX_ASPECT = 64
FINE, COARSE = 0.6, 1.0
"""The sigmas of the two smoothings whose gradients are compared."""
SLOPE_POWER, SHARP_VARIANCE = 1.2, 0.77
"""Both were fitted to clean generated words. The power would be 2 for a lone edge and 1 for a hairline, and strokes lie
between. The variance is that of sharp text, which square pixels and the gradient's kernel give some width."""
MAX_BLUR, MAX_MARGIN = 4, 1.5
NEIGHBORHOOD = 21
WIDER_THAN_STROKES = np.ones((15, 15), np.uint8)
MIDDLE_ROWS = slice(6, -6)
"""These set the threshold of the ink, since a rule above or below may be much stronger than the text."""
MIN_PIECE = 0.02
"""A piece of ink with less than this share of the largest one's area is taken for noise."""

Color = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Appearance:
    """The measures of one crop.

    Attributes:
        height: In pixels.
        aspect: Its width over its height.
        side_margin: The mean of the space left and right of the text, as a share of the text's height, up to 1.5.
        top_margin: Likewise, above and below.
        contrast: The difference in gray levels between the middle of the strokes and the background.
        light_text: Whether the text is lighter than the background.
        blur: The sigma of a Gaussian that would make sharp edges as soft, in pixels at a height of 32, up to 4.
        brightness: The background's gray level.
        chroma: The greatest minus the least channel, in the text's color or the background's, whichever has more.
        text_color: Red, green and blue, from 0 to 255.
        background_color: Likewise.
    """

    height: int
    aspect: float
    side_margin: float
    top_margin: float
    contrast: float
    light_text: bool
    blur: float
    brightness: float
    chroma: float
    text_color: Color
    background_color: Color


def measure_crop(image: np.ndarray) -> Appearance:
    """Measure a crop of horizontal text. One with no text at all gets no contrast, margins or blur.

    >>> crop = np.full((32, 96, 3), 200, np.uint8)
    >>> crop[8:24, 8:88:8] = crop[8:24, 9:89:8] = 50
    >>> found = measure_crop(crop)
    >>> found.contrast, found.light_text, found.top_margin
    (150.0, False, 0.5)

    Args:
        image: RGB uint8 pixels, of any size.
    """
    height, width = image.shape[:2]
    size = min(max(round(width * HEIGHT / height), 4), MAX_ASPECT * HEIGHT), HEIGHT
    pixels = cv2.resize(image, size, interpolation=cv2.INTER_AREA if height > HEIGHT else cv2.INTER_CUBIC)
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    light_text = _is_light_on_dark(gray)
    # The top-hat keeps what is as thin as a stroke, and so drops glare, shadows and the edges of signs.
    strength = cv2.morphologyEx(gray, cv2.MORPH_TOPHAT if light_text else cv2.MORPH_BLACKHAT, WIDER_THAN_STROKES)
    ink = strength > cv2.threshold(strength[MIDDLE_ROWS], 0, 1, cv2.THRESH_OTSU)[0]
    if ink.all() or not ink.any():
        text = background = np.ones_like(ink)
        margins, blur = (0.0, 0.0), 0.0
    else:
        letters = _letters(ink)
        text = letters & (strength >= np.quantile(strength[letters], 0.6))
        around = (cv2.dilate(letters.astype(np.uint8), WIDER_THAN_STROKES) > 0) & ~ink
        background = around & (strength <= np.quantile(strength[around], 0.7))
        margins, blur = _margins(letters), _blur(gray.astype(np.float32))
    colors = [_mean_color(pixels, part) for part in (text, background)]
    brightness = float(gray[background].mean())
    contrast = abs(float(gray[text].mean()) - brightness)
    chroma = float(max(max(color) - min(color) for color in colors))
    return Appearance(height, width / height, *margins, contrast, light_text, blur, brightness, chroma, *colors)


def distribution_distance(first: Sequence[float] | Sequence[str], second: Sequence[float] | Sequence[str]) -> float:
    """Return the earth mover's distance: the least mean change that turns one sample's values into the other's.

    For numbers it is in their own unit, and keeps growing as the samples move apart. For names, any change counts 1,
    so it is the share of values that must change.

    >>> distribution_distance([1, 2], [4, 5]), distribution_distance(["a", "a", "a", "b"], ["a", "b"])
    (3.0, 0.25)

    Args:
        first: Numbers, or names. There must be at least one.
        second: Values of the same kind, in any number.
    """
    if isinstance(first[0], str):
        ours, theirs = Counter(first), Counter(second)
        return sum(abs(ours[name] / len(first) - theirs[name] / len(second)) for name in ours | theirs) / 2
    from scipy.stats import wasserstein_distance  # slow to import

    return float(wasserstein_distance(first, second))


def _is_light_on_dark(gray: np.ndarray) -> bool:
    """The background is the median of a neighborhood. The middle rows, which hold the text, count most."""
    above_background = gray.astype(np.float32) - cv2.medianBlur(gray, NEIGHBORHOOD)
    return bool(above_background.sum(1) @ np.hanning(HEIGHT) > 0)


def _letters(ink: np.ndarray) -> np.ndarray:
    """The ink without specks, and without what reaches in from the frame, such as rules and neighboring lines."""
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    left, top, width, height, area = boxes[1:].T
    right, bottom = left + width, top + height
    off_center = ((top == 0) & (bottom < 0.4 * HEIGHT)) | ((bottom == HEIGHT) & (top > 0.6 * HEIGHT))
    sliver = ((left == 0) | (right == ink.shape[1])) & (width < 0.1 * HEIGHT)
    if not (kept := ~off_center & ~sliver).any():
        return ink
    kept &= area >= MIN_PIECE * area[kept].max()
    return np.asarray(np.r_[False, kept][pieces])


def _margins(letters: np.ndarray) -> tuple[float, float]:
    _, _, width, height = cv2.boundingRect(letters.astype(np.uint8))
    return min((letters.shape[1] - width) / 2 / height, MAX_MARGIN), min((HEIGHT - height) / 2 / height, MAX_MARGIN)


def _blur(gray: np.ndarray) -> float:
    """Smoothing flattens a sharp edge more than a soft one: the steepest slope falls as a power of the total sigma."""
    fine, coarse = (_slope(cv2.GaussianBlur(gray, (9, 9), sigma)) for sigma in (FINE, COARSE))
    edges = fine >= np.quantile(fine, 0.95)
    ratio = float(fine[edges].sum() / (coarse[edges].sum() + 1e-6)) ** SLOPE_POWER
    variance = (COARSE**2 - ratio * FINE**2) / max(ratio - 1, 1e-6) - SHARP_VARIANCE
    return min(math.sqrt(max(variance, 0)), MAX_BLUR)


def _slope(gray: np.ndarray) -> np.ndarray:
    return cv2.magnitude(cv2.Sobel(gray, -1, 1, 0, ksize=1), cv2.Sobel(gray, -1, 0, 1, ksize=1))


def _mean_color(pixels: np.ndarray, part: np.ndarray) -> Color:
    red, green, blue, _ = map(round, cv2.mean(pixels, part.astype(np.uint8)))
    return red, green, blue
