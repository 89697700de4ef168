"""The `synthtext-ml` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import errno
import gc
import io
import sys
from typing import Annotated

import typer

from synthtext_ml.cli import (
    analyze,
    datasets,
    evaluate,
    experiment,
    fonts,
    generate,
    languages,
    onnx,
    read,
    recipes,
    train,
    viewing,
)
from synthtext_ml.core.errors import InputError

app = typer.Typer(
    help="Synthetic multi-language scene text with true labels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    generate.scenes,
    generate.words,
    generate.lines,
    viewing.preview,
    viewing.compare,
    analyze.analyze,
    fonts.check,
    languages.languages,
    recipes.recipes,
    viewing.inspect,
    datasets.export,
):
    app.command()(command)
app.command()(read.read)
app.command()(onnx.onnx)
app.command()(experiment.experiment)
app.add_typer(fonts.app, name="fonts")
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"synthtext-ml {version('synthtext-ml')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def run() -> None:
    """Run the command line. A user's mistake ends in one message and the exit status 1."""
    atexit.register(gc.freeze)  # skips a slow garbage collection at exit
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="synthtext-ml")
    except (InputError, OSError) as error:
        no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        advice = ". Free some space, then run the same command again to resume." if no_room else ""
        print(f"Error: {error}{advice}", file=sys.stderr)
        sys.exit(1)
