"""The commands that show data: `inspect`, `preview` and `compare`."""

import json
import os
from collections.abc import Mapping
from itertools import count as numbers
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

import synthtext_ml as st
from synthtext_ml.cli.data import DATA_HELP, LoadRecipe, open_samples
from synthtext_ml.cli.generate import SOURCES, open_source
from synthtext_ml.cli.options import Json, Workers, takes_recipe
from synthtext_ml.core.errors import InputError

MAX_SHOWN = 12
MAX_VALUE_WIDTH = 40


@takes_recipe("masks")
def inspect(
    recipe: "st.Recipe",
    load_recipe: LoadRecipe,
    dataset: Annotated[str, typer.Argument(help=f"{DATA_HELP}.")],
    count: Annotated[int | None, typer.Option("-n", "--count", min=1, help="Take only the first so many.")] = None,
    verify: Annotated[bool, typer.Option("--verify", help="First check every shard against its checksum.")] = False,
    as_json: Json = False,
) -> None:
    """Report the balance of scripts, characters, fonts and lengths, and what was rejected."""
    from synthtext_ml.cli.progress import progress_bar

    with progress_bar() as progress:
        data = open_samples(dataset, recipe, load_recipe, "words", "auto", progress)
        if verify and not isinstance(data, st.Dataset):
            raise InputError(f"{dataset} is not in our own format, so it has no checksums. Leave out --verify.")
        if verify and isinstance(data, st.Dataset) and (faults := data.faults(progress)):
            repair = "To repair it, run the command that made it again."
            raise InputError("".join(f"{fault}.\n" for fault in faults) + repair)
        facts = st.inspect(data, count, progress=progress)
    if as_json:
        print(json.dumps(facts | {"verified": verify}, indent=1))
        return
    if verify:
        print("Every shard matches its checksum.")
    print(
        f"{facts['count']:,} {facts['kind']}, with {facts['words']:,} labels and {facts['ignored']:,} don't-care words"
    )
    for name in filter(facts.get, ("scripts", "languages", "fonts", "characters")):
        print(f"\n{name.title()} ({len(facts[name]):,}): {_listed(facts[name])}")
    print(f"\nRarest characters: {_listed(dict(reversed(facts['characters'].items())))}")
    print(f"\nLengths: {_listed(facts['lengths'], len(facts['lengths']))}")
    if together := facts["script_co_occurrence"]:
        print("\nScenes that hold both scripts:\n    " + "".join(f"{script:>8}" for script in together))
        for script, row in together.items():
            print(script + "".join(f"{row.get(other, 0):>8}" for other in together))
    if hasattr(data, "manifest"):
        rejected = "".join(f"\n  {times:>9,}  {why}" for why, times in facts["rejections"].items())
        print(f"\nRejected tries:{rejected or ' none'}")
    if broken := facts["unreadable"]:
        print(f"\nUnreadable images, whose labels are not counted ({len(broken):,}):", *broken[:MAX_SHOWN], sep="\n  ")


@takes_recipe()
def preview(
    recipe: "st.Recipe",
    load_recipe: LoadRecipe,
    what: Annotated[str, typer.Argument(help=f"{DATA_HELP}; or a folder of images.")],
    out: Annotated[Path, typer.Option(help="The PNG file to write.")] = Path("sheet.png"),
    count: Annotated[int | None, typer.Option("-n", "--count", min=1, max=1000, help="How many to show.")] = None,
    workers: Workers = None,
) -> None:
    """Draw a labeled contact sheet."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.visualize.sheet import check_sheet_path, save_sheet

    check_sheet_path(out)
    data: Any = what
    with progress_bar() as progress:
        if what in SOURCES:
            data = open_source(what, recipe, workers, "auto", progress)
        elif what.lower().endswith(".toml"):
            data = open_source("words", load_recipe(Path(what)), workers, "auto", progress)
    save_sheet(st.preview(data, count), out)
    print(out)


@takes_recipe("size", "depth_model", "masks")
def compare(
    recipe: "st.Recipe",
    real: Annotated[Path, typer.Argument(help="Labeled crops or scenes that `evaluate` reads, or a folder of crops.")],
    out: Annotated[Path | None, typer.Option(help="A new HTML file. [default: compare.html, or the next free]")] = None,
    count: Annotated[int, typer.Option("-n", "--count", help="The most crops to measure on each side.")] = 400,
    lines: Annotated[bool, typer.Option("--lines", help="Generate lines in place of words.")] = False,
    as_json: Json = False,
    workers: Workers = None,
) -> None:
    """Put real crops beside a recipe's, and suggest the settings that would bring them nearer."""
    from synthtext_ml.cli.progress import progress_bar

    names = (Path(f"compare-{number}.html" if number > 1 else "compare.html") for number in numbers(1))
    out = out or next(name for name in names if not os.path.lexists(name))
    kind = "lines" if lines or recipe.lines.model_dump(exclude_none=True) else "words"
    with progress_bar() as progress:
        source: Any = open_source(kind, recipe, workers, "auto", progress)
        result = st.compare(real, source, count=count, out=out, progress=progress)
    if as_json:
        print(json.dumps(result | {"page": str(out)}))
    else:
        _print_comparison(result)
        print(f"\nThe sheets and distributions are in {out}.")


def _print_comparison(result: Mapping[str, Any]) -> None:
    from synthtext_ml.evaluation.comparison.suggestions import as_option

    print(f"{result['real']:,} real crops and {result['generated']:,} generated ones.", *result["notes"], sep="\n")
    line = "{:17}{:>8}{:>7}  {:26}{:26}{}".format
    print("\n" + line("", "distance", "after", "real", "generated", "set by"))
    for trait, row in result["traits"].items():
        distances = (f"{row[key]:.2f}" for key in ("distance", "distance_after"))
        typical = (_typical(row[key]) for key in ("real", "generated"))
        print(line(trait.replace("_", " "), *distances, *typical, ", ".join(row["settings"])))
    if not result["suggestions"]:
        print("\nNo change that was tried brings the crops clearly nearer.")
        return
    print("\nThe settings that differ most, as they are and as suggested:")
    for suggestion in result["suggestions"]:
        for name, value in suggestion["settings"].items():
            now, suggested = (_shortened(as_option(each)) for each in (suggestion["now"][name], value))
            print(f"  {name:24}{now} -> {suggested}")
    print(f"\nTo use them all, add:\n  {result['options']}")


def _typical(values: list[float] | dict[str, float]) -> str:
    """The commonest name with its share, or the median with the 10th and 90th percentiles."""
    if isinstance(values, dict):
        return "{} {:.0%}".format(*next(iter(values.items())))
    return "{1:.3g} ({0:.3g} to {2:.3g})".format(*values)


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_VALUE_WIDTH else f"{text[: MAX_VALUE_WIDTH - 3]}..."


def _listed(counts: dict[Any, int], most: int = MAX_SHOWN) -> str:
    shown = ", ".join(f"{'space' if key == ' ' else key}: {count:,}" for key, count in islice(counts.items(), most))
    return shown + (", ..." if len(counts) > most else "")
