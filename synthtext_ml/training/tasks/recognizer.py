"""Training the recognizer."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn

from synthtext_ml.core.parallel import Progress
from synthtext_ml.core.sample import Kind, Sample, Word
from synthtext_ml.nets.kinds import SIZES, Size
from synthtext_ml.nets.recognition.net import FRAME_WIDTH, RecognizerNet
from synthtext_ml.nets.recognition.preprocess import InputFormat, is_tall, padded_width, rotate_to_horizontal
from synthtext_ml.nets.recognition.rectifier import POINTS, edges_of
from synthtext_ml.text.unicode.visual import visual_order
from synthtext_ml.training.data.crop_augment import empty_crop
from synthtext_ml.training.schedules import constant
from synthtext_ml.training.task import Hyperparameters
from synthtext_ml.training.tasks.crop_batcher import CROPS_PER_SAMPLE, CropBatcher
from synthtext_ml.training.tasks.ctc import SampledSoftmax, ctc_loss, frames_needed
from synthtext_ml.training.tasks.text_batcher import Sampling
from synthtext_ml.training.tasks.text_task import TextTask

TOO_LONG = "labels longer than their frames"
OUTSIDE_ALPHABET = "labels outside the alphabet"
UNLABELED = "crops with no transcription"
DISTILLATION = 0.3
"""The weight of the mean squared change of a replayed crop's logits."""
EDGE_WEIGHT = 5
"""The weight of the rectifier's mean absolute error."""


class Label(NamedTuple):
    """A crop's classes, whether it is replayed, and its text's edges if those are known and wanted."""

    classes: list[int]
    is_replay: bool = False
    edges: np.ndarray | None = None


@dataclass
class RecognizerBatcher(CropBatcher[Label]):
    """Batches crops with their CTC targets, which are in visual order.

    Args:
        sampling: The sources and the mean batch size.
        inputs: The network's input format.
        labels: The model's alphabet.
        softmax: Chooses the classes that each batch is scored against.
    """

    softmax: SampledSoftmax

    def _initial_counts(self) -> Counter[str]:
        return Counter({TOO_LONG: 0, OUTSIDE_ALPHABET: 0})

    def _examples(
        self, sample: Sample, kind: Kind, rng: np.random.Generator, counts: Counter[str]
    ) -> Iterator[tuple[np.ndarray, Label]]:
        has_examples = False
        for crop, word in self._crops(sample, kind, rng):
            text = unicodedata.normalize("NFC", word.text)
            classes = [self._classes.get(character, 0) for character in (text if word.vertical else visual_order(text))]
            has_outline = self.inputs.is_rectified and kind == "words" and len(word.cluster_quads) and not word.vertical
            if has_outline:
                line, edges = self._line(crop, rng, edges_of(word, crop))
            else:
                line, edges = self._line(rotate_to_horizontal(crop) if _is_column(crop, word) else crop, rng)
            if word.ignore:
                counts[UNLABELED] += 1
            elif not all(classes):
                counts[OUTSIDE_ALPHABET] += 1
            elif frames_needed(classes) > padded_width(line) // FRAME_WIDTH:
                counts[TOO_LONG] += 1
            else:
                has_examples = True
                yield line, Label(classes, self.sampling.is_replay, edges)
        # Text-free crops with empty labels teach the recognizer to reject false detections.
        if has_examples and kind == "scenes" and (empty := empty_crop(sample, rng)) is not None:
            yield self._line(empty, rng)[0], Label([])

    def _label_arrays(self, labels: list[Label], rng: np.random.Generator) -> dict[str, np.ndarray]:
        targets = np.array([number for label in labels for number in label.classes], np.int64)
        known = [label.edges for label in labels if label.edges is not None]
        return self.softmax.draw(targets, rng) | {
            "lengths": np.array([len(label.classes) for label in labels]),
            "replayed": np.flatnonzero([label.is_replay for label in labels]),
            "outlined": np.flatnonzero([label.edges is not None for label in labels]),
            "edges": 2 * np.array(known, np.float32).reshape(-1, 2, POINTS, 2) - 1,
        }

    @cached_property
    def _classes(self) -> dict[str, int]:
        return {character: number for number, character in enumerate(self.labels, 1)}


class RecognizerTask(TextTask[tuple[np.ndarray, Label]]):
    """Trains the CTC recognizer."""

    default_hyperparameters: ClassVar[dict[Size, Hyperparameters]] = {
        "paper": Hyperparameters("adamw", 1e-3, batch=64, steps=300_000, schedule=constant),
        "small": Hyperparameters("muon", 4e-3, batch=64, steps=8000, weight_decay=0.05),
        "medium": Hyperparameters("muon", 3e-3, batch=96, steps=26_000, weight_decay=0.05),
        "large": Hyperparameters("muon", 2e-3, batch=96, steps=100_000, weight_decay=0.05),
    }
    thresholds: ClassVar[dict[Size, dict[str, float]]] = {size: {"text_confidence": 0.5} for size in SIZES}
    eval_task = "recognition"
    examples_per_sample = CROPS_PER_SAMPLE

    def loss(self, module: nn.Module, batch: dict[str, Tensor]) -> Tensor:
        """Return the CTC loss over the sampled classes, the rectifier's loss, and that of distillation on replay.

        Labels alone would not keep thousands of ideographs, of which a short run sees each once or never.

        Args:
            module: The network.
            batch: Crops, label lengths, and the arrays of `SampledSoftmax.draw`.
        """
        logits, lines, edges = module(batch["crops"], batch["classes"])
        loss = ctc_loss(logits + batch["offsets"], batch["targets"], batch["lengths"])
        if edges is not None:
            errors = (edges[batch["outlined"]] - batch["edges"]).abs()
            loss = loss + EDGE_WEIGHT * errors.sum() / edges.numel()
        if (teacher := self.data.teacher) and len(replayed := batch["replayed"]):
            is_old = batch["classes"] <= len(teacher.spec.labels)
            with torch.no_grad():
                wanted = cast(RecognizerNet, teacher.net).classify(lines[replayed], batch["classes"][is_old])
            change = (logits[replayed][..., is_old] - wanted).square().mean()
            loss = loss + DISTILLATION * change * len(replayed) / len(logits)
        return loss

    def prepare(self, device: torch.device, seconds: float, progress: Progress) -> None:
        """Move the model that is distilled to `device`. It needs no `seconds` and reports no `progress`."""
        if self.data.teacher:
            self.data.teacher.to(device)

    def _make_batcher(self, sampling: Sampling) -> RecognizerBatcher:
        spec, inputs = self.model.spec, cast(InputFormat, self.module.inputs)
        return RecognizerBatcher(sampling, inputs, spec.labels, SampledSoftmax(spec.labels, spec.size != "paper"))


def _is_column(crop: np.ndarray, word: Word) -> bool:
    """Real data does not mark vertical text. A single character is read upright in either direction."""
    return len(word.text) > 1 and (word.vertical or is_tall(crop))
