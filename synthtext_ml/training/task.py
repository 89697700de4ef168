"""The interface between the trainer and a model."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn

from synthtext_ml.core.parallel import Progress
from synthtext_ml.training.data.record import TrainingRecord
from synthtext_ml.training.schedules import cosine


@dataclass(frozen=True)
class Hyperparameters:
    """How a model is optimized.

    Args:
        optimizer: "muon" uses Muon for the hidden layers, and AdamW for the rest.
        learning_rate: The rate that `schedule` multiplies.
        batch: Examples per step, in each process.
        steps: The budget when the user gives none.
        weight_decay: The optimizer's weight decay.
        schedule: Maps the run's progress, from 0 to 1, to a factor for the learning rate.
        max_gradient_norm: Gradients are clipped to this norm.
    """

    optimizer: Literal["adamw", "muon", "sgd"]
    learning_rate: float
    batch: int
    steps: int
    weight_decay: float = 0
    schedule: Callable[[float], float] = cosine
    max_gradient_norm: float = 5


@dataclass
class Batch:
    """The input of one training step.

    Args:
        arrays: Inputs and targets by name.
        counts: How many samples were used, and how many were skipped for each reason.
    """

    arrays: dict[str, np.ndarray]
    counts: Counter[str] = field(default_factory=Counter)


class Batcher(ABC):
    """Makes a task's batches. It is all that loader workers receive, so it must not refer to the network."""

    group_size: int
    """Batches are made in groups, so that examples can be shuffled or sorted across several."""

    @abstractmethod
    def batch_group(self, number: int) -> list[Batch]:
        """Return `group_size` batches that depend only on the settings and the number, so that resuming is exact.

        Args:
            number: The group's position in the run.
        """


class Task(ABC):
    """A model with its batches, loss and validation."""

    module: nn.Module
    """The part of the network that is trained."""
    batcher: Batcher
    hyperparameters: Hyperparameters
    settings: dict[str, Any]
    """Everything that the result depends on. A run resumes only if these are unchanged."""
    file_name: str
    """The name of the model's file in the run's folder."""
    validation_size: int
    """The number of validation samples."""
    record = TrainingRecord()
    """What the model is trained on."""

    def prepare(self, device: torch.device, seconds: float, progress: Progress) -> None:  # noqa: B027
        """Do slow work before the first step. A refused or finished run skips it.

        Args:
            device: Where the network runs.
            seconds: The time that this may take, or infinity.
            progress: Receives progress reports.
        """

    @abstractmethod
    def loss(self, module: nn.Module, batch: dict[str, Tensor]) -> Tensor:
        """Return the loss of a batch.

        Args:
            module: This task's module, wrapped for data-parallel training if need be.
            batch: A batch's arrays, on the module's device.
        """

    @abstractmethod
    def validate(self, stride: int) -> dict[str, float]:
        """Return scores from 0 to 1 on the validation data.

        Args:
            stride: Score every `stride`-th sample.
        """

    def validate_old(self, stride: int) -> dict[str, float]:
        """Return those scores of `validate`, with that `stride`, that tell what the starting model knew."""
        return {}

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the model to `file_name`.

        Args:
            folder: The run's folder.
        """
