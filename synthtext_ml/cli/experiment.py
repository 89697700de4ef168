"""The `experiment` command."""

from pathlib import Path
from typing import Annotated

import typer

import synthtext_ml as st
from synthtext_ml.cli.generate import open_source
from synthtext_ml.cli.options import LINE_OPTIONS, Json, takes_recipe
from synthtext_ml.cli.report import print_report
from synthtext_ml.cli.train import Batch, Crop, Device, Loaders, ModelSize, Out
from synthtext_ml.core.errors import InputError


@takes_recipe("size", "height", "masks", *LINE_OPTIONS)
def experiment(
    recipe: "st.Recipe",
    tests: Annotated[list[str], typer.Argument(help="Languages to test: ar on unseen scenes, bn=FOLDER on real ones.")],
    out: Out,
    steps: Annotated[int, typer.Option(min=1, help="The budget of each detector.")] = 2500,
    count: Annotated[int, typer.Option("-n", "--count", min=1, help="Unseen scenes for a language.")] = 200,
    size: ModelSize = None,
    init: Annotated[Path | None, typer.Option(help="Start each detector from this run, or from `bundled`.")] = None,
    batch: Batch = None,
    crop: Crop = None,
    as_json: Json = False,
    workers: Loaders = None,
    device: Device = "auto",
) -> None:
    """Compare a multilingual PixelLink with language-specific ones, at an equal budget."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.evaluation.experiment import run_experiment
    from synthtext_ml.formats.reading import open_data
    from synthtext_ml.training.data.languages import LanguageFilter

    test_sets = {}
    for tag, _, folder in (test.partition("=") for test in tests):
        real = test_sets[LanguageFilter([tag]).tags[0]] = open_data(Path(folder).expanduser()) if folder else None
        if real is not None and real.kind != "scenes":
            raise InputError(f"{folder} holds cropped words. Detectors are tested on scenes.")
    lesson = st.Lesson("pixellink", size, init, batch=batch, crop=crop)
    options = st.Options(steps, seed=recipe.seed, device=device, workers=workers)
    with progress_bar() as progress:
        report = run_experiment(
            recipe,
            test_sets,
            lambda own: open_source("scenes", own, None, device, progress),
            lesson,
            out,
            options,
            count,
            progress,
        )
    if as_json:
        print_report(report, as_json)
        return
    for tag, comparison in report.items():
        print_report(comparison, as_json, first_row=tag)
        print()
