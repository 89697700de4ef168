"""Synthetic multi-language scene text.

>>> import synthtext_ml as st
>>> data = st.generate(st.Scenes(st.Recipe(languages=["ar", "bn"])), "out", count=10)
>>> report = st.export(data, "out-mlt", format="icdar-mlt")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synthtext_ml.core.effect import Effect as Effect
    from synthtext_ml.core.errors import InputError as InputError
    from synthtext_ml.core.rng import Rng as Rng
    from synthtext_ml.core.sample import EncodedSample as EncodedSample
    from synthtext_ml.core.sample import Sample as Sample
    from synthtext_ml.core.sample import Word as Word
    from synthtext_ml.evaluation.api import evaluate as evaluate
    from synthtext_ml.evaluation.comparison.api import compare as compare
    from synthtext_ml.formats.export.api import export as export
    from synthtext_ml.formats.inspection import inspect as inspect
    from synthtext_ml.formats.reading import open_data as open_data
    from synthtext_ml.formats.registry import register_format as register_format
    from synthtext_ml.formats.target import ExportTarget as ExportTarget
    from synthtext_ml.generation.augment import Augment as Augment
    from synthtext_ml.generation.lines import Lines as Lines
    from synthtext_ml.generation.plugins import register_effect as register_effect
    from synthtext_ml.generation.plugins import register_text_source as register_text_source
    from synthtext_ml.generation.recipe import Recipe as Recipe
    from synthtext_ml.generation.run import generate as generate
    from synthtext_ml.generation.scenes import Scenes as Scenes
    from synthtext_ml.generation.words import Words as Words
    from synthtext_ml.nets.onnx_export import export_onnx as export_onnx
    from synthtext_ml.nets.reader import Reader as Reader
    from synthtext_ml.render.layer import TextLayer as TextLayer
    from synthtext_ml.store.dataset import Dataset as Dataset
    from synthtext_ml.text.report import check as check
    from synthtext_ml.training.api import Lesson as Lesson
    from synthtext_ml.training.api import train as train
    from synthtext_ml.training.options import Options as Options
    from synthtext_ml.visualize.preview import preview as preview

# Names load on first use, so that the command line starts at once and a process imports only what it needs.
_MODULES = {
    "Augment": "generation.augment",
    "Dataset": "store.dataset",
    "Effect": "core.effect",
    "EncodedSample": "core.sample",
    "ExportTarget": "formats.target",
    "InputError": "core.errors",
    "Lesson": "training.api",
    "Lines": "generation.lines",
    "Options": "training.options",
    "Reader": "nets.reader",
    "Recipe": "generation.recipe",
    "Rng": "core.rng",
    "Sample": "core.sample",
    "Scenes": "generation.scenes",
    "TextLayer": "render.layer",
    "Word": "core.sample",
    "Words": "generation.words",
    "check": "text.report",
    "compare": "evaluation.comparison.api",
    "evaluate": "evaluation.api",
    "export": "formats.export.api",
    "export_onnx": "nets.onnx_export",
    "generate": "generation.run",
    "inspect": "formats.inspection",
    "open_data": "formats.reading",
    "preview": "visualize.preview",
    "register_effect": "generation.plugins",
    "register_format": "formats.registry",
    "register_text_source": "generation.plugins",
    "train": "training.api",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
