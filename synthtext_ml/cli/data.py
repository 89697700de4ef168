"""The DATA arguments of `train`, `evaluate` and `inspect`: folders, recipes, or the generators themselves."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import synthtext_ml as st
from synthtext_ml.cli.generate import SOURCES, open_source

if TYPE_CHECKING:
    from synthtext_ml.core.parallel import Progress
    from synthtext_ml.training.data.samples import Samples

DATA_HELP = "A data set, an ICDAR folder, a recipe file, or `words`, `lines` or `scenes` to generate from the options"

LoadRecipe = Callable[[Path], "st.Recipe"]


def open_samples(
    name: str, recipe: "st.Recipe", load_recipe: LoadRecipe, default_kind: str, device: str, progress: "Progress"
) -> "Samples":
    """Open the data set or generator that a DATA argument names.

    Args:
        name: The argument. A folder named as a generator, such as `words`, takes precedence over it.
        recipe: The recipe that the options give.
        load_recipe: Reads a recipe file, and applies the options to it.
        default_kind: What a recipe file generates: "words" or "scenes".
        device: Where new photos are analyzed.
        progress: Receives progress reports.
    """
    from synthtext_ml.formats.reading import open_data

    if name in SOURCES and not Path(name).exists():
        return open_source(name, recipe, None, device, progress)
    if name.lower().endswith(".toml"):
        return open_source(default_kind, load_recipe(Path(name)), None, device, progress)
    return open_data(name)


def split_weight(argument: str) -> tuple[str, float]:
    """Return a DATA argument's name and weight.

    Args:
        argument: `NAME` or `NAME=WEIGHT`. A path that exists is always a name.
    """
    weighted = re.fullmatch(r"(.+)=(-?\d*\.?\d+)", argument)
    return (weighted[1], float(weighted[2])) if weighted and not Path(argument).exists() else (argument, 1)
