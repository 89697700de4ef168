"""Reading and writing safetensors files, with a format name and a checksum in their metadata."""

import hashlib
import json
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import atomic_path

CHECKSUM_KEY = "sha256"


def write_tensors(path: Path, file_format: str, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    """Write a file atomically.

    Args:
        path: The file.
        file_format: The name and version of its format.
        tensors: Tensors on any device.
        metadata: Strings to store with them.
    """
    tensors = {name: values.detach().cpu().contiguous() for name, values in tensors.items()}
    metadata = {"format": file_format} | metadata
    with atomic_path(path) as scratch:
        # `save_file` would ignore the umask, and make a file that only its owner can read.
        scratch.write_bytes(save(tensors, metadata | {CHECKSUM_KEY: _checksum(tensors, metadata)}))


def read_tensors(
    path: Path, file_format: str | tuple[str, ...] | None, advice: str
) -> tuple[dict[str, Tensor], dict[str, str]]:
    """Return a file's tensors and metadata. The checksum is verified if there is one; release 0.2.0 wrote none.

    Args:
        path: The file.
        file_format: Its format, or the possible ones with the newest first. None for a file that others published.
        advice: Ends the error message if the file is unreadable, damaged or of another format.
    """
    formats = (file_format,) if isinstance(file_format, str) else file_format
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            if formats and metadata.get("format") not in formats:
                raise InputError(f"{path} is not in the format '{formats[0]}'. {advice}")
            names = file.keys()
            tensors = {name: file.get_tensor(name) for name in names}
    except (OSError, SafetensorError) as error:
        raise InputError(f"Cannot read {path}: {error}. {advice}") from None
    stored = metadata.pop(CHECKSUM_KEY, None)
    if file_format and stored is not None and stored != _checksum(tensors, metadata):
        raise InputError(f"{path} is damaged: its content does not match its checksum. {advice}")
    return tensors, metadata


def _checksum(tensors: dict[str, Tensor], metadata: dict[str, str]) -> str:
    layout = {name: [str(values.dtype), *values.shape] for name, values in tensors.items()}
    digest = hashlib.sha256(json.dumps([metadata, layout], sort_keys=True).encode())
    for name in sorted(tensors):
        digest.update(tensors[name].flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()
