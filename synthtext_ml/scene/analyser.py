"""The program that fills the cache. It reads one request as JSON, and answers with a line for each photo."""

import json
import os
import sys
from functools import cache, partial
from pathlib import Path

import cv2
import torch

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import core_count, parallel_map
from synthtext_ml.scene.analysis import analyse
from synthtext_ml.scene.entry import LARGE_COPY, write_entry
from synthtext_ml.scene.files import UnreadablePhoto, read_photo
from synthtext_ml.scene.predictor import Predictor, choose_device
from synthtext_ml.scene.weights import load_net

CUDA_BATCH = 16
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
        batches = [jobs[start : start + batch] for start in range(0, len(jobs), batch)]
        for faults in parallel_map(partial(_analyse_batch, Path(request["model"]), device), batches, workers):
            for fault in faults:
                print(json.dumps({"fault": fault}), flush=True)
    except InputError as error:
        print(json.dumps({"error": str(error)}))


def _analyse_batch(model: Path, device: torch.device, jobs: list[list[str]]) -> list[str]:
    """Writes each (photo, entry) pair's entry. Returns why each photo is unreadable, or an empty string."""
    photos, faults = {}, []
    for photo, entry in jobs:
        try:
            photos[photo, Path(entry)] = read_photo(Path(photo), LARGE_COPY, enlarge=False)
            faults.append("")
        except UnreadablePhoto as error:
            faults.append(error.reason)
    predictions = _predictor(model, device)(list(photos.values()))
    for ((photo, path), image), prediction in zip(photos.items(), predictions, strict=True):
        try:
            write_entry(path, image, analyse(image, prediction))
        except OSError as error:
            advice = "Free some space, or set SYNTHTEXT_ML_CACHE to another folder."
            raise InputError(f"Cannot write to the cache in {path.parent}: {error.strerror}. {advice}") from None
        except Exception as error:
            error.add_note(f"While analysing {photo}")
            raise
    return faults


@cache
def _predictor(model: Path, device: torch.device) -> Predictor:
    # One thread a process, so that sums are taken in the same order whatever the worker count.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    return Predictor(load_net(model), device)


if __name__ == "__main__":
    main()
