"""Training a text model, from data to a run folder."""

import hashlib
import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from synthtext_ml.core.alphabet import load_alphabet
from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.nets.backbones.pyramid import SIDE_MULTIPLE
from synthtext_ml.nets.kinds import DETECTORS, ModelKind, Size
from synthtext_ml.nets.model import Model, Spec, run_path
from synthtext_ml.training.data.inventory import find_alphabet, find_languages, find_scripts
from synthtext_ml.training.data.languages import LanguageFilter
from synthtext_ml.training.data.mix import Mix, Part
from synthtext_ml.training.data.record import TrainingRecord
from synthtext_ml.training.data.replay import REPLAY_SHARE, known_languages, replay_source
from synthtext_ml.training.data.samples import Samples
from synthtext_ml.training.data.split import DataSplit
from synthtext_ml.training.history import History
from synthtext_ml.training.options import Options
from synthtext_ml.training.starting_point import derived_model, load_parent, new_model, weights_digest
from synthtext_ml.training.task import Hyperparameters
from synthtext_ml.training.tasks.detectors import EastTask, PixelLinkTask
from synthtext_ml.training.tasks.recognizer import RecognizerTask
from synthtext_ml.training.tasks.script_id import ScriptTask
from synthtext_ml.training.tasks.text_task import TextTask, TrainData
from synthtext_ml.training.trainer import fit

TASKS: dict[ModelKind, type[TextTask[Any]]] = {
    "east": EastTask,
    "pixellink": PixelLinkTask,
    "script-id": ScriptTask,
    "recognizer": RecognizerTask,
}

REPLAY_RATE = 0.5
"""The factor on the default learning rate of a model that must keep its old languages."""


@dataclass(frozen=True)
class Lesson:
    """A training configuration: which model to train, and how.

    >>> Lesson("recognizer", languages=["ar"], batch=32).size is None
    True

    Args:
        kind: "east" or "pixellink" (detectors), "script-id" (the script classifier) or "recognizer".
        size: "small", "medium", "paper" or, for a recognizer, "large". By default that of `init`, or else "small".
        init: A run's folder or a model file to start from, for fine-tuning, or "bundled".
        languages: Train and validate only on words in these languages. By default, on all.
        alphabet: A recognizer's characters, or a file of them. By default, those of the data.
        batch: Examples per step, in each process. By default, the model's own.
        learning_rate: The peak learning rate. By default, the model's own.
        crop: The side of a detector's training crops, in pixels: a multiple of 32. By default, the model's own.
        augment: Whether to augment the training examples.
        validation_count: The most samples to validate on from each source; 0 turns validation off.
            By default, 1,000 crops or 40 scenes.
        replay: When a recognizer or script classifier is fine-tuned, the share of its examples that are generated
            in those of its old languages that the data lacks. 0 turns this off.
    """

    kind: ModelKind
    size: Size | None = None
    init: str | Path | None = None
    languages: Sequence[str] = ()
    alphabet: str = ""
    batch: int | None = None
    learning_rate: float | None = None
    crop: int | None = None
    augment: bool = True
    validation_count: int | None = None
    replay: float = REPLAY_SHARE

    def __post_init__(self) -> None:
        if self.kind not in TASKS:
            raise InputError(f"There is no model '{self.kind}'. Choose one of: {', '.join(TASKS)}.")
        if self.size not in (None, *(sizes := TASKS[self.kind].default_hyperparameters)):
            raise InputError(f"There is no size '{self.size}' of {self.kind}. Choose one of: {', '.join(sizes)}.")
        if self.alphabet and self.kind != "recognizer":
            raise InputError(f"Only a recognizer has an alphabet. Give none for {self.kind}.")
        object.__setattr__(self, "alphabet", load_alphabet(self.alphabet))
        if self.crop is not None and (self.crop < 2 * SIDE_MULTIPLE or self.crop % SIDE_MULTIPLE):
            raise InputError(
                f"The crop cannot be {self.crop} pixels. Give a multiple of {SIDE_MULTIPLE} from "
                f"{2 * SIDE_MULTIPLE} up."
            )
        for name, value in (("batch", self.batch), ("learning rate", self.learning_rate)):
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"The {name} cannot be {value}. Give a number above 0.")
        if not 0 <= self.replay < 1:
            raise InputError(f"The replay share cannot be {self.replay}. Give a number from 0 to below 1.")
        if self.validation_count is not None and self.validation_count < 0:
            raise InputError(f"The validation count cannot be {self.validation_count}. Give a number from 0 up.")


