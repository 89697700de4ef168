"""The recipes that come with the package."""

from pathlib import Path

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import bundled


def shipped_recipes() -> dict[str, Path]:
    """Return the file of each shipped recipe, by its name."""
    return {path.stem: path for path in sorted(bundled("recipes").glob("*.toml"))}


def shipped_recipe(name: str) -> Path:
    """Return the file of the shipped recipe of that `name`, in any letter case, or raise InputError."""
    if (path := shipped_recipes().get(name.lower())) is None:
        raise InputError(f"There is no shipped recipe '{name}'. Choose one of: {', '.join(shipped_recipes())}.")
    return path


def find_recipe(path: str | Path) -> Path:
    """Return `path`, unless it is no file and is the name of a shipped recipe, whose file is then returned."""
    return Path(path) if Path(path).is_file() else shipped_recipes().get(str(path).lower(), Path(path))
