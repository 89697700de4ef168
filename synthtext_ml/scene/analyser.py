"""The program that fills the cache. It reads one request as JSON, and answers with a line for each photo."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import core_count, parallel_map
from synthtext_ml.core.paths import CACHE_VARIABLE
from synthtext_ml.scene.analysis import analyse, analyse_given
from synthtext_ml.scene.entry import LARGE_COPY, write_entry
from synthtext_ml.scene.files import UnreadablePhoto, read_photo, reading_photo
from synthtext_ml.scene.launch import CUDA_BATCH, in_batches
from synthtext_ml.scene.model_file import model_file
from synthtext_ml.scene.prediction import Prediction
from synthtext_ml.scene.predictor import Predictor, choose_device
from synthtext_ml.scene.synthtext_photos import given_maps
from synthtext_ml.scene.weights import load_net

MAX_CUDA_WORKERS = 8
"""Each holds a CUDA context. While one waits for the GPU, the others decode and segment."""


def main() -> None:
    request = json.load(sys.stdin)
    if hasattr(os, "register_at_fork"):
        # Workers let go of the answers' pipe, so that the caller sees it close if this process is killed.
        os.register_at_fork(after_in_child=lambda: os.dup2(sys.stderr.fileno(), sys.stdout.fileno()))
    try:
        device = choose_device(request["device"])
        jobs, workers, batch = request["jobs"], request["workers"] or core_count(), 1
        if device.type == "cuda":
            workers, batch = min(workers, MAX_CUDA_WORKERS), CUDA_BATCH
        batches = in_batches(jobs, batch)
        for faults in parallel_map(partial(analyse_batch, Path(request["model"]), str(device)), batches, workers):
            for fault in faults:
                print(json.dumps({"fault": fault}), flush=True)
    except InputError as error:
        print(json.dumps({"error": str(error)}))


def analyse_batch(model: Path, device: str, jobs: Sequence[Sequence[str | Path]]) -> list[str]:
    """Writes each (photo, entry) pair's entry. Returns why each photo is unreadable, or an empty string."""
    # One thread a process, so that sums are taken in the same order whatever the worker count.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    photos, faults = [], []
    for photo, entry in (map(Path, job) for job in jobs):
        try:
            with reading_photo(photo):
                photos.append((photo, entry, read_photo(photo, LARGE_COPY, enlarge=False), given_maps(photo)))
            faults.append("")
        except UnreadablePhoto as error:
            faults.append(error.reason)
    unmapped = [image for *_, image, maps in photos if maps is None]
    predictions = iter(_predictor(model, device)(unmapped) if unmapped else ())
    for photo, entry, image, maps in photos:
        try:
            write_entry(entry, image, analyse_given(image, maps) if maps else analyse(image, next(predictions)))
        except OSError as error:
            advice = f"Free some space, or set {CACHE_VARIABLE} to another folder."
            raise InputError(f"Cannot write to the cache in {entry.parent}: {error.strerror}. {advice}") from None
        except Exception as error:
            error.add_note(f"While analysing {photo}")
            raise
    return faults


@lru_cache(maxsize=1)
def _predictor(model: Path, device: str) -> Callable[[Sequence[np.ndarray]], list[Prediction]]:
    if model.is_file():
        return Predictor(load_net(model), choose_device(device))
    from synthtext_ml.scene.hub_depth import HubDepth

    bundled, stronger = Predictor(load_net(model_file()), choose_device(device)), HubDepth(model, choose_device(device))
    return lambda images: list(map(stronger, images, bundled(images)))


if __name__ == "__main__":
    main()
