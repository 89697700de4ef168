"""Putting ink on an image, in 8 bits and in place."""

import cv2
import numpy as np

from synthtext_ml.render.colours import Colour, luminance
from synthtext_ml.render.ink import Ink
from synthtext_ml.render.style import Shadow, Style


def surface_behind(image: np.ndarray, ink: Ink) -> tuple[Colour, float]:
    """The mean colour under the ink, and how much its luminance varies there."""
    means, deviations = (values.ravel().tolist() for values in cv2.meanStdDev(image, mask=ink.body))
    return (means[0], means[1], means[2]), luminance((deviations[0], deviations[1], deviations[2]))


def paint(image: np.ndarray, ink: Ink, style: Style, behind: Colour) -> None:
    """`behind` is the surface's mean colour. Where the surface is lighter or darker than that, so is the paint."""
    layers = [(ink.fill, style.fill)] if ink.body is ink.fill else [(ink.body, style.outline), (ink.fill, style.fill)]
    paints = [_paint_over(image, colour, style, luminance(behind)) for _, colour in layers]
    if style.shadow:
        _cast(image, ink.body, style.shadow)
    for (mask, _), layer in zip(layers, paints, strict=True):
        cover = cv2.cvtColor(mask, cv2.COLOR_GRAY2RGB)
        showing = cv2.multiply(image, cv2.bitwise_not(cover), scale=1 / 255)
        cv2.add(showing, cv2.multiply(layer, cover, scale=1 / 255), dst=image)


def _paint_over(image: np.ndarray, colour: Colour, style: Style, level: float) -> np.ndarray:
    """The image as it would look if all of it were painted."""
    rows = []
    for channel, value in enumerate(colour):
        gain = style.opacity * min(style.grain * value / (level + 30), 1.2)
        row = [0.299 * gain, 0.587 * gain, 0.114 * gain, style.opacity * value - gain * level]
        row[channel] += 1 - style.opacity
        rows.append(row)
    return cv2.transform(image, np.array(rows))


def _cast(image: np.ndarray, body: np.ndarray, shadow: Shadow) -> None:
    shift = np.array(((1.0, 0, shadow.x), (0, 1, shadow.y)))
    shade = cv2.warpAffine(body, shift, body.shape[::-1], flags=cv2.INTER_NEAREST)
    if shadow.blur > 0.4:
        shade = cv2.GaussianBlur(shade, (0, 0), shadow.blur)
    light = cv2.convertScaleAbs(shade, alpha=-shadow.strength, beta=255)
    cv2.multiply(image, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), dst=image, scale=1 / 255)
