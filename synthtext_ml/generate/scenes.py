"""Scenes."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.core.sample import Sample
from synthtext_ml.generate.source import Source
from synthtext_ml.render.compose import Composer, NextPassage
from synthtext_ml.render.place import facing_camera
from synthtext_ml.render.textures import plain_background
from synthtext_ml.scene.surface import Surface
from synthtext_ml.text.balance import text_holding
from synthtext_ml.text.writer import Passage

TOO_FEW_WORDS = "the scene has too few legible words"
USUAL_WORDS = (12, 34)
ROOMY = 0.2
"""Photos with less than this share of usable surface are used less often, in proportion."""
MAIN_LANGUAGE = 0.7
"""The share of a scene's blocks that are in its first language. The rest are in a second, which may be the same."""


class Scenes(Source):
    """Scenes, by index. `device` is where photos that are not yet cached are analysed.

    >>> scenes = Scenes(Recipe(languages=["ar", "bn"], seed=7))
    >>> scenes[41].draw().save("peek.png")
    """

    kind = "scenes"
    attempts = 150

    def __init__(
        self,
        recipe: Recipe | None = None,
        *,
        device: str = "auto",
        workers: int | None = None,
        progress: Progress = silent,
    ) -> None:
        self._device = device
        super().__init__(recipe, workers=workers, progress=progress)

    def _open_photos(
        self, sources: Sequence[Path], workers: int | None, progress: Progress
    ) -> tuple[list[str], list[tuple[Path, str]]]:
        if self.recipe.scenes.background == "white":
            return [], []
        from synthtext_ml.scene.photos import PhotoSet  # h5py is slow to import, and crops never need it

        self._photos = photos = PhotoSet(sources, device=self._device, workers=workers, progress=progress)
        # In order of content, so that renaming or moving photos changes nothing.
        self._order = sorted(range(len(photos)), key=photos.digests.__getitem__)
        self._weights = photos.usable[self._order].clip(max=ROOMY).cumsum().tolist()
        return sorted(photos.digests), photos.skipped

    def _attempt(self, index: int, attempt: int, dice: Dice, rejections: Counter[str]) -> Sample:
        image, surfaces, photo = self._pick_photo(dice)
        composer = Composer(image, surfaces, self.recipe, dice)
        if self.listing:
            text, writer = self.listing[index]
            fewest = len(text.split())
            composer.fill(lambda *_: Passage(writer, [text]), 1, len(text), rejections)
        else:
            fewest, most = self.recipe.scenes.words or (1, 2 * USUAL_WORDS[1])
            wanted = dice.integer(*(self.recipe.scenes.words or USUAL_WORDS))
            composer.fill(self._passages(dice, rejections), wanted, most, rejections)
        if len(composer.canvas.words) >= fewest:
            sample = composer.canvas.finish(index, photo, dice)
            if sum(not word.ignore for word in sample.words) >= fewest:
                return sample
        raise Rejected(TOO_FEW_WORDS)

    def _pick_photo(self, dice: Dice) -> tuple[np.ndarray, list[Surface], str]:
        size = self.recipe.scenes.size
        if self.recipe.scenes.background == "white":
            return plain_background((255, 255, 255), size, size * 3 // 4), [facing_camera(size, size * 3 // 4)], ""
        number = dice.weighted(self._order, self._weights)
        return *self._photos.load(number, size), self._photos.digests[number]

    def _passages(self, dice: Dice, rejections: Counter[str]) -> NextPassage:
        first, second = self.text.pick_writer(dice), self.text.pick_writer(dice)

        def next_passage(lines: int, most_words: int) -> Passage:
            writer = first if dice.chance(MAIN_LANGUAGE) else second
            if self.balance and dice.chance(self.recipe.text.balance):
                characters = [self.balance.any_character(writer, dice) for _ in range(lines)]
                return Passage(writer, [text_holding(c, writer, dice, rejections, as_words=True) for c in characters])
            return writer.passage(dice, rejections, lines, most_words)

        return next_passage
