"""The training loop, which knows nothing of any one task."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn

from synthtext_ml.core.parallel import Progress, silent

WARM_UP = 0.05
WEIGHT_DECAY = 0.05
MAX_GRADIENT = 1.0


def fit(
    module: nn.Module, next_loss: Callable[[], Tensor], steps: int, learning_rate: float, progress: Progress = silent
) -> list[float]:
    """Train with AdamW on a cosine schedule. `next_loss` gives a new batch's loss; each step's is returned."""
    optimizer = torch.optim.AdamW(module.parameters(), learning_rate, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(1, (step + 1) / (WARM_UP * steps)) * (1 + math.cos(math.pi * step / steps)) / 2
    )
    module.train()
    losses = []
    for step in range(steps):
        loss = next_loss()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(module.parameters(), MAX_GRADIENT)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        progress("Training", step + 1, steps)
    module.eval()
    return losses
