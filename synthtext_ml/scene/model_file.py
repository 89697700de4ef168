"""Finding a depth model without importing torch."""

from pathlib import Path

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import bundled

MODEL_NAME = "depth.safetensors"


def model_file(run: Path | None = None) -> Path:
    """The weights in a training run's folder, the file itself, or with no run the bundled ones."""
    path = run or bundled("models")
    if path.is_dir():
        path /= MODEL_NAME
    if not path.is_file():
        raise InputError(f"There is no depth model at {path}. Give a run made by `train depth`.")
    return path
