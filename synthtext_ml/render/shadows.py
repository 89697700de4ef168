"""Shadows that fall across lettering and the surface around it."""

import math

import cv2
import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.geometry import Box, project_box
from synthtext_ml.render.fields import blur, fill_polygons

COARSENESS = 3


def cast_shadow(image: np.ndarray, box: Box, to_image: np.ndarray, dice: Dice) -> None:
    """That of a pole, a branch or an awning: a soft streak through a point of the box."""
    corners = np.array(project_box(box, to_image))
    centre = corners[0] + (corners[1] - corners[0]) * dice.random() + (corners[3] - corners[0]) * dice.random()
    reach = 0.7 * float(np.hypot(*(corners[2] - corners[0])))
    angle = dice.uniform(0, math.pi)
    along = np.array((math.cos(angle), math.sin(angle))) * reach
    across = along[::-1] * (1, -1) * dice.log_uniform(0.05, 0.4)
    streak = centre + np.array((-along, across - along / 2, along, -across + along / 3))
    softness = dice.log_uniform(0.4, 2)
    margin = COARSENESS * (2 * softness + 2)
    low = (streak.min(0) - margin).clip(0).astype(int)
    high = (streak.max(0) + margin).astype(int)
    patch = image[low[1] : high[1], low[0] : high[0]]
    if min(patch.shape[:2]) >= COARSENESS:
        light = np.full((patch.shape[0] // COARSENESS, patch.shape[1] // COARSENESS), 255, np.uint8)
        fill_polygons(light, (streak[None] - low) / COARSENESS, (dice.uniform(140, 215),))
        light = cv2.cvtColor(cv2.resize(blur(light, softness), patch.shape[1::-1]), cv2.COLOR_GRAY2RGB)
        cv2.multiply(patch, light, dst=patch, scale=1 / 255)
