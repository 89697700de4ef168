"""Planning and rendering scenes, and deciding which are kept."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from synthtext_ml.core.geometry import quad_sides
from synthtext_ml.core.parallel import Progress
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.sample import Sample, Word, unread_words
from synthtext_ml.generation.maker import GivenText, Maker
from synthtext_ml.generation.photo_choice import PhotoChooser
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.layout.backdrop import Backdrop
from synthtext_ml.layout.colors import WHITE, ColorScheme
from synthtext_ml.layout.draws import sample_key
from synthtext_ml.layout.free_space import facing_camera
from synthtext_ml.layout.plan import Plan
from synthtext_ml.layout.scene import ScenePlanner
from synthtext_ml.render.legibility import FAINT
from synthtext_ml.render.renderer import render
from synthtext_ml.render.sample_effects import finish_sample
from synthtext_ml.scene.surface import AnalyzedPhoto
from synthtext_ml.text.sampling.balance import text_holding
from synthtext_ml.text.sampling.sampler import Passage, TextSampler

if TYPE_CHECKING:
    from synthtext_ml.scene.photos import PhotoSet

TOO_FEW_WORDS = "the scene has too few legible words"
USUAL_WORDS = (14, 30)
MIN_AT_FIRST = 4
"""Fewer words than this are settled for only after other photos have been tried."""
TRIES_WITH_SIGNS = 4
"""Paint fits more words than signs do, so a scene that keeps falling short gets fewer signs and then none."""
MAIN_LANGUAGE = 0.5
"""The share of a scene's blocks that are in its first language. The rest are in a second, which may be the same."""
MAX_DONT_CARE_HEIGHT = 24
"""In pixels. A larger word may be readable though it fails the legibility rule, so it is not left unlabeled."""
MAX_KEPT_BYTES = 64 * 2**20
"""For decoded photos."""


