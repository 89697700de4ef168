"""Scoring models, or another system's answers, on labeled data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.prediction import CROP_TASKS, EvalTask, PredictedWord
from synthtext_ml.core.sample import Effects, Word
from synthtext_ml.metrics.detection import DetectionScorer, JointScorer
from synthtext_ml.metrics.end_to_end import EndToEndScorer
from synthtext_ml.metrics.recognition import RecognitionScorer
from synthtext_ml.metrics.scorer import UNKNOWN_SCRIPTS, Scorer
from synthtext_ml.metrics.script import ScriptScorer
from synthtext_ml.nets.reader import Reader
from synthtext_ml.training.data.crop_augment import word_crops
from synthtext_ml.training.data.languages import LanguageFilter
from synthtext_ml.training.data.samples import Samples, read_samples

SCORERS: dict[EvalTask, type[Scorer]] = {
    "recognition": RecognitionScorer,
    "script-id": ScriptScorer,
    "detection": DetectionScorer,
    "joint": JointScorer,
    "end-to-end": EndToEndScorer,
}
CROPS_AT_ONCE = 512


@dataclass
class Case:
    """A scored scene or crop.

    Args:
        index: The index of its sample.
        image: Its image.
        truth: Its true words.
        effects: The effects on the whole of its sample.
        found: The predictions.
        error: How wrong they are: 0 if they are right.
    """

    index: int
    image: np.ndarray
    truth: list[Word]
    effects: Effects = field(default_factory=dict)
    found: list[PredictedWord] = field(default_factory=list)
    error: float = 0


Answers = Callable[[int], list[PredictedWord]]
"""Another system's predictions for the sample at an index."""


def score(
    subject: EvalTask,
    data: Sequence[tuple[Samples, Sequence[int]]],
    system: Reader | Answers,
    languages: LanguageFilter,
    progress: Progress = silent,
    observers: Sequence[Callable[[Case], None]] = (),
    skip_unreadable: bool = False,
) -> Scorer:
    """Score a system on the given samples, and return the scorer that holds the totals.

    Args:
        subject: The task. Those on crops take scenes too, and cut out their true words.
        data: Sources, each with the indices to score.
        system: A reader, or another system's predictions.
        languages: Selects the crops, or the scenes that hold such a word.
        progress: Receives progress reports.
        observers: Each is called with every case, once it is scored.
        skip_unreadable: Skip broken images, instead of raising.
    """
    scorer = SCORERS[subject]()
    cases = _cases(subject, data, languages, progress, skip_unreadable, isinstance(system, Reader) and system.lines)
    while chunk := list(islice(cases, CROPS_AT_ONCE if subject in CROP_TASKS else 1)):
        for case, found in zip(chunk, _answers(subject, system, chunk), strict=True):
            case.found = found
            if subject not in CROP_TASKS or can_be_scored(subject, case.truth[0]):
                case.error = scorer.add(case.truth, found)
            for observer in observers:
                observer(case)
    return scorer


def _cases(
    subject: EvalTask,
    data: Sequence[tuple[Samples, Sequence[int]]],
    languages: LanguageFilter,
    progress: Progress,
    skip_unreadable: bool,
    lines: bool,
) -> Iterator[Case]:
    for samples, indices in data:
        if samples.kind == "words" and subject not in CROP_TASKS:
            raise InputError(f"Evaluating {subject} needs scenes, but the data is cropped words. Give scenes.")
        read = zip(indices, read_samples(samples, indices, skip_unreadable), strict=True)
        for done, (index, sample) in enumerate(read, 1):
            if sample is None:
                continue
            if subject in CROP_TASKS:
                crops = word_crops(sample, samples.kind)
                yield from (Case(index, crop, [word], sample.effects) for crop, word in crops if languages(word))
            elif not languages.tags or any(map(languages, sample.words)):
                yield Case(index, sample.image, sample.lines if lines else sample.words, sample.effects)
            progress("Evaluating", done, len(indices))


def _answers(subject: EvalTask, system: Reader | Answers, cases: list[Case]) -> list[list[PredictedWord]]:
    if not isinstance(system, Reader):
        return [system(case.index) for case in cases]
    images = [case.image for case in cases]
    if subject in CROP_TASKS:
        return [[answer] for answer in (system.transcribe if subject == "recognition" else system.identify)(images)]
    find = system.detect if subject == "detection" else system.spot if subject == "joint" else system
    return [find(image) for image in images]


def can_be_scored(subject: EvalTask, word: Word) -> bool:
    """Return whether a crop's `word` counts for that `subject`. One with no transcription may still have a script."""
    return not word.ignore if subject == "recognition" else word.script not in UNKNOWN_SCRIPTS
