"""Self-attention along a line of text."""

import torch
from torch import Tensor, nn

HEADS, HEAD_SIZE = 4, 32


class LineAttention(nn.Module):
    """Self-attention with a skip connection. Each head discounts distant frames at its own rate (ALiBi).

    So it has no absolute positions, and reads lines that are longer than any that it was trained on.

    Args:
        channels: The size of a frame's features.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(channels)
        self.project = nn.Linear(channels, 3 * HEADS * HEAD_SIZE, bias=False)
        self.merge = nn.Linear(HEADS * HEAD_SIZE, channels, bias=False)
        self.register_buffer("slopes", 0.4 * 0.35 ** torch.arange(HEADS)[:, None, None], persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        """Mix each frame with the others.

        Args:
            features: The input (n, channels, 1, frames).
        """
        projected = self.project(self.norm(features.permute(0, 2, 3, 1)[:, 0]))
        # Written out in float32, since for so few frames the fused kernel's backward pass is far slower on a CPU.
        with torch.autocast(features.device.type, enabled=False):
            queries, keys, values = projected.float().unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4).unbind()
            positions = torch.arange(features.shape[3], device=features.device)
            bias = self.get_buffer("slopes") * (positions - positions[:, None]).abs()
            mixed = (queries @ keys.transpose(2, 3) / HEAD_SIZE**0.5 - bias).softmax(3) @ values
        return features + self.merge(mixed.transpose(1, 2).flatten(2))[:, None].permute(0, 3, 1, 2)
