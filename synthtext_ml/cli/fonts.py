"""The commands about fonts: `check`, `fonts list` and `fonts install`."""

import json
import sys
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

import synthtext_ml as st
from synthtext_ml.cli.options import LINE_OPTIONS, Fonts, Json, TrustFont, Workers, takes_recipe

SHOWN = 12

app = typer.Typer(help="List and install fonts.", no_args_is_help=True, rich_markup_mode=None)


@takes_recipe("size", "height", "masks", *LINE_OPTIONS)
def check(recipe: "st.Recipe", workers: Workers = None, as_json: Json = False) -> None:
    """Say which fonts can draw which corpus, what no font covers, and why files were rejected."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.text.fonts.index import TRUST_HINT
    from synthtext_ml.text.unicode.scripts import describe

    with progress_bar() as progress:
        report = st.check(recipe, workers=workers, progress=progress)
    if as_json:
        print(json.dumps(asdict(report), indent=1))
    else:
        for language in report.languages:
            print(
                f"{language.language} ({language.script}): {language.lines:,} lines, {language.characters:,} characters"
            )
            for path, lines in islice(language.corpora.items(), SHOWN):
                print(f"  {path} begins: {' | '.join(line[:40] for line in lines)}")
            print(f"  {language.drawable:.0%} of its texts can be drawn, by {len(language.fonts)} fonts")
            _print_some([f"{share:4.0%} {name}" for name, share in language.fonts.items()])
            if language.uncovered:
                print(f"  No font covers {len(language.uncovered):,} characters:")
                _print_some([f"{character} {describe(character)}" for character in language.uncovered])
        for path, reason in report.rejected_fonts.items():
            print(f"Rejected: {path} {reason}")
        for name, faults in report.font_faults.items():
            print(f"Used in part: {name} {'; '.join(faults)}")
        if report.font_faults:
            print(f"{TRUST_HINT}.")
        if report.balanced_characters:
            crops = report.balanced_characters / recipe.text.balance
            print(
                f"Balancing draws each of {report.balanced_characters:,} characters once in every {crops:,.0f} crops."
            )
    if report.error:
        raise st.InputError(report.error)


@app.command("list")
def list_fonts(
    fonts: Fonts = None, trust_font: TrustFont = None, workers: Workers = None, as_json: Json = False
) -> None:
    """Show the usable fonts, with the family, style and scripts of each."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.text.fonts.index import default_font_folders, index_fonts, require_matches
    from synthtext_ml.text.fonts.shares import design_of

    with progress_bar() as progress:
        index = index_fonts(fonts or default_font_folders(), workers, progress, trust_font or ())
    require_matches(trust_font or (), [index])
    if as_json:
        usable = [
            {
                "name": face.name,
                "family": face.family,
                "style": design_of(face).style,
                "file": str(path),
                "scripts": face.scripts,
                "axes": face.axes,
                "faults": face.faults,
            }
            for face, path in index.faces.items()
        ]
        print(
            json.dumps(
                {"fonts": usable, "rejected": {str(path): why for path, why in index.rejected.items()}}, indent=1
            )
        )
        return
    for face, path in index.faces.items():
        print(f"{face.name:44} {face.family:28} {design_of(face).style:10} {' '.join(face.scripts):24} {path}")
    for path, reason in index.rejected.items():
        print(f"Rejected: {path} {reason}")
    print(f"{len(index.faces)} usable fonts in {len({face.family for face in index.faces})} families")


@app.command()
def install(
    language: Annotated[
        list[str] | None,
        typer.Option(
            "--language",
            "--script",
            help="Only the families for this language or script: a tag such as ml, a code such as Mlym, or a name.",
        ),
    ] = None,
    family: Annotated[list[str] | None, typer.Option(help="Only this family.")] = None,
    to: Annotated[Path | None, typer.Option(help="A folder other than the one that every run reads.")] = None,
) -> None:
    """Add a pinned collection of open fonts, through pip, npm and apt."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.text.fonts.install import install_fonts, installed_fonts_folder

    folder = to or installed_fonts_folder()
    with progress_bar() as progress:
        report = install_fonts(folder, language or (), family or (), progress)
    print(f"Installed {len(report.installed)} families in {folder}; {len(report.present)} were already there.")
    if report.not_offered:
        print(
            f"{len(report.not_offered)} more are only in Debian 12's packages, which this system's apt does not list. "
            "On Debian 12, run `apt-get update` first.",
            file=sys.stderr,
        )
    for name, reason in report.failed.items():
        print(f"Could not install {name}: {reason}", file=sys.stderr)
    if report.failed:
        print("Run the same command again to resume.", file=sys.stderr)
    if report.failed or not (report.installed or report.present):
        raise typer.Exit(1)


def _print_some(lines: list[str]) -> None:
    for line in lines[:SHOWN]:
        print(f"    {line}")
    if len(lines) > SHOWN:
        print(f"    and {len(lines) - SHOWN:,} more, which --json lists")
