"""Making the samples of one recipe in batches, and trying again those that are rejected."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from synthtext_ml.core.errors import InputError, SampleError
from synthtext_ml.core.parallel import Progress
from synthtext_ml.core.sample import Kind, Sample
from synthtext_ml.generation.advice import advice_for
from synthtext_ml.generation.plugins import plugin_digests
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.layout.draws import Draws
from synthtext_ml.text.sampling.balance import Balance
from synthtext_ml.text.sampling.each_line import EachLineOnce
from synthtext_ml.text.sampling.sampler import TextSampler
from synthtext_ml.text.sampling.setup import TextSource

BATCHED_ATTEMPTS = 3
PLUGINS = "plug-ins"

GivenText = tuple[str, TextSampler]


class Maker(ABC):
    """Makes the samples of a recipe that has no variants.

    Args:
        recipe: The settings.
        workers: How many processes check the fonts.
        progress: Called with a stage's name, the units done and their total.
    """

    kind: ClassVar[Kind]
    max_attempts: ClassVar[int]

    def __init__(self, recipe: Recipe, workers: int | None, progress: Progress) -> None:
        self.recipe, as_words = recipe, self.kind == "scenes"
        self.text = TextSource(self._text_recipe(), as_words, workers, progress, recipe.text_source)
        self.each_line = EachLineOnce(self.text.samplers, as_words) if recipe.text.each_once else None
        self.balance = Balance(self.text.samplers, recipe.text.balance) if recipe.text.balance else None
        self.notes, self.digests = list(self.text.notes), self.text.digests
        if plugins := plugin_digests(recipe.effects, recipe.text_source):
            self.digests[PLUGINS] = plugins
        self._draws = Draws(recipe.seed, recipe.active_effects(self.kind))

    def render(self, text: str, index: int, language: str | None) -> Sample:
        """Return the sample at `index`, with the given `text` in that `language` in place of its own."""
        sampler = self.text.sampler_for(text, language)
        return self.make_batch([index], Counter(), (sampler.language.corpora[0][0], sampler))[0]

    def make_batch(
        self, indices: Sequence[int], rejections: Counter[str], given: GivenText | None = None, first_attempt: int = 0
    ) -> list[Sample]:
        """Return the samples at `indices`, and count in `rejections` what was tried and dropped.

        What a batch cannot finish is made one sample at a time, so that a failure is quick and names its index. Each
        shows the `given` text, if there is one, and is tried from `first_attempt` on.
        """
        samples: list[Any] = [None] * len(indices)
        pending, is_alone = list(range(len(indices))), len(indices) == 1
        reasons, attempt = Counter[str](), first_attempt
        while pending and attempt < (self.max_attempts if is_alone else BATCHED_ATTEMPTS):
            try:
                made = self._attempt([indices[place] for place in pending], attempt, reasons, given)
            except InputError:
                raise
            except Exception as error:
                if is_alone:
                    raise SampleError(f"sample {indices[0]} of seed {self.recipe.seed} failed: {error!r}") from error
                return [self.make_batch([index], rejections, given)[0] for index in indices]
            for place, sample in zip(pending, made, strict=True):
                samples[place] = sample
            pending, attempt = [place for place in pending if samples[place] is None], attempt + 1
        if pending and is_alone:
            text = f" ({own[0]!r})" if (own := self._given_text(indices[0], given)) else ""
            commonest = "; ".join(f"{reason} ({times} times)" for reason, times in reasons.most_common(3))
            raise InputError(f"Gave up on sample {indices[0]}{text}: {commonest}. {advice_for(reasons, self.kind)}")
        for place in pending:
            samples[place] = self.make_batch([indices[place]], rejections, given, attempt)[0]
        if reasons:
            rejections.update(reasons)
        return samples

    def _text_recipe(self) -> Recipe:
        """The settings by which the samplers draw."""
        return self.recipe

    def _given_text(self, index: int, given: GivenText | None) -> GivenText | None:
        return given or (self.each_line[index] if self.each_line else None)

    def _record_photos(self, digests: list[str], skipped: Sequence[tuple[Path, str]] = ()) -> None:
        self.digests["photos"] = digests
        self.notes += [f"Skipped the photo {path}: {reason}." for path, reason in skipped]

    @abstractmethod
    def _attempt(
        self, indices: list[int], attempt: int, rejections: Counter[str], given: GivenText | None
    ) -> list[Sample | None]:
        """One attempt at each sample. None stands for one that was rejected, and the reason is counted."""
