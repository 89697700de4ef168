"""Choosing font families by name or by style, as the setting `font_families` does."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from synthtext_ml.core.errors import InputError
from synthtext_ml.text.fonts.index import FontIndex
from synthtext_ml.text.fonts.shares import SPECIAL_STYLES, STYLE_SHARES, design_of, is_named


def choose_families(index: FontIndex, weights: Mapping[str, float]) -> FontIndex:
    """Return the part of an index that a run draws with.

    Args:
        index: The fonts.
        weights: Names of families and styles, or globs, with their weights. With none, all the fonts are kept but the
            default ones of a special style. A language's own folder, in which none is named, is kept whole.
    """
    if weights:
        names = [name for name, weight in weights.items() if weight]
        faces = {face: path for face, path in index.faces.items() if any(is_named(face, name) for name in names)}
        return replace(index, faces=faces, weights={name: weights[name] for name in names}) if faces else index
    if not index.is_default:
        return index
    return replace(
        index, faces={face: path for face, path in index.faces.items() if design_of(face).style not in SPECIAL_STYLES}
    )


def require_families(names: Iterable[str], indexes: Sequence[FontIndex]) -> None:
    """Raise InputError if a name of a family or style matches no font.

    Args:
        names: The names in `font_families`.
        indexes: All the fonts of a run, before any were chosen.
    """
    for name in names:
        if not any(is_named(face, name) for index in indexes for face in index.faces):
            known = {face.family.casefold(): face.family for index in indexes for face in index.faces}
            known |= {style: style for style in STYLE_SHARES}
            near = [known[key] for key in difflib.get_close_matches(name.casefold(), known, 2) if known[key] != name]
            raise InputError(
                f"font_families names '{name}', which matches none of the fonts in use. "
                + (f"Did you mean {' or '.join(map(repr, near))}? " if near else "")
                + "`synthtext-ml fonts list` shows each one's family and style."
            )
