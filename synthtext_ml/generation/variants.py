"""Sharing a source's samples among the variants of its recipe."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from synthtext_ml.core.sample import Sample
from synthtext_ml.core.variants import WEIGHT
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.layout.draws import Draws, sample_key


class VariantChoice:
    """Says which variant of `recipe` each sample has, by the seed and the sample's index alone."""

    def __init__(self, recipe: Recipe) -> None:
        weights = {name: variant[WEIGHT] for name, variant in recipe.variants.items() if variant[WEIGHT]}
        self._names, self._ends = list(weights), list(accumulate(weights.values()))
        self._draws = Draws(recipe.seed, {})

    def places(self, indices: Sequence[int]) -> dict[str, list[int]]:
        """Return, for each variant, the places in `indices` of its samples."""
        places = defaultdict(list)
        for place, (number,) in enumerate(self._draws.numbers("variant", [sample_key(i, 0) for i in indices], 1)):
            places[self._names[bisect(self._ends, number * self._ends[-1])]].append(place)
        return places


def with_variant(sample: Sample, name: str) -> Sample:
    """Return `sample`, with the `name` of its variant among its effects."""
    sample.effects[f"variants.{name}"] = {}
    return sample
