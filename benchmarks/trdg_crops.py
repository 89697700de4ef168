"""TRDG's side of generation.py, run by the Python of TRDG's own environment.

python benchmarks/trdg_crops.py WORDS FONTS COUNT
"""

import io
import sys
from pathlib import Path

from trdg.generators import GeneratorFromStrings


def main(words: Path, fonts: Path, count: int) -> None:
    crops = GeneratorFromStrings(
        words.read_text(encoding="utf-8").split(),
        count,
        sorted(map(str, fonts.iterdir())),
        size=32,
        skewing_angle=5,
        random_skew=True,
        blur=1,
        random_blur=True,
        word_split=True,
        fit=True,
    )
    for image, _ in crops:
        # TRDG gives None for a crop that it finds too faint.
        if image:
            image.convert("RGB").save(io.BytesIO(), "JPEG", quality=90)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
