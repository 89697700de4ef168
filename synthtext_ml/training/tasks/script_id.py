"""Training the script classifier."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar, cast

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from synthtext_ml.core.sample import Kind, Sample
from synthtext_ml.metrics.scorer import true_class
from synthtext_ml.nets.kinds import Size
from synthtext_ml.nets.recognition.preprocess import InputFormat, rotate_if_tall
from synthtext_ml.training.schedules import step_decay
from synthtext_ml.training.task import Hyperparameters
from synthtext_ml.training.tasks.crop_batcher import CROPS_PER_SAMPLE, CropBatcher
from synthtext_ml.training.tasks.text_batcher import Sampling
from synthtext_ml.training.tasks.text_task import TextTask


class ScriptBatcher(CropBatcher[int]):
    """Batches crops with the class numbers of their scripts."""

    def _examples(
        self, sample: Sample, kind: Kind, rng: np.random.Generator, counts: Counter[str]
    ) -> Iterator[tuple[np.ndarray, int]]:
        for crop, word in self._crops(sample, kind, rng):
            if (script := true_class(word)) in self.labels:
                yield self._line(rotate_if_tall(crop), rng)[0], self.labels.index(script)
            else:
                counts["crops of no known script"] += 1

    def _label_arrays(self, labels: list[int], rng: np.random.Generator) -> dict[str, np.ndarray]:
        return {"scripts": np.array(labels, np.int64)}


class ScriptTask(TextTask[tuple[np.ndarray, int]]):
    """Trains the script classifier."""

    default_hyperparameters: ClassVar[dict[Size, Hyperparameters]] = {
        # 16 epochs of ICDAR MLT 2017's 68,613 crops.
        "paper": Hyperparameters("sgd", 1e-3, batch=128, steps=8577, schedule=step_decay),
        "small": Hyperparameters("muon", 2e-3, batch=64, steps=3000, weight_decay=0.05),
        "medium": Hyperparameters("muon", 2e-3, batch=64, steps=6000, weight_decay=0.05),
    }
    eval_task = "script-id"
    examples_per_sample = CROPS_PER_SAMPLE

    def loss(self, module: nn.Module, batch: dict[str, Tensor]) -> Tensor:
        """Return the cross-entropy.

        Args:
            module: The network.
            batch: Crops and their scripts.
        """
        return functional.cross_entropy(module(batch["crops"]), batch["scripts"])

    def _make_batcher(self, sampling: Sampling) -> ScriptBatcher:
        return ScriptBatcher(sampling, cast(InputFormat, self.module.inputs), self.model.spec.labels)
