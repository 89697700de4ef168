"""Sharing a source's samples among the variants of its recipe."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from typing import NamedTuple, TypeVar

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.sample import Sample
from synthtext_ml.core.variants import WEIGHT
from synthtext_ml.generation.maker import Maker
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.layout.draws import Draws, sample_key
from synthtext_ml.text.fonts.face import Face
from synthtext_ml.text.sampling.sampler import TextSampler

Item = TypeVar("Item")


class VariantText(NamedTuple):
    """The samplers and the faces of all the variants."""

    samplers: list[TextSampler]
    faces: list[Face]


class VariantMix:
    """Has each sample made by one variant, which depends on the seed and the sample's index alone.

    Args:
        recipe: A recipe with variants.
        open_maker: Gives the maker of a variant's whole recipe.
    """

    balance = None
    """A recipe with variants cannot have one."""

    def __init__(self, recipe: Recipe, open_maker: Callable[[Recipe], Maker]) -> None:
        self._makers: dict[str, Maker] = {}
        for name, own in recipe.variant_recipes().items():
            try:
                self._makers[name] = open_maker(own)
            except InputError as error:
                raise InputError(f"In the variant {name}: {error}") from None
        self._names, makers = list(self._makers), list(self._makers.values())
        self._ends = list(accumulate(recipe.variants[name][WEIGHT] for name in self._names))
        self._draws = Draws(recipe.seed, {})
        if len({len(maker.each_line or ()) for maker in makers}) > 1:
            raise InputError("With text.each_once, all variants must draw the same lines. Give them one `languages`.")
        self.each_line, self.notes = makers[0].each_line, _union(maker.notes for maker in makers)
        texts = [maker.text for maker in makers]
        self.text = VariantText(_union(text.samplers for text in texts), _union(text.faces for text in texts))
        kinds = _union(maker.digests for maker in makers)
        self.digests = {kind: _union(maker.digests.get(kind, ()) for maker in makers) for kind in kinds}

    def make_batch(self, indices: Sequence[int], rejections: Counter[str]) -> list[Sample]:
        """Return the samples at `indices`, and count in `rejections` what was tried and dropped."""
        names, shares = self._variants_of(indices), defaultdict(list)
        for index, name in zip(indices, names, strict=True):
            shares[name].append(index)
        made = {name: iter(self._makers[name].make_batch(own, rejections)) for name, own in shares.items()}
        return [_with_variant(next(made[name]), name) for name in names]

    def render(self, text: str, index: int, language: str | None) -> Sample:
        """Draw a `text` of that `language` in the variant of `index`, or else in the next whose fonts can draw it."""
        start = self._names.index(self._variants_of([index])[0])
        *others, last = self._names[start:] + self._names[:start]
        for name in others:
            with suppress(InputError):
                return _with_variant(self._makers[name].render(text, index, language), name)
        return _with_variant(self._makers[last].render(text, index, language), last)

    def _variants_of(self, indices: Sequence[int]) -> list[str]:
        numbers = self._draws.numbers("variant", [sample_key(index, 0) for index in indices], 1)
        return [self._names[bisect(self._ends, number * self._ends[-1])] for (number,) in numbers]


def _union(lists: Iterable[Iterable[Item]]) -> list[Item]:
    return list(dict.fromkeys(chain.from_iterable(lists)))


def _with_variant(sample: Sample, name: str) -> Sample:
    sample.effects[f"variants.{name}"] = {}
    return sample
