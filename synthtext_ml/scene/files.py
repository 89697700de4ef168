"""Finding and decoding photos."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import find_files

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
    found = dict.fromkeys(path for source in sources for path in find_files(Path(source).absolute(), SUFFIXES))
    if not found:
        places = ", ".join(map(str, sources)) or "an empty list of folders"
        raise InputError(f"No photos in {places}. Give a folder that holds {', '.join(SUFFIXES)} files.")
    return list(found)


def read_photo(path: Path, size: int, *, enlarge: bool = True) -> np.ndarray:
    """An upright RGB uint8 image whose longer side is `size`; with `enlarge` off, at most `size`."""
    try:
        # Pillow warns of odd metadata and of large images, for which MAX_PIXELS stands in.
        # Given a path instead of a stream, it maps a turned TIFF into memory at the wrong width.
        with warnings.catch_warnings(action="ignore"), path.open("rb") as stream, Image.open(stream) as file:
            if file.width * file.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if not enlarge:
                size = min(size, max(file.size))
            target = fitted(file.width, file.height, size)
            file.draft("RGB", target)
            image = _as_rgb(ImageOps.exif_transpose(file))
            turned = image.size != file.size
    except Image.DecompressionBombError:
        raise UnreadablePhoto(path, f"it has over {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise UnreadablePhoto(path, "it is not an image in a known format") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UnreadablePhoto(path, getattr(error, "strerror", None) or str(error)) from None
    return np.array(image.resize(target[::-1] if turned else target, Image.Resampling.BICUBIC, reducing_gap=3.0))


def fitted(width: int, height: int, size: int) -> tuple[int, int]:
    """The width and height in the same proportion whose longer side is `size`."""
    scale = size / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def resized(image: np.ndarray, size: int) -> np.ndarray:
    """A new image whose longer side is `size`."""
    shrinking = size < max(image.shape[:2])
    target = fitted(image.shape[1], image.shape[0], size)
    return cv2.resize(image, target, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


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
