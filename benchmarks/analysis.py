"""Time the analysis of a folder of photos from an empty cache, and then their loading.

python benchmarks/analysis.py PHOTOS
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import cv2

from synthtext_ml.scene.photos import PhotoSet


def cpu_seconds() -> float:
    """Of this process since it started, and of the processes that it has waited for."""
    return sum(os.times()[:4])


def main(folder: Path) -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SYNTHTEXT_ML_CACHE"] = cache
        photos = PhotoSet([folder], device="cpu", workers=1)
        print(f"analysis:   {1000 * cpu_seconds() / len(photos):.0f} CPU ms a photo, over {len(photos)} photos")

        start = time.perf_counter()
        PhotoSet([folder])
        print(f"warm start: {1000 * (time.perf_counter() - start):.0f} ms")

        start = time.process_time()
        for index in range(len(photos)):
            photos.load(index, 640)
        print(f"load:       {1000 * (time.process_time() - start) / len(photos):.2f} CPU ms a photo at 640 px")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
