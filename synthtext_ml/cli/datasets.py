"""The `export` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import synthtext_ml as st
from synthtext_ml.cli.options import Plugin, load_plugins
from synthtext_ml.formats.names import BUILTIN_NAMES

if TYPE_CHECKING:
    from synthtext_ml.formats.export.api import Exported

FORMAT_NAMES = ", ".join(BUILTIN_NAMES)

Lines = Annotated[bool, typer.Option("--lines", help="Export the lines of scenes in place of their words.")]


def export(
    dataset: Annotated[Path, typer.Argument(help="A data set of ours, or another that `train` reads.")],
    out: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    format: Annotated[str, typer.Option(help=FORMAT_NAMES)],
    count: Annotated[int | None, typer.Option("-n", "--count", min=1, help="Take only the first so many.")] = None,
    split: Annotated[str | None, typer.Option(help="Shares, as in 80,10,10 or train=9,test=1.")] = None,
    crops: Annotated[bool, typer.Option("--crops", help="Cut the words out of scenes, straightened.")] = False,
    lines: Lines = False,
    order: Annotated[
        str | None, typer.Option(help="logical or visual, for right-to-left labels. [default: the consumer's]")
    ] = None,
    points: Annotated[
        int | None, typer.Option(help="Give every outline this even number of points; 4 gives quads.")
    ] = None,
    alphabet: Annotated[
        str | None, typer.Option(help="For coco-bezier: the characters to number, or a file of them. [default: ASCII]")
    ] = None,
    plugin: Plugin = None,
) -> None:
    """Write a data set in another trainer's format."""
    from synthtext_ml.cli.progress import progress_bar

    load_plugins(plugin)
    with progress_bar() as progress:
        exported = st.export(
            dataset,
            out,
            format,
            count=count,
            split=split,
            crops=crops,
            lines=lines,
            order=order,
            points=points,
            alphabet=alphabet,
            progress=progress,
        )
    print_exported(exported, out)


def print_exported(exported: "Exported", out: Path) -> None:
    """Print an export's counts and notes.

    Args:
        exported: What `export` returned.
        out: The export's folder.
    """
    noun = "lines" if exported.lines and exported.kind == "words" else exported.kind
    for name, count in exported.counts.items():
        print(f"{count:,} {noun} are in {out / name}.")
    print(*exported.notes, sep="\n")
