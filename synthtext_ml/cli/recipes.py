"""The `recipes` command."""

from typing import Annotated

import typer


def recipes(name: Annotated[str | None, typer.Argument(help="The recipe to print, as TOML.")] = None) -> None:
    """List the recipes that --recipe takes by name, or print one to edit."""
    from synthtext_ml.core.shipped_recipes import shipped_recipe, shipped_recipes

    if name:
        print(shipped_recipe(name).read_text(encoding="utf-8"), end="")
        return
    for own, path in shipped_recipes().items():
        summary = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        print(f"{own:16}{summary}")
