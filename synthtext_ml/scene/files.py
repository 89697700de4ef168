"""Finding and decoding photos."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import find_files
from synthtext_ml.scene.synthtext_photos import (
    ARCHIVE_NAME,
    ARCHIVE_SUFFIXES,
    archived_image,
    archived_photos,
    is_archived,
)

SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".gif", ".ppm", ".pgm")
MAX_PIXELS = 120_000_000


class UnreadablePhoto(InputError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason

    def __str__(self) -> str:
        return f"Cannot read the photo {self.path}: {self.reason}. Replace or remove it."


def find_photos(sources: Sequence[Path]) -> list[Path]:
    """The photos that are, or lie below, the sources, each once and in a stable order."""
    suffixes = (*SUFFIXES, ARCHIVE_NAME)
    files = (file for source in sources for file in find_files(Path(source).absolute(), suffixes))
    found = dict.fromkeys(photo for file in files for photo in _photos_in(file))
    if not found:
        places = ", ".join(map(str, sources)) or "an empty list of folders"
        raise InputError(f"No photos in {places}. Give a folder that holds {', '.join(SUFFIXES)} files.")
    return list(found)


@contextmanager
def reading_photo(path: Path) -> Iterator[None]:
    """Turns each way in which a photo can fail to be read into UnreadablePhoto."""
    try:
        # Pillow warns of odd metadata and of large images, for which MAX_PIXELS stands in.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise UnreadablePhoto(path, f"it has over {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise UnreadablePhoto(path, "it is not an image in a known format") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UnreadablePhoto(path, getattr(error, "strerror", None) or str(error)) from None


def read_photo(path: Path, size: int, *, enlarge: bool = True) -> np.ndarray:
    """An upright RGB uint8 image whose longer side is `size`; with `enlarge` off, at most `size`."""
    with reading_photo(path), _opened(path) as file:
        if file.width * file.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if not enlarge:
            size = min(size, max(file.size))
        target = fitted(file.width, file.height, size)
        file.draft("RGB", target)
        image = _as_rgb(ImageOps.exif_transpose(file))
        turned = image.size != file.size
    return np.array(image.resize(target[::-1] if turned else target, Image.Resampling.BICUBIC, reducing_gap=3.0))


def read_whole_photo(path: Path) -> np.ndarray:
    return read_photo(path, MAX_PIXELS, enlarge=False)


def fitted(width: int, height: int, size: int) -> tuple[int, int]:
    """The width and height in the same proportion whose longer side is `size`."""
    scale = size / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def resized(image: np.ndarray, size: int) -> np.ndarray:
    """A new image whose longer side is `size`."""
    shrinking = size < max(image.shape[:2])
    target = fitted(image.shape[1], image.shape[0], size)
    return cv2.resize(image, target, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


def _photos_in(file: Path) -> list[Path]:
    try:
        return archived_photos(file) if file.suffix.lower() in ARCHIVE_SUFFIXES else [file]
    except OSError as error:
        raise InputError(f"Cannot take photos from {file}: {error}. Give SynthText's dset.h5, or a folder.") from None


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    if is_archived(path):
        yield Image.fromarray(archived_image(path))
        return
    # Given a path instead of a stream, Pillow maps a turned TIFF into memory at the wrong width.
    with path.open("rb") as stream, Image.open(stream) as file:
        yield file


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips deep images at 255 instead of scaling them.
        values = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        peak = float(values.max())
        white = 65535.0 if image.mode.startswith("I;16") else 1.0 if peak <= 1 else max(peak, 255.0)
        image = Image.fromarray((values * (255 / white)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
