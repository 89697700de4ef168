"""Straightening a tilted or curved word inside the recognizer."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synthtext_ml.core.outlines import distances_along
from synthtext_ml.core.outlines import edges as outline_edges
from synthtext_ml.core.sample import Word
from synthtext_ml.nets.backbones.layers import Residual, conv

POINTS = 7
"""Along each of the text's two edges."""
THUMBNAIL = 32, 64
MARGIN, END_MARGIN = 0.1, 0.02
"""What is kept on every side of the text, as a share of its thickness, and at each end also, of its length."""
JITTER = 0.035
"""In training, the deviation of each edge's random shift, in thicknesses, since real text is located less exactly."""
_WHOLE_CROP = np.stack(np.meshgrid(np.linspace(0.04, 0.96, POINTS), (0.085, 0.915)), 2).astype(np.float32)
"""The edges of text that, with its margins, fills a crop."""
_ALONG_A_QUAD = np.kron(np.eye(2), np.linspace((1, 0), (0, 1), POINTS))[:, [0, 1, 3, 2]]


class Rectifier(nn.Module):
    """Predicts the top and bottom edges of a crop's text, and resamples the band between them as a straight line.

    It learns from the outlines of generated words, and not from the recognizer's loss. Untrained, it changes nothing.

    Args:
        height: Of the straightened line, which is as wide as the crop.
    """

    def __init__(self, height: int) -> None:
        super().__init__()
        self.height = height
        self.features = nn.Sequential(
            conv(1, 16, 5, 2), conv(16, 32, stride=2), conv(32, 48, stride=2), Residual(48), conv(48, 64, stride=2)
        )
        cells = THUMBNAIL[0] // 16, THUMBNAIL[1] // 16
        self.features.extend([conv(64, 192, cells, padding=0), nn.Flatten()])
        self.offsets = nn.Linear(192, 2 * POINTS * 2)
        nn.init.zeros_(self.offsets.weight)
        nn.init.zeros_(self.offsets.bias)
        self.register_buffer("whole", torch.from_numpy(2 * _WHOLE_CROP - 1), persistent=False)
        steps = np.vander(np.linspace(-1, 1, POINTS))
        self.register_buffer("to_polynomial", torch.from_numpy(np.linalg.inv(steps)).float(), persistent=False)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        """Return the straightened lines (n, 1, height, width), and the edges (n, 2, POINTS, 2), top first.

        An edge's points are (x, y), from -1 to 1 across the crop.

        Args:
            crops: Standardized crops (n, 1, any height, width).
        """
        features = self.features(functional.interpolate(crops, THUMBNAIL, mode="bilinear"))
        with torch.autocast(crops.device.type, enabled=False):
            found = self.get_buffer("whole") + 0.25 * self.offsets(features.float()).unflatten(1, (2, POINTS, 2))
            grid = self._grid(found.detach(), crops.shape[3])
            return functional.grid_sample(crops, grid, padding_mode="border", align_corners=False), found

    def _grid(self, edges: Tensor, width: int) -> Tensor:
        if self.training:
            shifts = JITTER * torch.randn(len(edges), 2, 1, 1, device=edges.device)
            edges = edges + shifts * (edges[:, 1:] - edges[:, :1])
        columns, rows = (torch.arange(count, device=edges.device) + 0.5 for count in (width, self.height))
        along = (2 * columns / width - 1) * (1 + 2 * END_MARGIN + 2 * MARGIN * self.height / width)
        # Beyond the text's ends, an edge goes on in the direction of its last part.
        inside = along.clamp(-1, 1)[:, None]
        powers = torch.stack([inside[:, 0] ** power for power in reversed(range(POINTS))], 1)
        curves = powers @ self.get_buffer("to_polynomial") @ edges
        beyond = (along[:, None] - inside) * (POINTS - 1) / 2
        first, last = edges[:, :, 1:2] - edges[:, :, :1], edges[:, :, -1:] - edges[:, :, -2:-1]
        curves = curves + beyond.clamp(max=0) * first + beyond.clamp(min=0) * last
        down = (rows / self.height * (1 + 2 * MARGIN) - MARGIN)[:, None, None]
        return torch.addcmul(curves[:, :1], down, curves[:, 1:] - curves[:, :1])


def edges_of(word: Word, crop: np.ndarray) -> np.ndarray:
    """Return what the rectifier should predict: evenly spaced points (2 * POINTS, 2), as shares of the crop's size.

    Args:
        word: A generated word.
        crop: Its image.
    """
    # A lone character, or a row of signs, is known by its proportions, which straightening would change.
    if len(word.cluster_quads) < 2 or not any(map(str.isalnum, word.text)):
        return _WHOLE_CROP.reshape(-1, 2)
    if word.polygon is None:
        points = _ALONG_A_QUAD @ word.quad
    else:
        known = distances_along(word.polygon)
        wanted = np.linspace(0, known[-1], POINTS)
        points = np.vstack(
            [np.transpose([np.interp(wanted, known, x) for x in edge.T]) for edge in outline_edges(word.polygon)]
        )
    return np.asarray(points / crop.shape[1::-1])
