"""The commands that make samples: `scenes`, `words` and `lines`."""

import gc
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import synthtext_ml as st
from synthtext_ml.cli import datasets
from synthtext_ml.cli.options import LINE_OPTIONS, Scheduler, Workers, takes_recipe
from synthtext_ml.core.errors import InputError

if TYPE_CHECKING:
    from synthtext_ml.core.parallel import Progress
    from synthtext_ml.generation.source import Source

SOURCES = ("scenes", "words", "lines")
NOTES_SHOWN = 10
COLLECT_EVERY = 20_000
"""New objects between garbage collections. Importing and generating make many, and few cycles."""

Out = Annotated[Path, typer.Argument(help="A new or empty folder, or one that this command has begun.")]
Count = Annotated[int | None, typer.Option("-n", "--count", min=1, help="How many to make.")]
Device = Annotated[str, typer.Option(help="Where new photos are analyzed: auto, cpu, cuda, cuda:N or mps.")]
Part = Annotated[str | None, typer.Option(help="K/N: make only the Kth of N shares, as one task of a job array.")]
Format = Annotated[str | None, typer.Option(help=f"Write a trainer's format instead of ours: {datasets.FORMAT_NAMES}.")]


@takes_recipe("height", *LINE_OPTIONS)
def scenes(
    recipe: "st.Recipe",
    out: Out,
    count: Count = None,
    workers: Workers = None,
    device: Device = "auto",
    scheduler: Scheduler = None,
    part: Part = None,
    format: Format = None,
    lines: datasets.Lines = False,
) -> None:
    """Make a data set of photos with text on their surfaces."""
    if lines and not format:
        raise InputError("Our own format holds both words and lines. Leave out --lines, or give a --format.")
    _make("scenes", recipe, out, count, workers, scheduler, part, format, device, lines)


@takes_recipe("size", "depth_model", *LINE_OPTIONS)
def words(
    recipe: "st.Recipe",
    out: Out,
    count: Count = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    part: Part = None,
    format: Format = None,
) -> None:
    """Make a data set of cropped words."""
    _make("words", recipe, out, count, workers, scheduler, part, format)


@takes_recipe("size", "depth_model")
def lines(
    recipe: "st.Recipe",
    out: Out,
    count: Count = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    part: Part = None,
    format: Format = None,
) -> None:
    """Make a data set of cropped lines."""
    _make("lines", recipe, out, count, workers, scheduler, part, format)


def _make(
    kind: str,
    recipe: "st.Recipe",
    out: Path,
    count: int | None,
    workers: int | None,
    scheduler: str | None,
    part: str | None,
    format: str | None,
    device: str = "auto",
    as_lines: bool = False,
) -> None:
    gc.set_threshold(COLLECT_EVERY)
    # The workers fill the cores already, and idle BLAS threads spin. NumPy reads this when it is first imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.generation.run import PREVIEW_FILE, check_request

    def generate(folder: Path, progress: "Progress") -> "st.Dataset | None":
        check_request(recipe, folder, count, part)
        source = open_source(kind, recipe, workers, device, progress, scheduler)
        data = st.generate(source, folder, count, workers=workers, scheduler=scheduler, part=part, progress=progress)
        if data:
            report.extend(_summary(source, data))
        return data

    report: list[str] = []
    if format:
        from synthtext_ml.formats.export.api import export_new
        from synthtext_ml.formats.export.request import Request

        if part:
            raise InputError("Parts cannot each write a format. Leave out --format, and `export` when all have ended.")
        request = Request.checked("scenes" if kind == "scenes" else "words", format, lines=as_lines)
        identity = ascii((kind, count, format, recipe.model_dump_json()))
        with progress_bar() as progress:
            exported = export_new(
                lambda folder: generate(folder, progress) or st.Dataset(folder), out, request, identity, progress
            )
        datasets.print_exported(exported, out)
    else:
        with progress_bar() as progress:
            data = generate(out, progress)
        if data:
            print(f"{len(data):,} {kind} are in {out}. See {out / PREVIEW_FILE}.")
        else:
            print(f"Part {part} is in {out}. The last part to end will complete the data set.")
            print("If all have ended, a shard is missing or damaged: run the same command without --part.")
    for line in report:
        print(line)


def _summary(source: "Source", data: "st.Dataset") -> Iterator[str]:
    if source.balance and data.kind == "words":
        least = source.balance.least_uses(len(data))
        yield f"Balancing gives each of {len(source.balance):,} characters at least {least} crops."
    for reason, times in data.manifest.rejections.items():
        yield f"  {times:,} tries were dropped because {reason}"


def open_source(
    kind: str, recipe: "st.Recipe", workers: int | None, device: str, progress: "Progress", scheduler: str | None = None
) -> "Source":
    """Make the sample source of that `kind`, with the arguments of `Scenes`, and print its notes."""
    source: Source
    if kind == "scenes":
        source = st.Scenes(recipe, device=device, workers=workers, scheduler=scheduler, progress=progress)
    else:
        source = (st.Lines if kind == "lines" else st.Words)(recipe, workers=workers, progress=progress)
    for note in source.notes[:NOTES_SHOWN]:
        print(note, file=sys.stderr)
    if len(source.notes) > NOTES_SHOWN:
        print(f"And {len(source.notes) - NOTES_SHOWN} more; `check` and `analyze` name them all.", file=sys.stderr)
    return source
