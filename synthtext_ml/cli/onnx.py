"""The `onnx` command."""

from pathlib import Path
from typing import Annotated

import typer

import synthtext_ml as st


def onnx(
    run: Annotated[Path, typer.Argument(help="A training run, a model file, or `bundled`.")],
    out: Annotated[Path, typer.Argument(help="A new folder or, for one model, a new .onnx file.")],
) -> None:
    """Write text models as ONNX files, each with its alphabet and its pre- and post-processing."""
    print(*st.export_onnx(run, out), sep="\n")
