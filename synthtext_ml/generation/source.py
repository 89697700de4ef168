"""What the kinds of sample source share."""

import hashlib
import json
import operator
import pickle
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar, Self

import cv2

from synthtext_ml.core.errors import InputError, SampleError
from synthtext_ml.core.kernels import load_kernels
from synthtext_ml.core.loading import as_batch
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import bundled
from synthtext_ml.core.recipe import PATH_SETTINGS
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.sample import Kind, Sample
from synthtext_ml.generation.advice import advice_for
from synthtext_ml.generation.environment import environment
from synthtext_ml.generation.plugins import pack_plugins, plugin_digests
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.generation.variants import VariantChoice, with_variant
from synthtext_ml.layout.draws import Draws
from synthtext_ml.store.manifest import Manifest
from synthtext_ml.text.sampling.balance import Balance
from synthtext_ml.text.sampling.each_line import EachLineOnce
from synthtext_ml.text.sampling.sampler import TextSampler
from synthtext_ml.text.sampling.setup import TextSource
from synthtext_ml.text.unicode.case import upper

MAX_SAMPLES = 10**9
DEFAULT_LENGTH = 10**6
"""A source's length. A loader that shuffles holds every index in memory."""
BATCHED_ATTEMPTS = 3
PLUGINS = "plug-ins"

GivenText = tuple[str, TextSampler]


