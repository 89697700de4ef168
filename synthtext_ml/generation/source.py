"""What the kinds of sample source share: access by index, and the identity by which one is built again."""

import hashlib
import json
import operator
import pickle
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar, Self

import cv2

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.kernels import load_kernels
from synthtext_ml.core.loading import as_batch
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import bundled
from synthtext_ml.core.recipe import PATH_SETTINGS
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.sample import Kind, Sample
from synthtext_ml.generation.environment import environment
from synthtext_ml.generation.maker import PLUGINS, Maker
from synthtext_ml.generation.plugins import pack_plugins
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.generation.variants import VariantMix
from synthtext_ml.store.manifest import Manifest
from synthtext_ml.text.unicode.case import upper

MAX_SAMPLES = 10**9
DEFAULT_LENGTH = 10**6
"""A source's length. A loader that shuffles holds every index in memory."""


class Source(ABC):
    """A series of samples, in which each depends only on the recipe, the assets and its index.

    Args:
        recipe: The settings; by default, the `realistic` preset.
        workers: How many processes check the assets and fill the caches; by default, one for each core.
        progress: Called with a stage's name, the units done and their total.
    """

    kind: ClassVar[Kind]
    makes_lines: ClassVar[bool] = False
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
        open_maker = self._maker_factory(recipe.backgrounds or [bundled("backgrounds")], workers, progress)
        self._maker = maker = VariantMix(recipe, open_maker) if recipe.variants else open_maker(recipe)
        self.text, self.each_line, self.balance, self.notes = maker.text, maker.each_line, maker.balance, maker.notes
        load_kernels()

    @property
    def limit(self) -> int:
        """How many samples there are."""
        return len(self.each_line) if self.each_line else MAX_SAMPLES

    @cached_property
    def assets(self) -> dict[str, str]:
        """A hash of the content of each kind of asset."""
        digests = self._maker.digests.items()
        return {name: hashlib.sha256(json.dumps(items).encode()).hexdigest()[:32] for name, items in digests}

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
        for sampler in self.text.samplers:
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
        _check_range([index := operator.index(index)], MAX_SAMPLES)
        return self._maker.render(text, index, language)

    def make_many(self, indices: Sequence[int], rejections: Counter[str]) -> Iterator[Sample]:
        """Yield the samples at `indices`, made in batches, and count in `rejections` what was tried and dropped."""
        for start in range(0, len(indices), self.batch_size):
            yield from self._make_batch(indices[start : start + self.batch_size], rejections)

    def _make_batch(self, indices: Sequence[int], rejections: Counter[str]) -> list[Sample]:
        _check_range(indices, self.limit)
        return self._maker.make_batch(indices, rejections)

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (type(self), self.manifest.model_dump_json(), self._packed_plugins)

    @cached_property
    def _packed_plugins(self) -> bytes:
        return pack_plugins(self.recipe.effects, self.recipe.text_source)

    @abstractmethod
    def _maker_factory(
        self, photos: Sequence[Path], workers: int | None, progress: Progress
    ) -> Callable[[Recipe], Maker]:
        """What opens the maker of the recipe, or of each variant. They share the photos, which are opened on demand."""


def _check_range(indices: Sequence[int], limit: int) -> None:
    if min(indices) < 0 or max(indices) >= limit:
        raise IndexError(f"there is no sample {min(indices) if min(indices) < 0 else max(indices)}")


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
