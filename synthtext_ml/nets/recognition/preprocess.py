"""Preprocessing word crops for the recognizer and the script classifier."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

WIDTH_MULTIPLE = 8
MAX_ASPECT = 64
MAX_BATCH_COLUMNS = 4096
TALL = 1.5
HEIGHT = 32
WIDTH_PER_ASPECT, EXTRA_WIDTH = 27, 26
"""A rectified crop's width. Tilted and foreshortened words have narrow boxes, and need more frames than those give."""


def is_tall(crop: np.ndarray) -> bool:
    """Return whether a crop has the shape of vertical text.

    Args:
        crop: A word crop.
    """
    return bool(crop.shape[0] > TALL * crop.shape[1])


def rotate_to_horizontal(crop: np.ndarray) -> np.ndarray:
    """Rotate vertical text so that its top is at the left.

    Args:
        crop: A word crop.
    """
    return cv2.rotate(crop, cv2.ROTATE_90_COUNTERCLOCKWISE)


def rotate_if_tall(crop: np.ndarray) -> np.ndarray:
    """Return a tall crop rotated to horizontal, and any other unchanged.

    Args:
        crop: A word crop.
    """
    return rotate_to_horizontal(crop) if is_tall(crop) else crop


def size_step(size: int) -> int:
    """Return the spacing of the allowed sizes: four per octave, since torch compiles a kernel for each shape.

    Args:
        size: A width or a batch size.
    """
    return max(1, 1 << size.bit_length() >> 3)


def _width_step(width: int) -> int:
    return max(WIDTH_MULTIPLE, size_step(width))


def padded_width(line: np.ndarray) -> int:
    """Return the width that a line has in a batch.

    Args:
        line: A result of `InputFormat.line`.
    """
    width = int(line.shape[1])
    step = _width_step(width)
    return max(-(-width // step) * step, 2 * WIDTH_MULTIPLE)


@dataclass(frozen=True)
class InputFormat:
    """How crops are turned into a network's input.

    Args:
        height: The input's height.
        is_rectified: Whether the network straightens the text itself. Its crops are stretched instead of padded.
    """

    height: int = HEIGHT
    is_rectified: bool = False

    def line(self, crop: np.ndarray, stretch: float = 1) -> np.ndarray:
        """Return a crop in gray, resized to the height.

        Args:
            crop: An RGB uint8 word crop.
            stretch: Multiplies the aspect ratio.
        """
        aspect, enlarging = min(stretch * crop.shape[1] / crop.shape[0], MAX_ASPECT), cv2.INTER_LINEAR
        width = max(round(aspect * self.height), 2)
        if self.is_rectified:
            width, enlarging = round(aspect * WIDTH_PER_ASPECT) + EXTRA_WIDTH, cv2.INTER_CUBIC
            step = _width_step(width)
            width = round(width / step) * step
        method = cv2.INTER_AREA if crop.shape[0] > 1.3 * self.height else enlarging
        return cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (width, self.height), interpolation=method)

    def stack(self, lines: Sequence[np.ndarray]) -> np.ndarray:
        """Return a batch (n, 1, height, width) of lines, each standardized, and padded on the right or stretched.

        Args:
            lines: Results of `line`.
        """
        width = max(map(padded_width, lines))
        batch = np.zeros((len(lines), 1, self.height, width), np.float32)
        for row, line in zip(batch, lines, strict=True):
            if self.is_rectified and line.shape[1] < width:
                line = cv2.resize(line, (width, self.height), interpolation=cv2.INTER_CUBIC)
            mean, std = (value.item() for value in cv2.meanStdDev(line))
            row[0, :, : line.shape[1]] = (line - np.float32(mean)) / np.float32(std + 2)
        return batch

    def batches(self, lines: Sequence[np.ndarray]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield indices and their batch. Only lines of equal width share one, so none affects another's result.

        Args:
            lines: Results of `line`.
        """
        by_width = defaultdict(list)
        for index, line in enumerate(lines):
            by_width[padded_width(line)].append(index)
        for width, indices in by_width.items():
            batch_size = max(1, MAX_BATCH_COLUMNS // width)
            for start in range(0, len(indices), batch_size):
                chosen = indices[start : start + batch_size]
                yield chosen, self.stack([lines[index] for index in chosen])
