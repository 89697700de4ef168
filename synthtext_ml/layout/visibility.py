"""The labels of words that the frame cuts, or that something nearer hides."""

import cv2
import numpy as np

from synthtext_ml.core.geometry import box_quads, whole_image
from synthtext_ml.core.kernels import kernel
from synthtext_ml.core.sample import Word

MAX_HIDDEN = 0.04
"""The share of a cluster's box that may be out of sight in a labeled word. A larger part could hold a whole stroke."""
GRID = 6
_TURNS = (np.arange(4)[:, None] + np.arange(4)) % 4
NOTHING_NEARER = np.zeros((0, 0), np.uint8)


def visible_words(words: list[Word], size: tuple[int, int], occluders: np.ndarray) -> list[Word]:
    """Return the words of which anything shows. One that is not wholly readable becomes don't-care.

    Args:
        words: The words of a block, whose outlines are brought within the frame in place.
        size: The image's width and height.
        occluders: A uint8 mask of the image, or an empty one.
    """
    visible = []
    for word in words:
        shows, most, is_cut = _sight(word.cluster_quads, word.quad, *size, occluders)
        word.ignore = word.ignore or most > MAX_HIDDEN
        if shows:
            visible.append(word)
            if is_cut or word.polygon is not None:
                _clip(word, size)
    return visible


def cut_word_covers_another(words: list[Word], size: tuple[int, int]) -> bool:
    """Say whether a don't-care quad at the frame holds the middle of a labeled word's cluster, as a cut arc's may.

    Args:
        words: The words of a sign, after `visible_words`.
        size: The image's width and height.
    """
    cut = [word.quad for word in words if word.ignore and (word.quad.min() <= 0 or (word.quad >= size).any())]
    if not cut or not (labeled := [word.cluster_quads for word in words if not word.ignore]):
        return False
    middles = np.concatenate(labeled).mean(1).tolist()
    return any(cv2.pointPolygonTest(quad, middle, False) > 0 for quad in cut for middle in middles)


def _clip(word: Word, size: tuple[int, int]) -> None:
    """Bring a word's outlines within the frame. If that moves its quad by over a pixel, it is don't-care."""
    quad, word.quad = word.quad, word.quad.clip(0, size).astype(np.float32)
    word.cluster_quads = word.cluster_quads.clip(0, size).astype(np.float32)
    if np.abs(word.quad - quad).max() <= 1:
        word.polygon = None if word.polygon is None else word.polygon.clip(0, size).astype(np.float32)
        return
    word.ignore, word.polygon = True, None
    area, shared = cv2.intersectConvexConvex(quad, whole_image(*size))
    if area > 0:
        seen = cv2.convexHull(shared)[:, 0].clip(0, size)
        if len(seen) != 4:
            seen = box_quads(np.concatenate([seen.min(0), seen.max(0)])[None])[0]
        turned = seen[_TURNS]
        word.quad = turned[np.abs(turned - word.quad).sum((1, 2)).argmin()].astype(np.float32)


@kernel("Tuple((b1, f8, b1))(f4[:, :, ::1], f4[:, ::1], i8, i8, u1[:, ::1])")
def _sight(
    quads: np.ndarray, outer: np.ndarray, width: int, height: int, occluders: np.ndarray
) -> tuple[bool, float, bool]:
    """Whether anything shows of the quads, the most that is hidden of any, and whether the frame cuts the outer one."""
    shows, most, is_cut = False, 0.0, False
    for x, y in outer:
        is_cut = is_cut or not (0 <= x <= width and 0 <= y <= height)
    for quad in quads:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = quad[0], quad[1], quad[2], quad[3]
        hidden = 0.0
        for row in range(GRID + 1):
            for column in range(GRID + 1):
                s, t = column / GRID, row / GRID
                x = (1 - t) * (x0 + s * (x1 - x0)) + t * (x3 + s * (x2 - x3))
                y = (1 - t) * (y0 + s * (y1 - y0)) + t * (y3 + s * (y2 - y3))
                if 0 <= x < width and 0 <= y < height and not (len(occluders) and occluders[int(y), int(x)] > 127):
                    shows = True
                else:
                    hidden += (1 if 0 < row < GRID else 0.5) * (1 if 0 < column < GRID else 0.5)
        most = max(most, hidden / GRID**2)
    return shows, most, is_cut
