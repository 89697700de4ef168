"""The commands that read a data set: `inspect` and `export`."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

import synthtext_ml as st
from synthtext_ml.cli.options import Json

SHOWN = 12

Folder = Annotated[Path, typer.Argument(help="A folder that `scenes` or `words` made.")]


def inspect(dataset: Folder, as_json: Json = False) -> None:
    """Report the balance of scripts, characters, fonts and lengths, and what was rejected."""
    facts = st.inspect(dataset)
    if as_json:
        print(json.dumps(facts, indent=1))
        return
    print(
        f"{facts['count']:,} {facts['kind']}, with {facts['words']:,} labels and {facts['ignored']:,} don't-care words"
    )
    for name in ("scripts", "languages", "fonts", "characters"):
        print(f"\n{name.title()} ({len(facts[name]):,}): {_listed(facts[name])}")
    print(f"\nRarest characters: {_listed(dict(reversed(facts['characters'].items())))}")
    print(f"\nLengths: {_listed(facts['lengths'], len(facts['lengths']))}")
    if together := facts["script_co_occurrence"]:
        print("\nScenes that hold both scripts:\n    " + "".join(f"{script:>8}" for script in together))
        for script, row in together.items():
            print(script + "".join(f"{row.get(other, 0):>8}" for other in together))
    print("\nRejected tries:" + ("".join(f"\n  {n:>9,}  {why}" for why, n in facts["rejections"].items()) or " none"))


def export(
    dataset: Folder,
    out: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    format: Annotated[str, typer.Option(help="icdar-mlt")],
) -> None:
    """Write a data set in another trainer's format."""
    from synthtext_ml.cli.progress import progress_bar

    with progress_bar() as progress:
        st.export(dataset, out, format, progress=progress)
    print(f"Exported {dataset} to {out}.")


def _listed(counts: dict[Any, int], most: int = SHOWN) -> str:
    shown = ", ".join(f"{'space' if key == ' ' else key}: {count:,}" for key, count in islice(counts.items(), most))
    return shown + (", ..." if len(counts) > most else "")