class SceneMaker(Maker):
    """Makes scenes.

    Args:
        recipe: The settings.
        workers: How many processes check the fonts.
        progress: Called with a stage's name, the units done and their total.
        open_photos: Gives the photos and their chooser. It is called only if the backgrounds need them.
    """

    kind = "scenes"
    max_attempts = 150

    def __init__(
        self,
        recipe: Recipe,
        workers: int | None,
        progress: Progress,
        open_photos: Callable[[], tuple["PhotoSet", PhotoChooser]],
    ) -> None:
        super().__init__(recipe, workers, progress)
        self._colors = ColorScheme(recipe.style)
        english = (sampler for sampler in self.text.samplers if sampler.language.tag.split("-")[0] == "en")
        self._english = None if any(recipe.languages.values()) else next((s for s in english if not s.is_exact), None)
        if recipe.scenes.background == "white":
            self._record_photos([])
        else:
            self._use_photos(*open_photos())

    def _use_photos(self, photos: "PhotoSet", chooser: PhotoChooser) -> None:
        recipe, size = self.recipe, self.recipe.scenes.size
        self._chooser, self._close_ups = chooser, close_up_share(recipe, photos)
        self.digests["surfaces in the photos"] = [photos.analysis]
        if photos.text_analysis:
            self.digests["text in the photos"] = [photos.text_analysis]
        self._record_photos(sorted(photos.digests), photos.skipped)

        @lru_cache(maxsize=max(2, MAX_KEPT_BYTES // (3 * size**2)))
        def backdrop(number: int) -> Backdrop:
            return Backdrop(photos.site(number, size), chooser.names[number], recipe)

        self._backdrop = backdrop

    def _attempt(
        self, indices: list[int], attempt: int, rejections: Counter[str], given: GivenText | None
    ) -> list[Sample | None]:
        planned = [self._plan(index, attempt, rejections, self._given_text(index, given)) for index in indices]
        samples = [self._render(*each, rejections) if each else None for each in planned]
        if failed := samples.count(None):
            rejections[TOO_FEW_WORDS] += failed
        return samples

    def _plan(
        self, index: int, attempt: int, rejections: Counter[str], given: GivenText | None
    ) -> tuple[Plan, Backdrop, int] | None:
        """A plan, its photo, and the fewest legible words that the scene may end with."""
        key, settings = sample_key(index, attempt), self.recipe.scenes
        rng = Rng(self.recipe.seed << 64 | key)
        is_counted, is_negative, is_close_up = bool(given or settings.words), False, False
        if settings.background == "white":
            backdrop = self._page(rng)
        else:
            turn = self._chooser.turn(index)
            # Negatives come at even intervals, so that their share is exact and the first scenes have text.
            is_negative = not is_counted and int((turn + 1) * settings.negatives) > int(turn * settings.negatives)
            point = rng.random() if attempt else self._draws.numbers("close-up", [turn], 1)[0][0]
            is_close_up = not given and point < self._close_ups * (1 + is_negative)
            retry, needs_surface = rng.random() if attempt else None, not (is_negative or is_close_up)
            backdrop = self._backdrop(self._chooser.choose(index, retry, needs_surface))
        planner = ScenePlanner(backdrop, self.recipe, self._colors, self._draws, key, rng, rejections, is_counted)
        signs = settings.signs * min(1, max(0, 2 - attempt / TRIES_WITH_SIGNS))
        if given:
            text, sampler = given
            planner.fill(lambda: sampler, lambda _s, _n, width, _most: sampler.whole(text, width), 1, len(text), signs)
            fewest = max(1, planner.legible)
        else:
            fewest, most = settings.words or (MIN_AT_FIRST if attempt < 3 else 1, 2 * USUAL_WORDS[1])
            wanted = rng.integer(*(settings.words or USUAL_WORDS))
            if is_negative:
                fewest, wanted, most = 0, int(rng.bernoulli(0.3)), MIN_AT_FIRST - 1
            first, second = self.text.pick_sampler(rng), self.text.pick_sampler(rng)
            if self._english and not second.is_exact and rng.bernoulli(settings.english):
                second = self._english
            planner.fill(
                lambda: first if rng.bernoulli(MAIN_LANGUAGE) else second,
                partial(self._passage, rng, rejections),
                wanted,
                most,
                signs,
                is_close_up and signs > 0,
            )
        return (planner.finish(index), backdrop, fewest) if planner.legible >= fewest else None

    def _render(self, plan: Plan, backdrop: Backdrop, fewest: int, rejections: Counter[str]) -> Sample | None:
        """A small word that comes out too faint is don't-care. A large one is left out, with its block."""
        min_contrast = self.recipe.style.min_contrast
        while True:
            faint = (rendering := render([plan])[0]).faint_words(min_contrast)
            if not (large := [word for word in faint if _thickness(word) > MAX_DONT_CARE_HEIGHT]):
                break
            for group in plan.groups:
                kept = [block for block in group.blocks if not any(word in large for word in block.words)]
                rejections[FAINT] += len(group.blocks) - len(kept)
                has_enough = sum([len(block.lines) for block in kept]) >= self.recipe.scenes.lines[0]
                if kept != group.blocks:
                    group.blocks, group.steps = (kept, group.steps) if has_enough else ([], [])
            plan.groups = [group for group in plan.groups if group.blocks or group.panels or group.shapes]
        for word in faint:
            word.ignore = True
        words = _numbered(plan) + unread_words(backdrop.text)
        if fewest and not words:
            return None
        sample = finish_sample(plan, rendering, words, min_contrast, self.recipe.output.masks)
        return sample if sum([not word.ignore for word in sample.words]) >= fewest else None

    def _page(self, rng: Rng) -> Backdrop:
        width, height = self.recipe.scenes.size, self.recipe.scenes.size * 3 // 4
        color, paired = self._colors.given_background(rng)
        image = np.tile(np.array((color or WHITE) * width, np.uint8), (height, 1)).reshape(height, width, 3)
        page = [facing_camera(width, height)]
        return Backdrop(AnalyzedPhoto(image, page, page, np.empty((0, 4, 2), np.float32)), "", self.recipe, paired)

    def _passage(
        self, rng: Rng, rejections: Counter[str], sampler: TextSampler, lines: int, width: float, most_words: int
    ) -> Passage:
        if self.balance and rng.bernoulli(self.recipe.text.balance):
            characters = [self.balance.any_character(sampler, rng) for _ in range(lines)]
            return Passage(sampler, [text_holding(c, sampler, rng, rejections, as_words=True) for c in characters])
        return sampler.passage(rng, rejections, lines, width, most_words)


def close_up_share(recipe: Recipe, photos: "PhotoSet") -> float:
    """Return the share of close-ups in a `recipe`. Regions that came with the `photos` say where text may go."""
    return 0 if photos.has_given_regions or not recipe.scenes.signs else recipe.scenes.close_ups


def _thickness(word: Word) -> float:
    return float(quad_sides(word.quad[None])[0, int(not word.vertical)])


def _numbered(plan: Plan) -> list[Word]:
    """The plan's words in reading order, with their lines and blocks counted through the scene."""
    words: list[Word] = []
    line = -1
    for number, group in enumerate(group for group in plan.groups if group.blocks):
        for block in group.blocks:
            row = None
            for word in block.words:
                line, row = line + (word.line != row), word.line
                word.line, word.block = line, number
            words += block.words
    return words
