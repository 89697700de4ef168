"""The optimizers."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import SGD, AdamW, Optimizer

from synthtext_ml.training.task import Hyperparameters

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


def make_optimizers(module: nn.Module, hyperparameters: Hyperparameters, dtype: torch.dtype) -> list[Optimizer]:
    """Return optimizers that together cover the module's parameters.

    Args:
        module: The network, already on its device.
        hyperparameters: The optimizer's name and settings.
        dtype: The type used in mixed precision.
    """
    rate, decay = hyperparameters.learning_rate, hyperparameters.weight_decay
    if hyperparameters.optimizer == "sgd":
        return [SGD(module.parameters(), rate, momentum=MOMENTUM, weight_decay=decay)]
    if hyperparameters.optimizer == "adamw":
        return [AdamW(module.parameters(), rate, weight_decay=decay, fused=True)]
    # Output layers have a bias, and hidden layers have none.
    layers = (layer for layer in module.modules() if isinstance(layer, nn.Conv2d | nn.Linear))
    hidden = dict.fromkeys(layer.weight for layer in layers if layer.bias is None)
    rest = [parameter for parameter in module.parameters() if parameter not in hidden]
    return [Muon(hidden, rate, decay, dtype), AdamW(rest, rate, weight_decay=0, fused=True)]


class Muon(Optimizer):
    """Momentum with orthogonalized updates (Jordan et al., 2024), scaled to take AdamW's learning rate.

    torch.optim.Muon refuses convolution kernels, and requires bfloat16, which most CPUs only emulate.

    Args:
        kernels: The convolution kernels and matrices to optimize.
        rate: The learning rate.
        weight_decay: The decoupled weight decay.
        dtype: Updates are orthogonalized in bfloat16 if this is bfloat16, and otherwise in float32.
    """

    def __init__(self, kernels: Iterable[Tensor], rate: float, weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(list(kernels), {"lr": rate, "weight_decay": weight_decay})
        self._dtype = torch.bfloat16 if dtype == torch.bfloat16 else torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update the kernels.

        Args:
            closure: Unused.
        """
        (group,) = self.param_groups
        for kernel in group["params"]:
            if not self.state[kernel]:
                self.state[kernel]["momentum"] = torch.zeros_like(kernel)
            momentum = self.state[kernel]["momentum"].lerp_(kernel.grad, 1 - MOMENTUM)
            direction = kernel.grad.lerp(momentum, MOMENTUM).movedim(1, -1)
            update = _orthogonalize(direction.flatten(1).to(self._dtype))
            kernel.mul_(1 - group["lr"] * group["weight_decay"])
            size = 0.2 * group["lr"] * max(update.shape) ** 0.5
            kernel.movedim(1, -1).sub_(update.reshape(direction.shape), alpha=size)


def _orthogonalize(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
