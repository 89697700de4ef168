"""A text model: a network with its labels and thresholds, and its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel, ValidationError
from torch import Tensor, nn

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import bundled
from synthtext_ml.nets.detection.east import EastNet
from synthtext_ml.nets.detection.pixellink import PixelLinkNet
from synthtext_ml.nets.device import mixed_precision
from synthtext_ml.nets.kinds import DETECTORS, KINDS, ModelKind, Size
from synthtext_ml.nets.recognition.net import RecognizerNet
from synthtext_ml.nets.script_id import ScriptNet
from synthtext_ml.nets.tensor_files import read_tensors, write_tensors

FORMAT, EIGHT_BIT_FORMAT = "synthtext-ml text model 1", "synthtext-ml text model 2"
SCALE = ":scale"
"""In the 8-bit format, this ends the name of the factor on each output channel of a tensor."""
ADVICE = "Give a run made by training a text model."


class Spec(BaseModel, frozen=True):
    """What a model file stores besides the weights.

    Args:
        kind: The architecture.
        size: Its size.
        labels: A recognizer's alphabet, or a classifier's scripts.
        thresholds: The default thresholds for decoding.
        languages: The tags of the languages that it was trained on, or None if its file does not say.
    """

    kind: ModelKind
    size: Size
    labels: tuple[str, ...] = ()
    thresholds: dict[str, float] = {}
    languages: tuple[str, ...] | None = None


@dataclass
class Model:
    """A detector, script classifier or recognizer.

    Args:
        spec: The architecture, labels and thresholds.
        net: The network.
    """

    spec: Spec
    net: nn.Module

    @classmethod
    def untrained(cls, spec: Spec) -> "Model":
        """Return a model with random weights.

        Args:
            spec: The architecture and labels.
        """
        if spec.kind in DETECTORS:
            return cls(spec, (EastNet if spec.kind == "east" else PixelLinkNet)(spec.size))
        return cls(spec, (RecognizerNet if spec.kind == "recognizer" else ScriptNet)(spec.size, len(spec.labels)))

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Read a model, on the CPU and in evaluation mode.

        Args:
            path: Its safetensors file.
        """
        tensors, metadata = read_tensors(path, (EIGHT_BIT_FORMAT, FORMAT), ADVICE)
        try:
            model = cls.untrained(Spec.model_validate_json(metadata["spec"]))
            for name in [name for name in tensors if name.endswith(SCALE)]:
                tensors[name.removesuffix(SCALE)] = tensors[name.removesuffix(SCALE)] * tensors.pop(name)
            model.net.load_state_dict(tensors)
        except (KeyError, ValidationError, RuntimeError):
            raise InputError(f"The weights in {path} do not fit the model that it describes. {ADVICE}") from None
        model.net.eval()
        return model

    def save(self, folder: Path, eight_bit: bool = False) -> None:
        """Write the model, with kernels and matrices in 16 bits.

        Args:
            folder: Receives the file, which is named after the model's kind.
            eight_bit: Store them in 8 bits instead.
        """
        tensors = self.net.state_dict()
        for name, values in [(name, values) for name, values in tensors.items() if values.ndim > 1]:
            if eight_bit:
                scale = values.abs().amax(tuple(range(1, values.ndim)), keepdim=True).clamp(min=1e-12) / 127
                tensors[name], tensors[name + SCALE] = (values / scale).round().to(torch.int8), scale
            else:
                tensors[name] = values.half()
        path, metadata = folder / file_name(self.spec.kind), {"spec": self.spec.model_dump_json()}
        write_tensors(path, EIGHT_BIT_FORMAT if eight_bit else FORMAT, tensors, metadata)

    def to(self, device: torch.device) -> "Model":
        """Move the network, and return this model.

        Args:
            device: Where it is to run.
        """
        self.net.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        return self

    def thresholds(self, overrides: Mapping[str, float]) -> dict[str, float]:
        """Return the model's thresholds.

        Args:
            overrides: Values that replace the stored ones. Names that this model lacks are ignored.
        """
        return {name: overrides.get(name, value) for name, value in self.spec.thresholds.items()}

    @torch.no_grad()
    def __call__(self, inputs: np.ndarray) -> Tensor:
        """Run the network in mixed precision, and return its output on its own device.

        Args:
            inputs: A batch of images or crops.
        """
        device = next(self.net.parameters()).device
        with mixed_precision(device):
            outputs: Tensor = self.net(torch.from_numpy(inputs).to(device))
        return outputs


def file_name(kind: ModelKind) -> str:
    """Return the name of a model's file.

    Args:
        kind: The model's kind.
    """
    return f"{kind}.safetensors"


def models_in(folder: Path) -> list[Path]:
    """Return the text model files in a folder.

    Args:
        folder: A run, or a folder of model files.
    """
    return [path for kind in KINDS if (path := folder / file_name(kind)).is_file()]


def run_path(run: str | PathLike[str]) -> Path:
    """Return the model file or folder that a user has named.

    Args:
        run: A path, or "bundled" for the package's own models, unless there is such a path.
    """
    return bundled("models") if str(run).lower() == "bundled" and not Path(run).exists() else Path(run)


def load_models(run: Path) -> list[Model]:
    """Read one model or several.

    Args:
        run: A model file, or a folder that holds at least one.
    """
    paths = [run] if run.is_file() else models_in(run)
    if not paths:
        raise InputError(f"There is no text model at {run}. {ADVICE}")
    return [Model.load(path) for path in paths]
