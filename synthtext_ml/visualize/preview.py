"""A contact sheet of a generator or of data in any format."""

from collections import Counter
from contextlib import suppress
from os import PathLike
from pathlib import Path

from PIL import Image

from synthtext_ml.core.errors import InputError
from synthtext_ml.formats.reading import Data, encoded_samples, open_data_or_images
from synthtext_ml.generation.source import Source
from synthtext_ml.store.dataset import Dataset
from synthtext_ml.text.fonts.face import Face
from synthtext_ml.text.fonts.index import index_fonts
from synthtext_ml.visualize.captions import Captions
from synthtext_ml.visualize.sheet import SHEET_SAMPLES, contact_sheet


def preview(data: Data | str | PathLike[str], count: int | None = None) -> Image.Image:
    """Return a contact sheet of the first samples, with their labels. Unreadable images are left out.

    Args:
        data: A generator, a data set, a path that `open_data` takes, or a plain folder of images.
        count: How many samples; by default 9 scenes or 120 crops.

    >>> preview(Words(Recipe(languages=["ko"]))).save("sheet.png")
    """
    data = open_data_or_images(Path(data)) if isinstance(data, str | PathLike) else data
    count = min(count or SHEET_SAMPLES[data.kind], len(data))
    if isinstance(data, Source):
        return contact_sheet(data.make_many(range(count), Counter()), data.kind, Captions(data.text.faces))
    unreadable: set[str] = set()
    samples = (sample.decode() for sample in encoded_samples(data, count, unreadable))
    sheet = contact_sheet(samples, data.kind, Captions(_faces_still_at_hand(data) if isinstance(data, Dataset) else ()))
    if len(unreadable) == count:
        raise InputError(f"There is no image to show. {min(unreadable, default='The data is empty.')}")
    return sheet


def _faces_still_at_hand(data: Dataset) -> list[Face]:
    recipe = data.manifest.recipe
    with suppress(InputError):
        return list(index_fonts([*map(Path, [*recipe["fonts"], *recipe["language_folders"].values()])]).faces)
    return []
