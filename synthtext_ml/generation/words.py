"""Cropped words."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.parallel import Progress
from synthtext_ml.core.rng import Rng, StreamRng
from synthtext_ml.core.sample import Sample
from synthtext_ml.generation.advice import SPOILED
from synthtext_ml.generation.maker import GivenText, Maker
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.generation.source import Source
from synthtext_ml.layout.crop import CropPlanner, CropRequest
from synthtext_ml.layout.draws import sample_key
from synthtext_ml.render.legibility import FAINT
from synthtext_ml.render.renderer import render
from synthtext_ml.render.sample_effects import finish_sample
from synthtext_ml.scene.textures import Textures
from synthtext_ml.text.corpus.compile import SHORT_LINE
from synthtext_ml.text.sampling.balance import text_holding

TRIES_PER_TEXT = 6
"""A text gets several fonts and looks before another is picked, so that hard words are not thinned out."""
TEXT_NUMBERS = 28


class WordMaker(Maker):
    """Makes cropped words.

    Args:
        recipe: The settings.
        workers: How many processes check the fonts.
        progress: Called with a stage's name, the units done and their total.
        open_textures: Gives the photos. It is called only if the backgrounds need them.
    """

    kind = "words"
    max_attempts = 60 * TRIES_PER_TEXT
    _planner_type = CropPlanner

    def __init__(
        self, recipe: Recipe, workers: int | None, progress: Progress, open_textures: Callable[[], Textures]
    ) -> None:
        super().__init__(recipe, workers, progress)
        textures = open_textures() if recipe.words.background == "photo" else None
        self._planner = self._planner_type(recipe, self._draws, textures.photos if textures else [])
        self._record_photos(textures.digests if textures else [], textures.skipped if textures else [])
        self._note_steep_angles()

    def _note_steep_angles(self) -> None:
        """The whole turned word must fit the crop's height, so long ones come out too small to keep."""
        steepest = max(map(abs, self.recipe.layout.angle or (0,)))
        rise = abs(math.sin(math.radians(min(steepest, 90))))
        longest = int((self.recipe.words.height / 10 - 0.8) / (0.55 * rise + 1e-9))
        if longest < SHORT_LINE:
            self.notes.append(
                f"At {steepest:g}°, texts over about {longest} letters are too small to read in a crop "
                f"{self.recipe.words.height} px high, and are left out. A greater words.height keeps them."
            )

    def _attempt(
        self, indices: list[int], attempt: int, rejections: Counter[str], given: GivenText | None
    ) -> list[Sample | None]:
        requests = self._request_texts(indices, attempt, rejections, given)
        self._planner.plan([request for request in requests if not request.rejection])
        min_contrast, with_mask = self.recipe.style.min_contrast, self.recipe.output.masks
        renderings = iter(render([request.plan for request in requests if not request.rejection]))
        samples: list[Sample | None] = []
        for request in requests:
            sample = None
            if not request.rejection and not (rendering := next(renderings)).faint_words(min_contrast):
                sample = finish_sample(request.plan, rendering, request.block.words, min_contrast, with_mask)
            if sample is None or sample.words[0].ignore:
                rejections[SPOILED if sample else request.rejection or FAINT] += 1
                sample = None
            samples.append(sample)
        return samples

    def _request_texts(
        self, indices: list[int], attempt: int, rejections: Counter[str], given: GivenText | None
    ) -> list[CropRequest]:
        turn, repeat = divmod(attempt, TRIES_PER_TEXT)
        counted = Counter[str]() if repeat else rejections
        streams = self._draws.numbers("text", [sample_key(index, turn) for index in indices], TEXT_NUMBERS)
        start, vertical_share, requests = StreamRng().start, self.recipe.words.vertical, []
        for index, numbers in zip(indices, streams, strict=True):
            vertical, rejection = numbers.pop() < vertical_share, ""
            try:
                text, sampler = given or self._pick_text(index, attempt, start(numbers), counted)
            except Rejected as rejected:
                text, sampler, rejection = "", self.text.samplers[0], rejected.reason
            requests.append(CropRequest(index, sample_key(index, attempt), text, sampler, vertical, rejection))
        return requests

    def _pick_text(self, index: int, attempt: int, rng: Rng, rejections: Counter[str]) -> GivenText:
        if self.each_line is not None:
            return self.each_line[index]
        # A character that no font can shape in any word must not stop the run.
        if self.balance and attempt < self.max_attempts // 2 and (turn := self.balance.turn(index)):
            character, sampler = turn
            return text_holding(character, sampler, rng, rejections), sampler
        sampler = self.text.pick_sampler(rng)
        return sampler.phrase(rng, rejections), sampler


class Words(Source):
    """Cropped words, by index.

    Args:
        recipe: The settings; by default, the `realistic` preset.
        workers: How many processes check the assets and fill the caches; by default, one for each core.
        progress: Called with a stage's name, the units done and their total.

    >>> crop = Words(Recipe(languages=["hi"]))[0]
    >>> crop.image.shape[0], crop.words[0].language
    (32, 'hi')
    """

    kind = "words"
    batch_size = 250
    _maker_type = WordMaker

    def _maker_factory(
        self, photos: Sequence[Path], workers: int | None, progress: Progress
    ) -> Callable[[Recipe], Maker]:
        open_textures = cache(lambda: Textures(photos, self.recipe.seed, workers, progress))
        return lambda recipe: self._maker_type(recipe, workers, progress, open_textures)
