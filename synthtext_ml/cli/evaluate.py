"""The `evaluate` commands."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import synthtext_ml as st
from synthtext_ml.cli.data import DATA_HELP, LoadRecipe, open_samples
from synthtext_ml.cli.options import Json, takes_recipe
from synthtext_ml.cli.read import Alphabet, AsLines, DetectSize, Models, Scripts, Thresholds, Tta, open_reader
from synthtext_ml.cli.report import print_report
from synthtext_ml.cli.train import Device
from synthtext_ml.core.errors import InputError

if TYPE_CHECKING:
    from synthtext_ml.core.prediction import EvalTask
    from synthtext_ml.core.sample import Kind

SUMMARIES: "dict[EvalTask, tuple[Kind, str]]" = {
    "recognition": ("words", "Score the transcription of crops."),
    "script-id": ("words", "Score the script identification of crops."),
    "detection": ("scenes", "Score detection, by the ICDAR MLT protocol."),
    "joint": ("scenes", "Score detection together with the script."),
    "end-to-end": ("scenes", "Score detection together with the transcription."),
}

LEFT_OUT = "left_out_as_trained"

app = typer.Typer(help="Score a model, or another system's results, on labeled data.", no_args_is_help=True)

IncludeTrained = Annotated[
    bool, typer.Option("--include-trained", help="Also score the samples that the model was trained on.")
]


def _text_command(subject: "EvalTask", kind: "Kind") -> Callable[..., None]:
    @takes_recipe("masks")
    def evaluate(
        recipe: "st.Recipe",
        load_recipe: LoadRecipe,
        data: Annotated[str, typer.Argument(help=f"{DATA_HELP}.")],
        models: Models = None,
        predictions: Annotated[Path | None, typer.Option(help="ICDAR results to score: a zip, folder or file.")] = None,
        as_json: Json = False,
        count: Annotated[int | None, typer.Option("-n", "--count", min=1, help="Score only the first samples.")] = None,
        submission: Annotated[
            Path | None, typer.Option(help="A new zip file for the results, as ICDAR takes them.")
        ] = None,
        unlabeled: Annotated[
            bool, typer.Option("--unlabelled", "--unlabeled", help="DATA is only images, for --submission.")
        ] = False,
        draw: Annotated[Path | None, typer.Option(help="A new folder for pictures of the worst errors.")] = None,
        worst: Annotated[int, typer.Option(min=1, help="How many errors to draw.")] = 20,
        page: Annotated[Path | None, typer.Option("--report", help="A new HTML file that shows the errors.")] = None,
        table: Annotated[Path | None, typer.Option(help="A new .csv or .jsonl file, with a row for each word.")] = None,
        include_trained: IncludeTrained = False,
        alphabet: Alphabet = "",
        scripts: Scripts = "",
        detect_size: DetectSize = None,
        thresholds: Thresholds = None,
        tta: Tta = False,
        lines: AsLines = False,
        device: Device = "auto",
    ) -> None:
        from synthtext_ml.cli.progress import progress_bar
        from synthtext_ml.formats.icdar.reader import UnlabeledImages

        if predictions and (models or alphabet or scripts or thresholds or tta or lines):
            raise InputError("--predictions are scored as they are. Leave out --model and its options.")
        if unlabeled and recipe.languages:
            raise InputError("Unlabeled images have no language to choose by. Leave out --languages.")
        if unlabeled and not submission:
            raise InputError("Unlabeled images cannot be scored. Add --submission FILE.zip to write their results.")
        system = predictions or open_reader(models, alphabet, scripts, detect_size, thresholds, device, tta, lines)
        with progress_bar() as progress:
            report = st.evaluate(
                subject,
                UnlabeledImages(Path(data), kind)
                if unlabeled
                else open_samples(data, recipe, load_recipe, kind, device, progress),
                system,
                count=count,
                languages=list(recipe.languages),
                submission=submission,
                draw=draw,
                worst=worst,
                report=page,
                table=table,
                include_trained=include_trained,
                progress=progress,
            )
        if unlabeled:
            print(submission)
        else:
            if left_out := report.get(LEFT_OUT):
                print(f"Left out {left_out:,} samples that share a picture or an index with training.", file=sys.stderr)
            print_report(report if as_json else {key: report[key] for key in report if key != LEFT_OUT}, as_json)

    return evaluate


for _subject, (_kind, _summary) in SUMMARIES.items():
    app.command(_subject, help=_summary)(_text_command(_subject, _kind))


@app.command()
def depth(
    data: Annotated[Path, typer.Argument(help="A folder of depth frames.")],
    model: Annotated[Path | None, typer.Option(help="A run of `train depth`; by default the bundled model.")] = None,
    as_json: Json = False,
    include_trained: IncludeTrained = False,
    device: Device = "auto",
) -> None:
    """Compare the planes that text is drawn on, and the net's own output, with measured depth."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.evaluation.depth import evaluate_depth

    with progress_bar() as progress:
        figures = evaluate_depth(data, model, include_trained=include_trained, device=device, progress=progress)
    print(json.dumps(figures) if as_json else "\n".join(f"{name:28}{value}" for name, value in figures.items()))
