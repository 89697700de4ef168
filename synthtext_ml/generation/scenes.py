"""Scenes."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.generation.maker import Maker
from synthtext_ml.generation.photo_choice import PhotoChooser
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.generation.scene_maker import SceneMaker, close_up_share
from synthtext_ml.generation.source import Source

if TYPE_CHECKING:
    from synthtext_ml.scene.photos import PhotoSet


class Scenes(Source):
    """Scenes, by index.

    Args:
        recipe: The settings; by default, the `realistic` preset.
        device: Where photos that are not yet cached are analyzed: auto, cpu, cuda, cuda:N or mps.
        workers: How many processes check the assets and fill the caches; by default, one for each core.
        scheduler: The address of a Dask scheduler whose workers analyze the photos instead.
        progress: Called with a stage's name, the units done and their total.

    >>> scene = Scenes(Recipe(preset="clean", languages=["ar", "bn"], seed=7))[41]
    >>> scene.image.shape
    (480, 640, 3)
    """

    kind = "scenes"
    batch_size = 5

    def __init__(
        self,
        recipe: Recipe | None = None,
        *,
        device: str = "auto",
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self._device, self._scheduler = device, scheduler
        super().__init__(recipe, workers=workers, progress=progress)

    def _maker_factory(
        self, photos: Sequence[Path], workers: int | None, progress: Progress
    ) -> Callable[[Recipe], Maker]:
        open_photos = cache(lambda: self._open_photos(photos, workers, progress))
        return lambda recipe: SceneMaker(recipe, workers, progress, open_photos)

    def _open_photos(
        self, sources: Sequence[Path], workers: int | None, progress: Progress
    ) -> tuple["PhotoSet", PhotoChooser]:
        """All variants have one chooser, so that they hold out the same pictures."""
        from synthtext_ml.scene.photos import PhotoSet  # h5py is slow to import, and crops never need it

        photos = PhotoSet(
            sources,
            model=self.recipe.depth_model,
            find_text=self.recipe.scenes.photo_text == "avoid",
            device=self._device,
            workers=workers,
            scheduler=self._scheduler,
            progress=progress,
        )
        recipes = self.recipe.variant_recipes().values() or [self.recipe]
        uses_all = any(close_up_share(recipe, photos) or recipe.scenes.negatives for recipe in recipes)
        self.photo_chooser = PhotoChooser(photos, self.recipe.seed, uses_all, progress)
        return photos, self.photo_chooser
