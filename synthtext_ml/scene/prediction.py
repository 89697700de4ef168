"""What the depth net says about one photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from synthtext_ml.scene.camera import unit


@dataclass(frozen=True)
class Prediction:
    normals: np.ndarray
    """(height, width, 3) unit vectors towards the camera."""
    depth: np.ndarray
    """(height, width) distance along the camera's axis, right only up to scale."""
    surface: np.ndarray
    """(height, width) chance of a surface, as against sky, foliage, water, people or animals."""

    def resized(self, width: int, height: int) -> "Prediction":
        normals, depth, surface = (cv2.resize(a, (width, height)) for a in (self.normals, self.depth, self.surface))
        return Prediction(unit(normals), depth, surface)
