"""What light, lens, sensor and compression do to an image. None of it moves a pixel, so labels stay in place."""

import math
from functools import cache

import cv2
import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.images import decode_image, encode_jpeg
from synthtext_ml.core.settings import CameraSettings

NOISE_LENGTH = 1 << 20
NOISE_DEVIATION = 32
LIGHT_FIELDS = 256


def photograph(image: np.ndarray, dice: Dice, settings: CameraSettings, slack: float) -> np.ndarray:
    """`slack` is how many times smaller the text could be and still be read. The effects share it out."""
    height, width = image.shape[:2]
    if dice.chance(settings.light):
        image = _uneven_light(image, dice, 0.25 * min(slack, 2))
    shrink = dice.uniform(1, slack) if dice.chance(settings.low_resolution) and slack > 1.15 else 1
    softness = math.sqrt(max(slack**2 - shrink**2, 0))
    if dice.chance(settings.motion) and softness > 0.8:
        image = cv2.filter2D(image, -1, _streak(dice.integer(0, 11), dice.integer(2, min(round(2.2 * softness), 15))))
        softness /= 2
    if dice.chance(settings.blur):
        image = _blur(image, dice.uniform(0.3, max(0.4, 0.55 * softness)))
    if shrink > 1:
        size = max(2, round(width / shrink)), max(2, round(height / shrink))
        image = cv2.resize(_blur(image, 0.3 * shrink), size)
    if dice.chance(settings.noise):
        image = _noise(image, dice, dice.log_uniform(1, 3.5 * min(slack, 2.5)))
    if dice.chance(settings.jpeg):
        image = decode_image(encode_jpeg(image, dice.integer(35 if softness > 1.5 else 60, 90)))
    if shrink > 1:
        image = cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR if slack > 2 else cv2.INTER_CUBIC)
    return image


def _blur(image: np.ndarray, deviation: float) -> np.ndarray:
    side = 2 * math.ceil(2 * deviation) + 1
    return cv2.GaussianBlur(image, (side, side), deviation)


def _uneven_light(image: np.ndarray, dice: Dice, reach: float) -> np.ndarray:
    field = cv2.convertScaleAbs(dice.pick(_light_fields()), alpha=-reach * dice.random(), beta=255)
    light = cv2.cvtColor(cv2.resize(field, image.shape[1::-1]), cv2.COLOR_GRAY2RGB)
    return cv2.multiply(image, light, scale=dice.uniform(1, 1 + reach / 3) / 255)


def _noise(image: np.ndarray, dice: Dice, deviation: float) -> np.ndarray:
    bank = _noise_bank()
    start = dice.integer(0, NOISE_LENGTH - 1)
    grain = (
        bank[start : start + image.size]
        if image.size <= NOISE_LENGTH
        else np.resize(bank[start:][:NOISE_LENGTH], image.size)
    )
    gain = deviation / NOISE_DEVIATION
    return cv2.addWeighted(image, 1, grain.reshape(image.shape), gain, -128 * gain)


@cache
def _noise_bank() -> np.ndarray:
    """Near-Gaussian bytes around 128, twice over so that any start has NOISE_LENGTH after it."""
    uniform = np.random.PCG64(0).random_raw(NOISE_LENGTH // 2).view(np.uint8).reshape(4, 1024, -1)
    return np.tile(cv2.convertScaleAbs(uniform.sum(0, dtype=np.uint16), alpha=0.2165, beta=17.6).ravel(), 2)


@cache
def _light_fields() -> list[np.ndarray]:
    """Smooth swells of shade, and now and then a shadow's edge."""
    dice = Dice(0)
    y, x = np.mgrid[-1:1:16j, -1:1:48j]
    fields = []
    for _ in range(LIGHT_FIELDS):
        towards = dice.uniform(0, math.tau)
        distance = x * math.cos(towards) + y * math.sin(towards) + dice.around(0.8) + dice.around(0.8) * x * x
        fields.append((127.5 * (1 + np.tanh(distance * dice.log_uniform(0.7, 14)))).astype(np.uint8))
    return fields


@cache
def _streak(direction: int, length: int) -> np.ndarray:
    """A motion-blur kernel, centred so that the text does not move."""
    y, x = np.mgrid[-(length // 2) : length // 2 + 1, -(length // 2) : length // 2 + 1]
    cos, sin = math.cos(direction * math.pi / 12), math.sin(direction * math.pi / 12)
    kernel = (1 - np.abs(x * sin - y * cos)).clip(0) * ((length + 1) / 2 - np.abs(x * cos + y * sin)).clip(0, 1)
    return np.asarray(kernel / kernel.sum(), np.float32)
