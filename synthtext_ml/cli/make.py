"""The commands that make samples: `scenes`, `words` and `preview`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import synthtext_ml as st
from synthtext_ml.cli.options import Workers, takes_recipe

if TYPE_CHECKING:
    from synthtext_ml.core.parallel import Progress
    from synthtext_ml.generate.source import Source

NOTES_SHOWN = 10

Out = Annotated[Path, typer.Argument(help="A new or empty folder, or one that this command has begun.")]
Count = Annotated[int | None, typer.Option("-n", "--count", min=1, help="How many to make.")]
Device = Annotated[str, typer.Option(help="Where new photos are analysed: auto, cpu, cuda or cuda:N.")]


@takes_recipe("height")
def scenes(
    recipe: "st.Recipe", out: Out, count: Count = None, workers: Workers = None, device: Device = "auto"
) -> None:
    """Make a data set of photos with text on their surfaces."""
    _make("scenes", recipe, out, count, workers, device)


@takes_recipe("size")
def words(recipe: "st.Recipe", out: Out, count: Count = None, workers: Workers = None) -> None:
    """Make a data set of cropped words."""
    _make("words", recipe, out, count, workers)


@takes_recipe()
def preview(
    recipe: "st.Recipe",
    what: Annotated[str, typer.Argument(help="scenes, words, or a data set's folder.")],
    out: Annotated[Path, typer.Option(help="The PNG file to write.")] = Path("sheet.png"),
    count: Annotated[int | None, typer.Option("-n", "--count", min=1, max=1000, help="How many to show.")] = None,
    workers: Workers = None,
) -> None:
    """Draw a labelled contact sheet."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.render.sheet import check_sheet_path, save_sheet

    check_sheet_path(out)
    with progress_bar() as progress:
        data = (
            _open_source(what, recipe, workers, "auto", progress) if what in ("scenes", "words") else st.Dataset(what)
        )
    save_sheet(st.preview(data, count), out)
    print(out)


def _make(
    kind: str, recipe: "st.Recipe", out: Path, count: int | None, workers: int | None, device: str = "auto"
) -> None:
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.generate.run import PREVIEW_FILE, check_request

    check_request(recipe, out, count)
    with progress_bar() as progress:
        source = _open_source(kind, recipe, workers, device, progress)
        data = st.generate(source, out, count, workers=workers, progress=progress)
    print(f"{len(data):,} {kind} are in {out}. See {out / PREVIEW_FILE}.")
    if source.balance and kind == "words":
        least = source.balance.least_uses(len(data))
        print(f"Balancing gives each of {len(source.balance):,} characters at least {least} crops.")
    for reason, times in data.manifest.rejections.items():
        print(f"  {times:,} tries were dropped because {reason}")


def _open_source(kind: str, recipe: "st.Recipe", workers: int | None, device: str, progress: "Progress") -> "Source":
    source: Source
    if kind == "scenes":
        source = st.Scenes(recipe, device=device, workers=workers, progress=progress)
    else:
        source = st.Words(recipe, workers=workers, progress=progress)
    for note in source.notes[:NOTES_SHOWN]:
        print(note, file=sys.stderr)
    if len(source.notes) > NOTES_SHOWN:
        print(f"And {len(source.notes) - NOTES_SHOWN} more; `check` and `analyze` name them all.", file=sys.stderr)
    return source
