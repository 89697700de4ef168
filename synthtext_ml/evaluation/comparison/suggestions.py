"""Trying the proposed changes to a recipe, and keeping those that bring its crops nearer to the real ones."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress
from synthtext_ml.core.recipe import flatten, merge, override
from synthtext_ml.evaluation.comparison.crop_set import CropSet
from synthtext_ml.evaluation.comparison.proposals import ADJUSTMENTS, Adjustment, Settings
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.generation.words import Words

NOTABLE = 0.1
"""A smaller distance is left alone. Two samples of a few hundred crops from one source may differ by half of it."""
MIN_GAIN = 0.04
ROUNDS = 2
"""A proposal is an estimate, so one that helps is followed by another from its result."""


@dataclass(frozen=True)
class Trial:
    """A `source`, the `crops` that were measured from it, and their `distances` from the real ones."""

    source: Words
    crops: CropSet
    distances: dict[str, float]

    @classmethod
    def of(cls, source: Words, real: CropSet, count: int) -> "Trial":
        """Return the trial of `count` crops of a `source` against the `real` ones."""
        crops = CropSet(source, count)
        return cls(source, crops, real.distances(crops))

    def distance(self, traits: Sequence[str]) -> float:
        """Return the sum of its distances in those of the `traits` that were measured."""
        return sum(self.distances.get(trait, 0) for trait in traits)


def suggest(first: Trial, real: CropSet, progress: Progress) -> tuple[dict[tuple[str, ...], Settings], Trial]:
    """Return the changes that help, under the traits that they are for, and the trial of all of them together.

    Args:
        first: The trial of the recipe as it is.
        real: The real crops.
        progress: Receives progress reports.
    """
    kept: dict[tuple[str, ...], Settings] = {}
    now = first
    for done, adjustment in enumerate(ADJUSTMENTS, 1):
        for _ in range(ROUNDS):
            if not (step := _best_step(adjustment, now, real)):
                break
            settings, now = step
            kept[adjustment.traits] = kept.get(adjustment.traits, {}) | settings
        progress("Trying settings", done, len(ADJUSTMENTS))
    return kept, now


def _best_step(adjustment: Adjustment, start: Trial, real: CropSet) -> tuple[Settings, Trial] | None:
    traits, recipe, steps = adjustment.traits, start.source.recipe, []
    if all(start.distances.get(trait, 0) < NOTABLE for trait in traits):
        return None
    for proposal in adjustment.propose(start.source, real, start.crops):
        if not (settings := {name: value for name, value in proposal.items() if value != current_value(recipe, name)}):
            continue
        try:
            trial = Trial.of(type(start.source)(changed(recipe, settings), workers=1), real, len(start.crops))
        except InputError:
            continue  # The recipe's own text, fonts or colors do not allow it.
        is_nearer_in_all = sum(trial.distances.values()) < sum(start.distances.values())
        if is_nearer_in_all and trial.distance(traits) <= start.distance(traits) - MIN_GAIN:
            steps.append((settings, trial))
    # Each further setting must earn its place.
    return min(steps, key=lambda step: step[1].distance(traits) + MIN_GAIN / 2 * len(step[0]), default=None)


def changed(recipe: Recipe, settings: Settings) -> Recipe:
    """Return a `recipe` with other `settings`, as `--set` would give it."""
    given = recipe.model_dump(mode="json") | {"effects": recipe.effects, "text_source": recipe.text_source}
    overrides = nested(settings)
    return Recipe(**override(given | {"variants": recipe.variants_with(overrides)}, overrides))


def nested(settings: Settings) -> dict[str, Any]:
    """Return `settings` with a dictionary for each section, as `Recipe` takes them."""
    tables: dict[str, Any] = {}
    for name, value in settings.items():
        tables = merge(tables, reduce(lambda inner, key: {key: inner}, reversed(name.split(".")), value))
    return tables


def current_value(recipe: Recipe, setting: str) -> Any:
    """Return the value of a `setting` in a `recipe`, or None if it has none or leaves it to the text."""
    if variants := recipe.variant_recipes().values():
        first, *others = (current_value(variant, setting) for variant in variants)
        return first if all(other == first for other in others) else "by variant"
    stored = recipe.model_dump(mode="json")
    if setting == "languages":
        weights = stored[setting].items()
        return ",".join(f"{tag}={weight:g}" if weight else tag for tag, weight in weights) or None
    effects = {name: effect.model_dump(mode="json") for name, effect in recipe.active_effects("words").items()}
    values = flatten(stored) | flatten(effects)
    table, _, last = setting.rpartition(".")
    # An effect that is off, and colors that are not a palette, have no table.
    whole = values.get(table) if last in ("share", "pairs") else None
    return values.get(setting, values.get(f"{setting}.share", whole))


def as_option(value: Any) -> str:
    """Return a setting's `value` as `--set` takes it."""
    return "default" if value is None else value if isinstance(value, str) else json.dumps(value)


def as_options(settings: Mapping[str, Any]) -> str:
    """Return the command-line options that give `settings`, quoted for a POSIX shell."""
    return " ".join(f"--set {shlex.quote(f'{name}={as_option(value)}')}" for name, value in settings.items())
