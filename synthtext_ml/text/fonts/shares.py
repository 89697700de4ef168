"""How often each font is chosen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from synthtext_ml.core.paths import bundled
from synthtext_ml.text.fonts.collection import read_table
from synthtext_ml.text.fonts.face import Face

SPECIAL_STYLES = ("segment", "dot-matrix", "ocr", "plate")
"""Made for devices and plates. The default fonts leave them out unless `font_families` names them."""
STYLE_SHARES = {"sans": 1, "serif": 0.7, "display": 0.3, "script": 0.3} | dict.fromkeys(SPECIAL_STYLES, 1)
"""A family's share among the default fonts. There are many display families, and each is rare on signs."""
EUROPEAN = ("Latn", "Cyrl", "Grek")
ITALIC_SHARE = 1 / 3
NASTALIQ = "Aran"
NASTALIQ_SHARES = {"ur": 8, "pa": 8, "fa": 0.3}
"""Its families' share by language. It is the usual style of Urdu and Punjabi, and is not used for the rest."""


class Design(NamedTuple):
    """What a family was made for."""

    style: str = "sans"
    """One of STYLE_SHARES. A script is joined, swash or blackletter."""
    script: str = "Latn"
    """The ISO 15924 code of its main script."""


def design_of(face: Face) -> Design:
    """Return the design of a bundled or installable family. Any other counts as a Latin sans.

    Args:
        face: A face of the family.
    """
    return _designs().get(face.family, Design())


def face_shares(faces: Sequence[Face], language: str | None = None) -> list[float]:
    """Return each face's relative share. A family's does not grow with its number of faces.

    Args:
        faces: The faces to choose among.
        language: A BCP 47 tag gives families the shares that they have on its signs. Without one they are equal.
    """
    totals: dict[str, float] = defaultdict(float)
    boldest: dict[str, float] = defaultdict(float)
    within = []
    for face in faces:
        share = _weight_share(face)
        boldest[face.family] = max(share, boldest[face.family])
        within.append(share * (ITALIC_SHARE if face.italic else 1))
        totals[face.family] += within[-1]
    return [
        share / totals[face.family] * (_design_share(face, language) * boldest[face.family] if language else 1)
        for face, share in zip(faces, within, strict=True)
    ]


def is_named(face: Face, name: str, by_style: bool = True) -> bool:
    """Return whether a name in `font_families` stands for a face.

    Args:
        face: The face.
        name: A family, a glob of families or a style, in any letter case.
        by_style: Whether an ordinary style, such as sans, counts. A special one always does.
    """
    name, family = name.casefold(), face.family.casefold()
    is_style = name == design_of(face).style and (by_style or name in SPECIAL_STYLES)
    return is_style or family == name or fnmatchcase(family, name)


def weighted_shares(faces: Sequence[Face], weights: Mapping[str, float], language: str | None) -> list[float]:
    """Return each face's relative share, where each name divides its weight among the faces that it stands for.

    Args:
        faces: The faces to choose among.
        weights: Names as in `font_families`, with their weights.
        language: As for `face_shares`.
    """
    shares = dict.fromkeys(faces, 0.0)
    for name, weight in weights.items():
        named = [face for face in faces if is_named(face, name)]
        own = face_shares(named, language)
        total = sum(own)
        for face, share in zip(named, own, strict=True):
            shares[face] += weight * share / total
    return list(shares.values())


def _design_share(face: Face, language: str) -> float:
    style, script = design_of(face)
    if script == NASTALIQ:
        return NASTALIQ_SHARES.get(language.split("-")[0], 1e-6)
    return STYLE_SHARES[style]


def _weight_share(face: Face) -> float:
    weight = face.axes["wght"][1] if "wght" in face.axes else face.weight
    return 0.04 if weight < 300 else 0.25 if weight < 400 else 0.6 if weight < 600 else 1


@cache
def _designs() -> dict[str, Design]:
    rows = (row for table in ("collection.tsv", "SOURCES.tsv") for row in read_table(bundled("fonts") / table))
    return {row["family"]: Design(row["style"], row["scripts"].split()[0]) for row in rows}
