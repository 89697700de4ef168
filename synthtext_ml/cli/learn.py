"""The `train` and `evaluate` commands."""

import json
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

train = typer.Typer(help="Train a model.", no_args_is_help=True)
evaluate = typer.Typer(help="Score a model on labelled data.", no_args_is_help=True)

Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]


@train.command("depth")
def train_depth(
    data: Annotated[list[Path], typer.Argument(help="Folders of depth frames, and of photos named in --labels.")],
    out: Annotated[Path, typer.Option(help="A new or empty folder for the model.")],
    steps: Annotated[int, typer.Option(min=1)] = 4000,
    labels: Annotated[Path | None, typer.Option(help="A table of what is and is not a surface in photos.")] = None,
    init: Annotated[Path | None, typer.Option(help="Start from this run instead of downloading DINOv2.")] = None,
    device: Device = "auto",
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the net that finds depth, normals and surfaces."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.learn import depth

    with progress_bar() as progress:
        losses = depth.train_depth(
            data, out, steps=steps, labels=labels, init=init, device=device, seed=seed, progress=progress
        )
    tenth = max(1, steps // 10)
    print(f"Saved the model in {out}. The loss went from {fmean(losses[:tenth]):.3f} to {fmean(losses[-tenth:]):.3f}.")


@evaluate.command("depth")
def evaluate_depth(
    data: Annotated[Path, typer.Argument(help="A folder of depth frames.")],
    model: Annotated[Path | None, typer.Option(help="A run of `train depth`; by default the bundled model.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    device: Device = "auto",
) -> None:
    """Compare the planes that text is drawn on, and the net's own output, with measured depth."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.learn import depth_evaluation

    with progress_bar() as progress:
        figures = depth_evaluation.evaluate_depth(data, model, device=device, progress=progress)
    print(json.dumps(figures) if as_json else "\n".join(f"{name:28}{value}" for name, value in figures.items()))
