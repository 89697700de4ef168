"""Synthetic multi-language scene text.

>>> import synthtext_ml as st
>>> data = st.generate(st.Scenes(st.Recipe(languages=["ar", "bn"])), "out", count=200)
>>> st.export(data, "out-mlt", format="icdar-mlt")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synthtext_ml.core.errors import InputError as InputError
    from synthtext_ml.core.recipe import Recipe as Recipe
    from synthtext_ml.core.sample import Sample as Sample
    from synthtext_ml.core.sample import Word as Word
    from synthtext_ml.formats.export import export as export
    from synthtext_ml.formats.reading import open_data as open_data
    from synthtext_ml.generate.preview import preview as preview
    from synthtext_ml.generate.run import generate as generate
    from synthtext_ml.generate.scenes import Scenes as Scenes
    from synthtext_ml.generate.words import Words as Words
    from synthtext_ml.learn.evaluation import evaluate as evaluate
    from synthtext_ml.learn.reader import Reader as Reader
    from synthtext_ml.learn.train import Lesson as Lesson
    from synthtext_ml.learn.train import train as train
    from synthtext_ml.learn.training.options import Options as Options
    from synthtext_ml.store.dataset import Dataset as Dataset
    from synthtext_ml.store.statistics import inspect as inspect
    from synthtext_ml.text.report import check as check

# Names load on first use, so that the command line starts at once and a process imports only what it needs.
_HOMES = {
    "Dataset": "store.dataset",
    "InputError": "core.errors",
    "Lesson": "learn.train",
    "Options": "learn.training.options",
    "Reader": "learn.reader",
    "Recipe": "core.recipe",
    "Sample": "core.sample",
    "Scenes": "generate.scenes",
    "Word": "core.sample",
    "Words": "generate.words",
    "check": "text.report",
    "evaluate": "learn.evaluation",
    "export": "formats.export",
    "generate": "generate.run",
    "inspect": "store.statistics",
    "open_data": "formats.reading",
    "preview": "generate.preview",
    "train": "learn.train",
}
__all__ = list(_HOMES)

# `generate` is a function here. Python binds a subpackage's name only on its first import, so get that over with.
import_module(f"{__name__}.generate")
del globals()["generate"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
