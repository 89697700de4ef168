"""The kinds and sizes of text model. This module does not import torch."""

from typing import Literal, get_args

ModelKind = Literal["east", "pixellink", "script-id", "recognizer"]
Size = Literal["paper", "small", "medium", "large"]
KINDS: tuple[ModelKind, ...] = get_args(ModelKind)
SIZES: tuple[Size, ...] = get_args(Size)
DETECTORS: tuple[ModelKind, ...] = ("east", "pixellink")
