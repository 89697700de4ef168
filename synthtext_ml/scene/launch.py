"""Running the analyser as its own program.

That keeps torch out of the generating process, and is safe where multiprocessing is not: in a script with no main
guard, in a DataLoader's worker, and after the caller has started CUDA.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from synthtext_ml.core.errors import InputError

SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # Asking the CUDA runtime whether there is a GPU would leave forked workers unable to use it.
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
}


def run_analyser(jobs: Sequence[tuple[Path, Path]], model: Path, device: str, workers: int | None) -> Iterator[str]:
    """Makes each (photo, entry) pair's entry. Yields, in order, why the photo is unreadable or an empty string."""
    if not jobs:
        return
    command = [sys.executable, "-P", "-m", "synthtext_ml.scene.analyser"]
    environment = os.environ | SETTINGS | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    with tempfile.TemporaryFile("w+") as request, tempfile.TemporaryFile("w+", errors="replace") as log:
        json.dump({"jobs": jobs, "model": model, "device": device, "workers": workers}, request, default=str)
        request.seek(0)
        with subprocess.Popen(command, stdin=request, stdout=subprocess.PIPE, stderr=log, env=environment) as analyser:
            for answer in map(json.loads, analyser.stdout or ()):
                if "error" in answer:
                    raise InputError(answer["error"])
                yield answer["fault"]
        if analyser.returncode:
            log.seek(0)
            raise RuntimeError(f"Photo analysis ended with status {analyser.returncode}.\n{log.read()}")
