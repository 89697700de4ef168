"""What the four text models share in training."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic

from synthtext_ml.core.prediction import EvalTask
from synthtext_ml.core.sample import Kind
from synthtext_ml.evaluation.scoring import score
from synthtext_ml.metrics.scorer import Scorer
from synthtext_ml.nets.kinds import SIZES, Size
from synthtext_ml.nets.model import Model, file_name
from synthtext_ml.nets.reader import Reader
from synthtext_ml.training.data.languages import LanguageFilter
from synthtext_ml.training.data.mix import Mix
from synthtext_ml.training.data.samples import Samples
from synthtext_ml.training.history import OF_LANGUAGE
from synthtext_ml.training.task import Hyperparameters, Task
from synthtext_ml.training.tasks.text_batcher import Example, Sampling, TextBatcher

MIN_LANGUAGE_SHARE, OTHER_LANGUAGES = 0.015, "others"
"""A replayed language with less of the validation samples has too few for a score of its own."""


@dataclass(frozen=True)
class TrainData:
    """The data of a run, and how it is shown to the model.

    Args:
        mix: The weighted training sources.
        validation: Sources, each with the indices to validate on.
        languages: Selects the words to train and validate on.
        augment: Whether training examples are augmented.
        side: The side of a detector's training crops, or None for the model's default.
        old_validation: As `validation`, for the languages that are replayed.
        teacher: The starting model, if its languages are replayed.
    """

    mix: Mix
    validation: list[tuple[Samples, Sequence[int]]]
    languages: LanguageFilter
    augment: bool
    side: int | None
    old_validation: Sequence[tuple[Samples, Sequence[int]]] = ()
    teacher: Model | None = None


class TextTask(Task, Generic[Example]):
    """The base class for training a detector, a script classifier or a recognizer.

    Args:
        model: The model to train, in place.
        data: The training and validation data.
        hyperparameters: The optimizer's settings and the batch size.
        settings: Everything else that the result depends on.
    """

    default_hyperparameters: ClassVar[dict[Size, Hyperparameters]]
    thresholds: ClassVar[dict[Size, dict[str, float]]] = {size: {} for size in SIZES}
    """The decoding thresholds that a new model stores."""
    eval_task: ClassVar[EvalTask]
    examples_per_sample: ClassVar[dict[Kind, int]]
    """About how many examples one sample gives, for each kind of data that the model can train on."""

    def __init__(
        self, model: Model, data: TrainData, hyperparameters: Hyperparameters, settings: dict[str, Any]
    ) -> None:
        self.model, self.module, self.file_name = model, model.net, file_name(model.spec.kind)
        self.data, self.hyperparameters, self.settings = data, hyperparameters, settings
        self.validation_size = sum(len(indices) for _, indices in (*data.validation, *data.old_validation))
        sampling = Sampling(data.mix, data.languages, data.augment, hyperparameters.batch, self.examples_per_sample)
        self.batcher = self._make_batcher(sampling)

    @abstractmethod
    def _make_batcher(self, sampling: Sampling) -> TextBatcher[Example]: ...

    def validate(self, stride: int) -> dict[str, float]:
        """Return the main scores of `evaluate`, with the headline first, and then that of each language.

        Replayed languages do not count in the main scores.

        Args:
            stride: Score every `stride`-th sample of each source.
        """
        scorer = self._score(self.data.validation, stride, self.data.languages)
        figures = scorer.figures(scorer.overall) if self.data.validation else {}
        scores = {name: figures[name] for name in (scorer.headline, "precision", "recall", "exact") if name in figures}
        return scores | _by_language(scorer) | self.validate_old(stride)

    def validate_old(self, stride: int) -> dict[str, float]:
        """Return the score of each replayed language, on every `stride`-th sample. The rarest are pooled."""
        scorer = self._score(self.data.old_validation, stride, LanguageFilter())
        least = MIN_LANGUAGE_SHARE * scorer.overall["words"]
        for tag in [tag for tag, sums in scorer.by_language.items() if sums["words"] < least]:
            for name, value in scorer.by_language.pop(tag).items():
                scorer.by_language[OTHER_LANGUAGES][name] += value
        return _by_language(scorer)

    def _score(self, data: Sequence[tuple[Samples, Sequence[int]]], stride: int, languages: LanguageFilter) -> Scorer:
        chosen = [(samples, indices[::stride]) for samples, indices in data]
        return score(self.eval_task, chosen, Reader([self.model]), languages, skip_unreadable=True)

    def save(self, folder: Path) -> None:
        """Write the model.

        Args:
            folder: The run's folder.
        """
        self.model.save(folder)


def _by_language(scorer: Scorer) -> dict[str, float]:
    figures = {tag: scorer.figures(sums) for tag, sums in sorted(scorer.by_language.items())}
    return {f"{scorer.headline}{OF_LANGUAGE}{tag}": own[scorer.headline] for tag, own in figures.items()}
