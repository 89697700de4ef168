"""Poisson blending with mixed gradients (Pérez, Gangnet and Blake, 2003)."""

import cv2
import numpy as np


def poisson_blend(image: np.ndarray, source: np.ndarray) -> None:
    """Give `image`, in place, each gradient of `source` that is stronger than its own. Its border stays as it is."""
    from scipy import fft  # slow to import, and crops never need it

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
    spectrum = fft.dstn(divergence, type=1, axes=(1, 2), overwrite_x=True) / (down[:, None] + across)
    change = fft.idstn(spectrum, type=1, axes=(1, 2), overwrite_x=True)
    image[1:-1, 1:-1] = cv2.add(image[1:-1, 1:-1], cv2.merge(list(change)), dtype=cv2.CV_8U)


def quick_length(length: int) -> int:
    """The least side, not below `length`, for which the transform is fast."""
    return int(cv2.getOptimalDFTSize(length - 1)) + 1