class Source(ABC):
    """A series of samples, in which each depends only on the recipe, the assets and its index.

    Args:
        recipe: The settings; by default, the `realistic` preset.
        workers: How many processes check the assets and fill the caches; by default, one for each core.
        progress: Called with a stage's name, the units done and their total.
    """

    kind: ClassVar[Kind]
    makes_lines: ClassVar[bool] = False
    max_attempts: ClassVar[int]
    batch_size: ClassVar[int]
    """How many samples are planned together. It changes no sample."""

    def __init__(
        self, recipe: Recipe | None = None, *, workers: int | None = None, progress: Progress = silent
    ) -> None:
        if not type(self).__module__.startswith(f"{__package__}."):
            raise InputError(
                f"{type(self).__name__} is a subclass of a sample source, whose changes would not reach workers or "
                "stored data sets. Give your code in the recipe instead, as `effects` or `text_source`."
            )
        # The images are too small to gain from OpenCV's threads, which also do not survive a fork.
        cv2.setNumThreads(1)
        self.recipe = recipe = recipe or Recipe()
        self._origin = Path.cwd()
        self._variants: dict[str, Source] = {}
        if recipe.variants:
            self._open_variants(workers, progress)
            return
        self.text = TextSource(self._text_recipe(), self.kind == "scenes", workers, progress, recipe.text_source)
        self.each_line = EachLineOnce(self.text.samplers, self.kind == "scenes") if recipe.text.each_once else None
        self.balance = Balance(self.text.samplers, recipe.text.balance) if recipe.text.balance else None
        self._draws = Draws(recipe.seed, recipe.active_effects(self.kind))
        self._digests = self.text.digests
        if plugins := plugin_digests(recipe.effects, recipe.text_source):
            self._digests[PLUGINS] = plugins
        self._digests["photos"], skipped = self._open_photos(
            recipe.backgrounds or [bundled("backgrounds")], workers, progress
        )
        self.notes = self.text.notes + [f"Skipped the photo {path}: {reason}." for path, reason in skipped]
        load_kernels()

    def _open_variants(self, workers: int | None, progress: Progress) -> None:
        """Each variant is a source of its own. It starts from the one before, so that photos are found only once."""
        previous = self
        for name, recipe in self.recipe.variant_recipes().items():
            variant = object.__new__(type(self))
            vars(variant).update(vars(previous))
            try:
                variant._reopen(recipe, workers, progress)
            except InputError as error:
                raise InputError(f"In the variant {name}: {error}") from None
            self._variants[name] = previous = variant
        variants, self._choice = self._variants.values(), VariantChoice(self.recipe)
        self.text, self.each_line, self.balance = previous.text, previous.each_line, None
        self.notes = list(dict.fromkeys(note for variant in variants for note in variant.notes))
        self._digests = {}
        for variant in variants:
            for kind, digests in variant._digests.items():
                self._digests[kind] = list(dict.fromkeys([*self._digests.get(kind, ()), *digests]))

    def _reopen(self, recipe: Recipe, workers: int | None, progress: Progress) -> None:
        type(self).__init__(self, recipe, workers=workers, progress=progress)

    @property
    def limit(self) -> int:
        """How many samples there are."""
        return len(self.each_line) if self.each_line else MAX_SAMPLES

    @cached_property
    def assets(self) -> dict[str, str]:
        """A hash of the content of each kind of asset."""
        return {
            name: hashlib.sha256(json.dumps(items).encode()).hexdigest()[:32] for name, items in self._digests.items()
        }

    @cached_property
    def manifest(self) -> Manifest:
        """The record from which any process on any machine can build this source again."""
        recipe = self.recipe.model_dump(mode="json")
        for name in PATH_SETTINGS:
            paths = getattr(self.recipe, name)
            if isinstance(paths, dict):
                recipe[name] = {tag: str(self._origin / path) for tag, path in paths.items()}
            else:
                recipe[name] = [str(self._origin / path) for path in paths]
        return Manifest(
            kind=self.kind,
            lines=self.makes_lines,
            count=0,
            generator=version("synthtext-ml"),
            environment=environment(),
            recipe=recipe,
            assets=self.assets,
        )

    @classmethod
    def from_manifest(cls, manifest: Manifest, **plugins: Any) -> Self:
        """Return the source that a data set came from, or raise InputError if its samples would differ here.

        Args:
            manifest: The data set's `manifest`.
            plugins: Its `effects` and `text_source`, if it has any that are not registered.
        """
        return cls(Recipe(**manifest.recipe | plugins), workers=1)._checked_against(manifest)

    def _checked_against(self, manifest: Manifest) -> Self:
        if differences := manifest.differences(self.manifest):
            raise InputError(f"The same samples cannot be made here. Restore:{differences}")
        return self

    def __len__(self) -> int:
        return len(self.each_line) if self.each_line else DEFAULT_LENGTH

    @property
    def alphabet(self) -> str:
        """What the fonts can draw of the corpora and of a trial of the made-up text, in both cases."""
        found: set[str] = set()
        rng = Rng(0)
        for sampler in (sampler for source in self._variants.values() or [self] for sampler in source.text.samplers):
            own = "".join([*sampler.language.characters, *sampler.made_up_trial(rng)])
            capitals = upper(own, sampler.language.tag) + "".join(map(str.title, set(own)))
            found.update(filter(sampler.fonts.drawing, sampler.alphabet or own + capitals))
        return "".join(sorted(found))

    def __getitem__(self, index: int) -> Sample:
        return self._make_batch([operator.index(index)], Counter())[0]

    def __getitems__(self, indices: Sequence[int]) -> list[Sample]:
        return as_batch(self.make_many(list(map(operator.index, indices)), Counter()))

    def __iter__(self) -> Iterator[Sample]:
        return self.make_many(range(len(self)), Counter())

    def render(self, text: str, index: int = 0, *, language: str | None = None) -> Sample:
        """Draw one given string, with the recipe's fonts and effects. Its `text` settings do not apply.

        Args:
            text: The string, of up to 200 characters.
            index: Another index gives another font and look.
            language: Its BCP 47 tag. By default, the recipe's one language in that script, or else undetermined.

        >>> Words(Recipe(preset="clean")).render("Café 24", index=3).text
        'Café 24'
        """
        if self._variants:
            return self._render_in_a_variant(text, operator.index(index), language)
        sampler = self.text.sampler_for(text, language)
        return self._make_batch([operator.index(index)], Counter(), (sampler.language.corpora[0][0], sampler))[0]

    def _render_in_a_variant(self, text: str, index: int, language: str | None) -> Sample:
        """In that of the index, or else in the next whose fonts can draw the text."""
        names = list(self._variants)
        start = names.index(next(iter(self._choice.places([index]))))
        *others, last = names[start:] + names[:start]
        for name in others:
            with suppress(InputError):
                return with_variant(self._variants[name].render(text, index, language=language), name)
        return with_variant(self._variants[last].render(text, index, language=language), last)

    def make_many(self, indices: Sequence[int], rejections: Counter[str]) -> Iterator[Sample]:
        """Yield the samples at `indices`, made in batches, and count in `rejections` what was tried and dropped."""
        for start in range(0, len(indices), self.batch_size):
            yield from self._make_batch(indices[start : start + self.batch_size], rejections)

    def _make_batch(
        self, indices: Sequence[int], rejections: Counter[str], given: GivenText | None = None, first_attempt: int = 0
    ) -> list[Sample]:
        """What a batch cannot finish is made one sample at a time, so that a failure is quick and names its index."""
        if min(indices) < 0 or max(indices) >= (MAX_SAMPLES if given else self.limit):
            raise IndexError(f"there is no sample {min(indices) if min(indices) < 0 else max(indices)}")
        samples: list[Any] = [None] * len(indices)
        if self._variants:
            for name, places in self._choice.places(indices).items():
                batch = self._variants[name]._make_batch([indices[place] for place in places], rejections)
                for place, each in zip(places, batch, strict=True):
                    samples[place] = with_variant(each, name)
            return samples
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
                return [self._make_batch([index], rejections, given)[0] for index in indices]
            for place, sample in zip(pending, made, strict=True):
                samples[place] = sample
            pending, attempt = [place for place in pending if samples[place] is None], attempt + 1
        if pending and is_alone:
            text = f" ({own[0]!r})" if (own := self._given_text(indices[0], given)) else ""
            commonest = "; ".join(f"{reason} ({times} times)" for reason, times in reasons.most_common(3))
            raise InputError(f"Gave up on sample {indices[0]}{text}: {commonest}. {advice_for(reasons, self.kind)}")
        for place in pending:
            samples[place] = self._make_batch([indices[place]], rejections, given, attempt)[0]
        if reasons:
            rejections.update(reasons)
        return samples

    def _text_recipe(self) -> Recipe:
        """The settings by which the samplers draw."""
        return self.recipe

    def _given_text(self, index: int, given: GivenText | None) -> GivenText | None:
        return given or (self.each_line[index] if self.each_line else None)

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (type(self), self.manifest.model_dump_json(), self._packed_plugins)

    @cached_property
    def _packed_plugins(self) -> bytes:
        return pack_plugins(self.recipe.effects, self.recipe.text_source)

    @abstractmethod
    def _open_photos(
        self, sources: Sequence[Path], workers: int | None, progress: Progress
    ) -> tuple[list[str], list[tuple[Path, str]]]:
        """The hashes of the photos in use, and the skipped ones with their reasons."""

    @abstractmethod
    def _attempt(
        self, indices: list[int], attempt: int, rejections: Counter[str], given: GivenText | None
    ) -> list[Sample | None]:
        """One attempt at each sample. None stands for one that was rejected, and the reason is counted."""


@lru_cache(maxsize=2)
def _restore(kind: type[Source], stored: str, plugins: bytes) -> Source:
    """A source is pickled as its manifest and plug-ins, and a worker builds it once, however many jobs it is sent."""
    manifest = Manifest.model_validate_json(stored)
    source = kind(Recipe(**manifest.recipe | pickle.loads(plugins)), workers=1)
    # The plug-ins came with the manifest, so they are the same, though their names may not be registered here.
    if PLUGINS in manifest.assets:
        source.assets[PLUGINS] = manifest.assets[PLUGINS]
    source.manifest.recipe["text_source"] = manifest.recipe["text_source"]
    return source._checked_against(manifest)
