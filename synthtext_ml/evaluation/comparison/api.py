"""Real crops beside a recipe's."""

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import check_new_file
from synthtext_ml.evaluation.comparison.crop_set import CropSet
from synthtext_ml.evaluation.comparison.proposals import ADJUSTMENTS
from synthtext_ml.evaluation.comparison.suggestions import Trial, as_option, as_options, current_value, nested, suggest
from synthtext_ml.evaluation.traits import TRAITS
from synthtext_ml.formats.reading import Data, open_data_or_images
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.generation.words import Words
from synthtext_ml.visualize.page import PAGE_SUFFIXES, write_page

MAX_COUNT = 10_000
FEW_CROPS = 50
SWATCHES = 28
SHEET_TITLES = ("Real", "Generated", "With the suggestions")


def compare(
    real: Data | str | PathLike[str],
    generated: Recipe | Words | None = None,
    *,
    count: int = 400,
    out: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Measure how a recipe's crops differ from real ones, and suggest the settings that bring them nearer.

    [Reports](reports.md#comparing-real-and-generated-crops) describes the result.

    >>> large = Words(Recipe(preset="clean", languages="en", words={"height": 64}))
    >>> compare(large, Recipe(preset="clean", languages="en"), count=30)["settings"]["words"]
    {'height': 64}

    Args:
        real: A path that `open_data` takes, a plain folder of crops, or a data set. Words are cut out of scenes.
        generated: A recipe, whose words are compared, or a `Words` or `Lines`. By default the `realistic` preset.
        count: The most crops to measure on each side, up to 10,000.
        out: A new HTML file, for the sheets and distributions.
        progress: Called with a stage's name, the units done and their total.
    """
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"Cannot compare {count} crops. Give a count from 1 to {MAX_COUNT:,}.")
    if not isinstance(generated, Recipe | Words | None):
        raise InputError("Only crops can be compared with real ones. Give a Recipe, a Words or a Lines.")
    if out:
        check_new_file(Path(out), "comparison", PAGE_SUFFIXES)
    data = open_data_or_images(Path(real)) if isinstance(real, str | PathLike) else real
    crops = CropSet(data, count, progress)
    first = Trial.of(generated if isinstance(generated, Words) else Words(generated, progress=progress), crops, count)
    changes, last = suggest(first, crops, progress)
    suggestions: list[dict[str, Any]] = [
        {
            "traits": [trait for trait in traits if trait in first.distances],
            "distance": first.distance(traits),
            "distance_after": last.distance(traits),
            "now": {name: current_value(first.source.recipe, name) for name in settings},
            "settings": settings,
        }
        for traits, settings in sorted(changes.items(), key=lambda change: -first.distance(change[0]))
    ]
    settings = {name: value for suggestion in suggestions for name, value in suggestion["settings"].items()}
    traits = sorted(first.distances, key=lambda trait: -first.distances[trait])
    result = {
        "real": len(crops),
        "generated": len(first.crops),
        "traits": {trait: _summary(trait, crops, first, last) for trait in traits},
        "suggestions": suggestions,
        "settings": nested(settings),
        "options": as_options(settings),
        "notes": _notes(data, crops),
    }
    if out:
        sets = [crops, first.crops, last.crops][: 3 if changes else 2]
        sheets = [
            {"title": title, "crops": own.sheet, "colors": own.color_pairs(SWATCHES)}
            for title, own in zip(SHEET_TITLES, sets, strict=False)
        ]
        charts = {trait: _chart(trait, sets) for trait in traits}
        write_page(Path(out), "comparison.html", result=result, sheets=sheets, charts=charts, as_option=as_option)
    return result


def _summary(trait: str, real: CropSet, first: Trial, last: Trial) -> dict[str, Any]:
    def typical(crops: CropSet) -> Any:
        if TRAITS[trait].edges:
            return crops.quantiles(trait, 0.1, 0.5, 0.9).round(2).tolist()
        counts = Counter(crops.values(trait))
        return {name: round(count / counts.total(), 3) for name, count in counts.most_common()}

    return {
        "distance": first.distances[trait],
        "distance_after": last.distances[trait],
        "real": typical(real),
        "generated": typical(first.crops),
        "settings": next(list(adjustment.settings) for adjustment in ADJUSTMENTS if trait in adjustment.traits),
    }


def _chart(name: str, sets: Sequence[CropSet]) -> dict[str, Any]:
    trait = TRAITS[name]
    counts = [Counter(map(trait.group, crops.values(name))) for crops in sets]
    seen = sum(counts, Counter[Any]())
    groups = range(min(seen), max(seen) + 1) if trait.edges else [group for group, _ in seen.most_common()]
    bins = [(trait.title(group), [own[group] / own.total() for own in counts]) for group in groups]
    return {"meaning": trait.meaning, "bins": bins}


def _notes(data: Data, crops: CropSet) -> list[str]:
    notes = {
        "The real crops have no labels that can be read, so their text is not compared.": not crops.values("length"),
        "The real crops were cut from scenes, with a margin of 0.1 around each word's quad.": data.kind == "scenes",
        f"With only {len(crops)} real crops, a distance under 0.2 may be chance.": len(crops) < FEW_CROPS,
        f"Unreadable images were skipped: {crops.unreadable:,}.": crops.unreadable,
    }
    return [note for note, holds in notes.items() if holds]
