"""Fonts for a page, so that its labels show on a machine that lacks their scripts."""

from collections import defaultdict
from os import fspath

import uharfbuzz as hb

from synthtext_ml.core.paths import bundled
from synthtext_ml.text.fonts.face import Face
from synthtext_ml.text.fonts.font_set import FontSet
from synthtext_ml.text.fonts.index import index_fonts
from synthtext_ml.text.fonts.shares import design_of
from synthtext_ml.text.unicode.scripts import COMMON, script_of
from synthtext_ml.visualize.captions import PLAIN_FAMILIES

ON_EVERY_MACHINE = {COMMON, "Latn", "Cyrl", "Grek"}


def fonts_for(text: str) -> list[bytes]:
    """Return plain bundled fonts for the scripts of a `text`, cut down to its characters."""
    characters = set(text)
    by_script = defaultdict(set)
    for character in characters:
        by_script[script_of(character)].add(character)
    if not (scripts := sorted(set(by_script) - ON_EVERY_MACHINE)):
        return []
    fonts = FontSet(sorted(index_fonts([bundled("fonts")]).faces, key=_plainness))
    wanted: dict[Face, set[str]] = {}
    for script in scripts:
        covered = defaultdict(set)
        for character in by_script[script]:
            for face in fonts.members(fonts.covering(character)):
                covered[face].add(character)
        # A cluster is shaped in one font, so each script gets as few as can be.
        lacking = set().union(*covered.values())
        while lacking:
            face = max(fonts.faces, key=lambda face: len(covered[face] & lacking))
            wanted.setdefault(face, set(by_script[COMMON])).update(covered[face])
            lacking -= covered[face]
    return [_subset(face, own) for face, own in wanted.items()]


def _plainness(face: Face) -> tuple[bool, bool, bool, int]:
    is_plain = face.family.startswith(PLAIN_FAMILIES)
    return not is_plain, design_of(face).style != "sans", face.italic, abs(face.weight - 400)


def _subset(face: Face, characters: set[str]) -> bytes:
    request = hb.SubsetInput()
    request.unicode_set.update(set(map(ord, characters)))
    return bytes(hb.subset(hb.Face(hb.Blob.from_file_path(fspath(face.file)), face.index), request).blob.data)