def train(
    lesson: Lesson,
    data: Sequence[Samples | tuple[Samples, float]],
    out: str | Path,
    options: Options,
    validation: Sequence[Samples] = (),
    progress: Progress = silent,
) -> History:
    """Train a text model, and return the run's history. The same call again resumes; other data is refused.

    >>> import synthtext_ml as st
    >>> words = st.Words(st.Recipe(languages=["ar"]))
    >>> st.train(st.Lesson("recognizer", batch=4, validation_count=8), [words], "run", st.Options(steps=2)).step
    2

    Args:
        lesson: The model and its hyperparameters.
        data: Data sets or generators, each alone or in a pair with its weight. The default weight is 1.
        out: The run's folder: new, empty, or begun by the same call.
        options: The budget, the seed and the hardware.
        validation: Data to validate on. By default, part of each source is held out. Either way, no picture or
            index is both trained and validated on.
        progress: Called with a stage's name, the units done and their total.
    """
    return fit(make_task(lesson, data, validation, options.seed, progress), Path(out), options, progress)


def make_task(
    lesson: Lesson,
    data: Sequence[Samples | tuple[Samples, float]],
    validation: Sequence[Samples] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> TextTask[Any]:
    """Check the data, choose the validation samples, and build the model to train.

    Args:
        lesson: As for `train`.
        data: As for `train`.
        validation: As for `train`.
        seed: The seed of the starting weights and of the order of the samples.
        progress: As for `train`.
    """
    parts, languages = _checked_parts(lesson.kind, data, validation), LanguageFilter(lesson.languages)
    torch.manual_seed(seed)
    init = run_path(lesson.init) if lesson.init else None
    parent = load_parent(init, lesson.kind) if init else None
    present = () if lesson.kind in DETECTORS else find_languages(parts, languages, progress)
    old = parent.spec if parent and parent.spec.kind == lesson.kind and lesson.kind not in DETECTORS else None
    model = _starting_model(lesson, parent, parts, languages, progress)
    known = {*present, *(known_languages(old) if old else ())}
    model.spec = model.spec.model_copy(update={"languages": tuple(sorted(known))})

    split = DataSplit(parts, validation, lesson.validation_count, TrainingRecord.load([init] if init else []), progress)
    if replayed := replay_source(old, present, seed) if old and lesson.replay else None:
        split.add_replay(replayed, lesson.replay)
    mix, teacher = Mix(split.parts, seed, split.excluded), parent if replayed else None
    train_data = TrainData(mix, split.validation, languages, lesson.augment, lesson.crop, split.old_validation, teacher)
    settings = _run_settings(lesson, model.spec, parent, languages, split)
    task = TASKS[lesson.kind](model, train_data, _hyperparameters(lesson, model.spec.size, bool(replayed)), settings)
    task.record = split.record
    return task


def _hyperparameters(lesson: Lesson, size: Size, is_replaying: bool) -> Hyperparameters:
    defaults = TASKS[lesson.kind].default_hyperparameters[size]
    learning_rate = lesson.learning_rate or defaults.learning_rate * (REPLAY_RATE if is_replaying else 1)
    return replace(defaults, batch=lesson.batch or defaults.batch, learning_rate=learning_rate)


def _run_settings(
    lesson: Lesson, spec: Spec, parent: Model | None, languages: LanguageFilter, split: DataSplit
) -> dict[str, Any]:
    """What must stay the same for a run to resume."""
    return {
        "model": lesson.kind,
        "size": spec.size,
        "init": parent and weights_digest(parent),
        "languages": languages.tags,
        "crop": lesson.crop,
        "augment": lesson.augment,
        **split.identity,
        "labels": hashlib.sha256(ascii(spec.labels).encode()).hexdigest()[:16],
    }


def _checked_parts(
    kind: ModelKind, data: Sequence[Samples | tuple[Samples, float]], validation: Sequence[Samples]
) -> list[Part]:
    if hasattr(data, "kind") or hasattr(validation, "kind") or not data:
        raise InputError("Give the data, and any validation data, as a list of sources, such as [Words()].")
    parts = [Part(*source) if isinstance(source, tuple) else Part(source) for source in data]
    if any(
        samples.kind not in TASKS[kind].examples_per_sample for samples in [*validation, *(p.samples for p in parts)]
    ):
        raise InputError(f"{kind} learns from scenes, but was given cropped words. Give scenes.")
    return parts


def _starting_model(
    lesson: Lesson, parent: Model | None, parts: Sequence[Part], languages: LanguageFilter, progress: Progress
) -> Model:
    size = lesson.size or (parent.spec.size if parent else "small")
    size = size if size in TASKS[lesson.kind].default_hyperparameters else "small"
    labels: tuple[str, ...] = ()
    if lesson.kind in ("recognizer", "script-id"):
        find_labels = find_alphabet if lesson.kind == "recognizer" else find_scripts
        given = tuple(sorted(set(unicodedata.normalize("NFC", lesson.alphabet))))
        if not (labels := given or find_labels(parts, languages, progress)):
            raise InputError(f"The data has no labels that a {lesson.kind} can learn. Check it, and the languages.")
    spec = Spec(kind=lesson.kind, size=size, labels=labels, thresholds=TASKS[lesson.kind].thresholds[size])
    return derived_model(spec, parent) if parent else new_model(spec)
