"""Evaluating a reader or a file of results, and writing submissions and pictures of errors."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import claim_folder
from synthtext_ml.core.prediction import CROP_TASKS, EvalTask
from synthtext_ml.evaluation.pictures import WorstCases
from synthtext_ml.evaluation.report.writer import ReportWriter
from synthtext_ml.evaluation.scoring import SCORERS, Answers, Case, score
from synthtext_ml.formats.icdar.reader import UnlabeledImages
from synthtext_ml.formats.icdar.results import Results, keyed, read_results, write_results
from synthtext_ml.formats.reading import GENERATED_SAMPLES, open_data
from synthtext_ml.formats.target import image_name
from synthtext_ml.generation.photo_choice import HELD_OUT_INDICES
from synthtext_ml.metrics.scorer import Report
from synthtext_ml.nets.kinds import DETECTORS, KINDS, ModelKind
from synthtext_ml.nets.model import file_name
from synthtext_ml.nets.reader import Location, Reader
from synthtext_ml.training.data.languages import LanguageFilter
from synthtext_ml.training.data.record import TrainingRecord, trained_on_error
from synthtext_ml.training.data.samples import Samples, is_endless

MODELS_SCORED: dict[EvalTask, tuple[ModelKind, ...]] = {
    "recognition": ("recognizer",),
    "script-id": ("script-id",),
    "detection": DETECTORS,
    "joint": KINDS,
    "end-to-end": KINDS,
}


def evaluate(
    subject: EvalTask,
    data: Samples | Location,
    system: Reader | Location,
    *,
    count: int | None = None,
    languages: Sequence[str] = (),
    submission: Location | None = None,
    draw: Location | None = None,
    worst: int = 20,
    report: Location | None = None,
    table: Location | None = None,
    include_trained: bool = False,
    progress: Progress = silent,
) -> Report:
    """Score a reader, or another system's ICDAR results, and return the figures.

    Samples that the reader's runs were trained on are left out, and counted under `left_out_as_trained`.

    >>> import synthtext_ml as st
    >>> st.evaluate("recognition", st.Words(st.Recipe(languages=["en"])), st.Reader(), count=20)["words"]
    20

    Args:
        subject: "detection", "joint", "end-to-end", "script-id" or "recognition".
        data: A path that `open_data` takes, a data set, or a generator, whose held-out samples are scored.
        system: A reader, or the path of results: a zip file, a folder or a file.
        count: Score only so many samples, from the first. By default all, or 5,000 generated crops or 200 scenes.
        languages: Score only the crops in these languages, or the scenes that hold one.
        submission: A new zip file for the results, as ICDAR takes them.
        draw: A new or empty folder for pictures of the worst errors.
        worst: How many errors to draw.
        report: A new HTML file, for [a page of the errors](reports.md#the-error-report) and what they have in common.
        table: A new `.csv` or `.jsonl` file, for [a row for each word](reports.md#the-table).
        include_trained: Score the training samples too, for instance to check that a model can overfit.
        progress: Called with a stage's name, the samples done and their total.
    """
    if subject not in SCORERS:
        raise InputError(f"Cannot evaluate '{subject}'. Choose one of: {', '.join(SCORERS)}.")
    if count is not None and count < 1:
        raise InputError(f"Cannot evaluate {count} samples. Give a count from 1 up.")
    samples = open_data(Path(data)) if isinstance(data, str | PathLike) else data
    submission, draw, report, table = (Path(path) if path else None for path in (submission, draw, report, table))
    if (report or table) and isinstance(samples, UnlabeledImages):
        raise InputError("Unlabeled images have no errors to report. Leave out --report and --table.")
    # Files of results name the samples as an export does, which starts at the first.
    indices = _indices(samples, count, held_out=isinstance(system, Reader) and not submission)
    count = len(indices)
    if isinstance(system, Reader) and not include_trained and not isinstance(samples, UnlabeledImages):
        indices = _not_trained_on(subject, samples, indices, system, whole=bool(submission))
    name = _naming(samples)
    if subject in CROP_TASKS and samples.kind == "scenes" and (submission or not isinstance(system, Reader)):
        raise InputError(f"Results for {subject} name crops, but the data is scenes. Give cropped words.")
    answers = system if isinstance(system, Reader) else _answers(Path(system), subject, samples, count)
    results: Results = {}
    worst_cases = WorstCases(worst)
    observers: list[Callable[[Case], None]] = []
    if submission:
        _check_submission(submission, [name(index) for index in range(count)])
        observers.append(lambda case: results.update({name(case.index): case.found}))
    with ExitStack() as stack:
        if report or table:
            is_rated = isinstance(answers, Reader) or _has_confidences(answers, indices)
            observers.append(writer := stack.enter_context(ReportWriter(subject, name, is_rated, report, table)))
        if draw:
            claim_folder(draw)
            observers.append(worst_cases)
        scorer = score(subject, [(samples, indices)], answers, LanguageFilter(languages), progress, observers)
        figures = scorer.report() | ({"left_out_as_trained": count - len(indices)} if len(indices) < count else {})
        if submission:
            write_results(results, subject, submission)
        if draw:
            worst_cases.save(draw, subject, name)
        if not figures["words"] and not isinstance(samples, UnlabeledImages):
            wanted = "a known script" if subject == "script-id" else "a label other than ###"
            raise InputError(
                f"No word in the data has {wanted}{' and the given language' * bool(languages)}. Give other data."
            )
        if report:
            writer.write_page(figures, system.runs if isinstance(system, Reader) else [Path(system)])
    return figures


def _indices(samples: Samples, count: int | None, held_out: bool) -> Sequence[int]:
    if not is_endless(samples):
        return range(len(samples))[:count]
    return (HELD_OUT_INDICES if held_out else range(len(samples)))[: count or GENERATED_SAMPLES[samples.kind]]


def _not_trained_on(
    subject: EvalTask, samples: Samples, indices: Sequence[int], reader: Reader, whole: bool
) -> Sequence[int]:
    """Return the indices that no scored model was trained on. Raise if there are none, or not all with `whole`."""
    files = list(map(file_name, MODELS_SCORED[subject]))
    runs = [run for run in reader.runs if run.is_file() or any((run / file).is_file() for file in files)]
    seen = TrainingRecord.load(runs).seen(samples, indices)
    if seen and (whole or len(seen) == len(indices)):
        raise trained_on_error(len(seen), len(indices))
    return [index for index in indices if index not in seen] if seen else indices


def _naming(samples: Samples) -> Callable[[int], str]:
    """ICDAR's images have names. Others get those that an export would give them."""
    return getattr(samples, "name", lambda index: image_name(samples.kind, index + 1))


def _answers(path: Path, subject: EvalTask, samples: Samples, count: int) -> Answers:
    names = list(map(_naming(samples), range(count if is_endless(samples) else len(samples))))
    results = read_results(path, subject, names)
    return lambda index: results[names[index]]


def _has_confidences(answers: Answers, indices: Sequence[int]) -> bool:
    """Results that state none are read as 1, and missing ones as 0."""
    return any(0 < word.confidence < 1 for index in indices for word in answers(index))


def _check_submission(path: Path, names: Sequence[str]) -> None:
    if path.exists() or path.suffix.lower() != ".zip" or not path.parent.is_dir():
        raise InputError(f"Cannot write the submission {path}. Name a new .zip file in a folder that exists.")
    keyed(names)
