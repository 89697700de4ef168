"""The `languages` command."""

import json
from dataclasses import asdict

from synthtext_ml.cli.options import Fonts, Json, Workers


def languages(fonts: Fonts = None, workers: Workers = None, as_json: Json = False) -> None:
    """List the bundled languages, with how much text and how many fonts each has."""
    from synthtext_ml.cli.progress import progress_bar
    from synthtext_ml.text.corpus.bundle import DEFAULT_TAGS, catalog
    from synthtext_ml.text.fonts.families import choose_families
    from synthtext_ml.text.fonts.font_set import FontSet
    from synthtext_ml.text.fonts.index import default_font_folders, index_fonts

    with progress_bar() as progress:
        faces = list(choose_families(index_fonts(fonts or default_font_folders(), workers, progress), {}).faces)
    rows, font_set = [], FontSet(faces)
    for tag, language in catalog().items():
        able = [
            face for face in font_set.members(font_set.covering(language.letters)) if language.suits(face.han_forms)
        ]
        counts = {"fonts": len(able), "families": len({face.family for face in able})}
        rows.append(asdict(language) | counts | {"default": tag in DEFAULT_TAGS})
    if as_json:
        print(json.dumps(rows, indent=1, ensure_ascii=False))
        return
    line = "{tag:9}{script:8}{name:24}{words:>7}{phrases:>9}{text:>7}{fonts:>7}{families:>10}".format
    print(line(**{key: key.title() for key in rows[0]}))
    for row in rows:
        print(line(**row | {"tag": f"{row['tag']}*" if row["default"] else row["tag"]}))
    print(f"{len(rows)} languages in {len({row['script'] for row in rows})} scripts. * marks the default ones.")
    print("Text is characters of running text. Fonts are those that have the whole alphabet.")
