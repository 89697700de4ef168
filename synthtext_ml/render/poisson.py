"""Poisson blending with mixed gradients (Pérez, Gangnet and Blake, 2003)."""

import cv2
import numpy as np


def poisson_blend(image: np.ndarray, source: np.ndarray) -> None:
    """Give `image`, in place, each gradient of `source` that is stronger than its own. Its border stays as it is."""
    rows, columns = image.shape[0] - 2, image.shape[1] - 2
    if min(rows, columns) < 1:
        return
    target, wanted = (np.moveaxis(pixels, 2, 0).astype(np.float32, order="C") for pixels in (image, source))
    changes = []
    for axis in (1, 2):
        own, other = np.diff(target, axis=axis), np.diff(wanted, axis=axis)
        changes.append(np.diff((other - own) * (np.abs(other) > np.abs(own)), axis=axis))
    divergence = changes[0][:, :, 1:-1] + changes[1][:, 1:-1]
    # The sine transform diagonalises the Laplacian when the border is fixed.
    down, across = (2 * np.cos(np.arange(1, n + 1, dtype=np.float32) * (np.pi / (n + 1))) - 2 for n in (rows, columns))
    change = _sine_transform(_sine_transform(divergence) / (down[:, None] + across)) * (4 / (rows + 1) / (columns + 1))
    image[1:-1, 1:-1] = cv2.add(image[1:-1, 1:-1], cv2.merge(list(change)), dtype=cv2.CV_8U)


def _sine_transform(planes: np.ndarray) -> np.ndarray:
    """DST-I over the last two axes. SciPy has one, but takes as long to import as twenty scenes do to make."""
    for _ in range(2):
        length = planes.shape[2]
        padded = np.zeros((*planes.shape[:2], 2 * length + 2), np.float32)
        padded[..., 1 : length + 1] = planes
        planes = np.fft.rfft(padded).imag[..., 1:-1].swapaxes(1, 2)
    return planes


def quick_length(length: int) -> int:
    """The least side, not below `length`, for which the transform is fast."""
    return int(cv2.getOptimalDFTSize(length - 1)) + 1
