"""Time the analysis of a folder of photos from an empty cache, and then their loading.

python benchmarks/analysis.py PHOTOS
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import cv2

from synthtext_ml.scene.clearance import clear_of
from synthtext_ml.scene.photos import PhotoSet


def cpu_seconds() -> float:
    """Of this process since it started, and of the processes that it has waited for."""
    return sum(os.times()[:4])


def main(folder: Path) -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SYNTHTEXT_ML_CACHE"] = cache
        photos = PhotoSet([folder], find_text=True, device="cpu", workers=1)
        print(f"analysis:   {1000 * cpu_seconds() / len(photos):.0f} CPU ms a photo, over {len(photos)} photos")

        start = time.perf_counter()
        PhotoSet([folder], find_text=True)
        print(f"warm start: {1000 * (time.perf_counter() - start):.0f} ms")

        start = time.process_time()
        loaded = []
        for index in range(len(photos)):
            image, surfaces = photos.load(index, 640)
            loaded.append((image.shape[1::-1], surfaces))
        print(f"load:       {1000 * (time.process_time() - start) / len(photos):.2f} CPU ms a photo at 640 px")

        start, finds = time.process_time(), []
        for index, (size, surfaces) in enumerate(loaded):
            clear_of(surfaces, quads := photos.text_quads(index, *size))
            finds.append(len(quads))
        print(f"avoid text: {1000 * (time.process_time() - start) / len(photos):.2f} CPU ms a photo")
        print(f"found:      {sum(finds)} words, in {sum(map(bool, finds))} photos")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
