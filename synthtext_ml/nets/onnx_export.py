"""Writing text models as ONNX files."""

import io
import json
import warnings
from os import PathLike
from pathlib import Path
from typing import cast

import torch

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import atomic_path, claim_folder
from synthtext_ml.nets.kinds import DETECTORS
from synthtext_ml.nets.model import Model, load_models, run_path
from synthtext_ml.nets.onnx_description import describe
from synthtext_ml.nets.recognition.preprocess import InputFormat

OPSET = 17
METADATA_KEY = "synthtext-ml"


def export_onnx(run: str | PathLike[str], out: str | PathLike[str]) -> list[Path]:
    """Write each text model of a run as an ONNX file, with a JSON file that describes it. Return the ONNX files.

    Args:
        run: A run's folder, a model file, or "bundled".
        out: A new or empty folder or, for a single model, a new file whose name ends in `.onnx`.
    """
    try:
        import onnx
    except ImportError:
        raise InputError("Writing ONNX files needs the onnx package. Run: pip install 'synthtext-ml[onnx]'") from None
    models = load_models(run_path(run))
    paths = _claim_paths(Path(out), models)
    for model, path in zip(models, paths, strict=True):
        graph, description = (
            onnx.load_from_string(_graph(model)),
            json.dumps(describe(model), indent=1, ensure_ascii=False),
        )
        onnx.helper.set_model_props(graph, {METADATA_KEY: description})
        for file, content in (path, graph.SerializeToString()), (path.with_suffix(".json"), description.encode()):
            with atomic_path(file) as scratch:
                scratch.write_bytes(content)
    return paths


def _claim_paths(out: Path, models: list[Model]) -> list[Path]:
    if out.suffix.lower() != ".onnx":
        claim_folder(out)
        return [out / f"{model.spec.kind}.onnx" for model in models]
    if len(models) > 1:
        raise InputError(f"The run has {len(models)} models, which need a file each. Give a folder, or one model file.")
    for file in out, out.with_suffix(".json"):
        if file.exists():
            raise InputError(f"{file} exists already. Give another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    return [out]


def _graph(model: Model) -> bytes:
    if model.spec.kind in DETECTORS:
        example, given, result = torch.zeros(2, 64, 96, 3, dtype=torch.uint8), ["height", "width"], ["rows", "columns"]
    else:
        example = torch.zeros(2, 1, cast(InputFormat, model.net.inputs).height, 96)
        given, result = ["", "", "width"], ["frames" * (model.spec.kind == "recognizer")]
    axes = {
        name: {axis: label for axis, label in enumerate(["n", *labels]) if label}
        for name, labels in (("input", given), ("output", result))
    }
    file = io.BytesIO()
    # The tracing exporter takes a second, where the newer one takes far longer and needs more packages.
    with warnings.catch_warnings(action="ignore"):
        names = {"input_names": ["input"], "output_names": ["output"]}
        torch.onnx.export(model.net, (example,), file, opset_version=OPSET, dynamic_axes=axes, dynamo=False, **names)  # type: ignore[arg-type]
    return file.getvalue()
