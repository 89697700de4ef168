"""The experiment of Conceição et al.: a multilingual PixelLink against one for a single language."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.pictures import MIN_PICTURES
from synthtext_ml.evaluation.scoring import Case, score
from synthtext_ml.generation.photo_choice import HELD_OUT_INDICES
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.metrics.detection import DetectionScorer
from synthtext_ml.metrics.scorer import Report, script_class
from synthtext_ml.nets.model import run_path
from synthtext_ml.nets.reader import Reader
from synthtext_ml.text.fonts.families import choose_families
from synthtext_ml.text.fonts.index import default_font_folders, index_fonts, require_matches
from synthtext_ml.training.api import Lesson, train
from synthtext_ml.training.data.inventory import Inventory
from synthtext_ml.training.data.languages import LanguageFilter, usual_script
from synthtext_ml.training.data.overlap import SampleSet
from synthtext_ml.training.data.record import RunRecord, TrainingRecord
from synthtext_ml.training.data.samples import Samples, is_endless, read_samples
from synthtext_ml.training.options import Options

MULTILINGUAL = "multilingual"
TEST_FONTS_EVERY = 4
RESAMPLES = 2000

TestSet = tuple[Samples, Sequence[int]]


def run_experiment(
    recipe: Recipe,
    tests: Mapping[str, Samples | None],
    make_scenes: Callable[[Recipe], Samples],
    lesson: Lesson,
    out: Path,
    options: Options,
    count: int,
    progress: Progress = silent,
) -> Report:
    """Train a multilingual detector and one for each language, and compare them on what none was trained on.

    Args:
        recipe: The recipe of the training scenes.
        tests: For each language, real scenes to test on, or None for scenes made on held-out photos and fonts.
        make_scenes: Builds the generator for a recipe.
        lesson: The detector and its hyperparameters.
        out: The folder for the runs.
        options: The budget of each run, and the hardware.
        count: How many test scenes to generate for a language.
        progress: Receives progress reports.
    """
    train_fonts, test_fonts = split_fonts(recipe, [usual_script(tag) for tag in tests])

    def scenes(**changes: object) -> Samples:
        part = Recipe(**recipe.model_dump() | {"font_families": {}} | changes)
        trusted = index_fonts(part.fonts, trusted=part.trusted_fonts).matched
        return make_scenes(part.model_copy(update={"trusted_fonts": tuple(sorted(trusted))}))

    # All the data is opened and checked first, so that an error shows before any training.
    sources = {MULTILINGUAL: scenes(fonts=train_fonts)}
    sources |= {tag: scenes(fonts=train_fonts, languages=[tag]) for tag in tests}
    inventories = [Inventory.of(source, progress) for source in sources.values()]
    held_out = SampleSet(pictures=set.intersection(*(inventory.held_out for inventory in inventories)))
    earlier = TrainingRecord.load([run_path(lesson.init)] if lesson.init else [])
    expected = TrainingRecord(runs=[*earlier.runs, RunRecord.of(inventories, [], held_out)])
    offered: dict[str, TestSet] = {}
    for tag, real in tests.items():
        samples = scenes(fonts=test_fonts, languages=[tag], seed=recipe.seed + 1) if real is None else real
        indices = HELD_OUT_INDICES if is_endless(samples) else range(len(samples))
        offered[tag] = samples, indices[:count] if real is None else indices
        _unseen_test_set(tag, *offered[tag], expected)
    for name, source in sources.items():
        train(lesson, [source], out / name, options, progress=_prefixed(name, progress))
    trained, report = TrainingRecord.load(out / name for name in sources), {}
    for tag, (samples, all_indices) in offered.items():
        test_set = _unseen_test_set(tag, samples, all_indices, trained)
        left_out = {"left_out_as_trained": len(all_indices) - len(test_set[1])}
        report[tag] = _compare(tag, test_set, out, options.device, progress) | left_out
    return report


def _unseen_test_set(tag: str, samples: Samples, indices: Sequence[int], record: TrainingRecord) -> TestSet:
    seen = record.seen(samples, indices)
    if not (unseen := [index for index in indices if index not in seen]):
        raise InputError(
            f"All the test scenes for '{tag}' are on pictures that training uses. Give at least {MIN_PICTURES} "
            "different photos as backgrounds, and keep real test scenes out of them."
        )
    wanted = LanguageFilter([tag])
    if not any(any(map(wanted, sample.words)) for sample in read_samples(samples, unseen) if sample):
        raise InputError(f"No scene of the test data holds '{tag}'. Give other data.")
    return samples, unseen


def split_fonts(recipe: Recipe, scripts: Sequence[str]) -> tuple[list[Path], list[Path]]:
    """Return the font files to train and to test with. Every fourth family with the same coverage is held out.

    Args:
        recipe: Gives the fonts.
        scripts: The tested scripts.
    """
    index = index_fonts(recipe.fonts or default_font_folders(), trusted=recipe.trusted_fonts)
    require_matches(recipe.trusted_fonts, [index])
    faces = choose_families(index, recipe.font_families).faces
    groups: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for face in faces:
        groups[face.han_forms, *(script for script in scripts if script in face.scripts)].add(face.family)
    held_out = {family for group in groups.values() for family in sorted(group)[1::TEST_FONTS_EVERY]}
    unseen = {path for face, path in faces.items() if face.family in held_out}
    if not unseen:
        raise InputError("The experiment needs two font families for each language, to keep one unseen. Add fonts.")
    return sorted(set(faces.values()) - unseen), sorted(unseen)


def gain_interval(before: np.ndarray, after: np.ndarray) -> list[float]:
    """Return the 95% bootstrap interval of a gain in F-measure.

    Args:
        before: For each image, the counts of correct detections, true words and all detections.
        after: The same for another detector on the same images.
    """
    images = len(before)
    draws = np.random.default_rng(0).multinomial(images, np.full(images, 1 / images), RESAMPLES)
    first, second = (2 * (draws @ rows[:, 0]) / (draws @ rows[:, 1:].sum(1)).clip(1) for rows in (before, after))
    return list(np.percentile(second - first, (2.5, 97.5)).tolist())


def _compare(tag: str, test_set: TestSet, out: Path, device: str, progress: Progress) -> Report:
    systems = {MULTILINGUAL: [out / MULTILINGUAL], "specific": [out / tag], "combined": [out / MULTILINGUAL, out / tag]}
    figures, counts = {}, {}
    for name, runs in systems.items():
        figures[name], counts[name] = _test(Reader(runs, device=device), tag, test_set, progress)
    return {
        "scenes": len(counts[MULTILINGUAL]),
        "gain": figures["specific"]["f_measure"] - figures[MULTILINGUAL]["f_measure"],
        "gain_interval": gain_interval(counts[MULTILINGUAL], counts["specific"]),
        "by_model": figures,
    }


def _test(reader: Reader, tag: str, test_set: TestSet, progress: Progress) -> tuple[Report, np.ndarray]:
    """As in the paper, every word counts in the scenes that hold the language."""
    counts = []

    def count(case: Case) -> None:
        alone = DetectionScorer()
        alone.add(case.truth, case.found)
        counts.append([alone.overall[name] for name in ("correct", "words", "detections")])

    report = score("detection", [test_set], reader, LanguageFilter([tag]), progress, [count]).report()
    own_script = report.pop("by_script").get(script_class(usual_script(tag)), {})
    return report | {"f_measure_own_script": own_script.get("f_measure")}, np.array(counts)


def _prefixed(name: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{name}: {stage}", done, total)
