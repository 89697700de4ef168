"""Cutting a font down to what the bundle needs."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont, newTable, woff2
from fontTools.ttLib.scaleUpem import scale_upem
from fontTools.varLib import instancer

from synthtext_ml.text.fonts.subsets import cut_down, joined, opened, saved, set_names
from tools.repertoires import repertoire
from tools.segments import REDRAWN, redraw, widen_cells

CONTAINERS = {
    # Undoing the glyf transform takes seconds in Python, which would slow every first use.
    "plain woff2": ("woff2", "stored as WOFF2 without the glyf transform"),
    "woff2": ("woff2", "stored as WOFF2"),
    "ttf": ("ttf", "stored as TTF"),
    "otf": ("otf", "outlines converted to CFF"),
}
_BROKEN_LANGUAGE_SYSTEMS = ("Baloo Chettan 2",)
"""Families that form their conjuncts only when no language is given."""
_CODE_PAGE_BITS = {"Jpan": 17, "Hans": 18, "Kore": 19, "Hant": 20}


@dataclass(frozen=True)
class Cut:
    """Some files of one package, and what is kept of them. No repertoires in `keep` means the whole font.

    `original` is the name of a family that had to be renamed, since its license reserves the name for the whole font.
    `scripts` are those that the family is meant for, and `style` is one of `STYLE_SHARES`.
    `unmap` lists characters whose glyphs are blank or show another character. `weight` corrects the weight class of a
    heavy face that calls itself regular. `axes` pins or narrows a variable font, as in "wght=300:900 opsz=drop".
    `em` is the number of units in an em: coarser coordinates compress better.
    """

    folder: str
    family: str
    original: str
    scripts: str
    style: str
    package: str
    files: str
    keep: str
    unmap: str
    weight: str
    axes: str
    em: str
    container: str

    @property
    def changes(self) -> str:
        changes = [
            self.original and f"renamed from {self.original}",
            f"cut to {self.keep}; hinting dropped" if self.keep else "font data unchanged",
            self.unmap and f"blank or misleading glyphs removed ({self.unmap})",
            self.family in REDRAWN and f"redrawn from the segments of 8 ({''.join(REDRAWN[self.family])})",
            self.style == "segment" and "cells, space and point widened",
            self.weight and f"weight class set to {self.weight}",
            self.family in _BROKEN_LANGUAGE_SYSTEMS and "faulty language systems removed",
            self.axes and f"axes limited to {self.axes}",
            self.em and f"rounded to {self.em} units an em",
            self.scripts in _CODE_PAGE_BITS and f"code page bits and meta table set to {self.scripts}",
            CONTAINERS[self.container][1],
        ]
        return "; ".join(change for change in changes if change)


def encode(parts: Sequence[bytes], cut: Cut) -> bytes:
    """Return a font as it is bundled.

    Args:
        parts: One font file, or the subsets into which Fontsource splits one.
        cut: What to keep.
    """
    content = saved(_edited(parts, cut)) if cut.keep else parts[0]
    if "woff2" not in cut.container:
        return content
    transforms: set[str] | None = set() if cut.container == "plain woff2" else None
    woff2.compress(io.BytesIO(content), stream := io.BytesIO(), transform_tables=transforms)
    return stream.getvalue()


def _edited(parts: Sequence[bytes], cut: Cut) -> TTFont:
    characters = set().union(*map(repertoire, cut.keep.split(", "))) - set(cut.unmap)
    font = cut_down(joined(parts, characters) if len(parts) > 1 else parts[0], characters)
    if cut.axes:
        limits = instancer.parseLimits(cut.axes.split())
        font = cut_down(saved(instancer.instantiateVariableFont(opened(saved(font)), limits)), characters)
    if cut.em:
        font = opened(saved(font))
        scale_upem(font, int(cut.em))
    if cut.family in REDRAWN:
        redraw(font, REDRAWN[cut.family])
    if cut.style == "segment":
        widen_cells(font)
    if cut.family in _BROKEN_LANGUAGE_SYSTEMS:
        for record in font["GSUB"].table.ScriptList.ScriptRecord:
            record.Script.LangSysRecord = []
    if cut.scripts in _CODE_PAGE_BITS:
        _declare_region(font, cut.scripts)
    if font["name"].getBestFamilyName() != cut.family or (cut.axes and "fvar" not in font):
        set_names(font, cut.family)
    if cut.weight:
        font["OS/2"].usWeightClass = int(cut.weight)
    if cut.container == "otf":
        _convert_to_cff(font)
    return font


def _declare_region(font: TTFont, script: str) -> None:
    """Noto's Chinese and Japanese faces each claim both code pages, which hides whose forms they draw."""
    font["OS/2"].setCodePageRanges({0, _CODE_PAGE_BITS[script]})
    font["meta"] = newTable("meta")
    font["meta"].data = {"dlng": script, "slng": f"{script}, Latn"}


def _convert_to_cff(font: TTFont) -> None:
    glyphs = font.getGlyphSet()
    outlines = {}
    for name in font.getGlyphOrder():
        pen = T2CharStringPen(glyphs[name].width, glyphs)
        glyphs[name].draw(pen)
        outlines[name] = pen.getCharString()
    del font["glyf"], font["loca"]
    builder = FontBuilder(font=font)
    builder.setupCFF(font["name"].getDebugName(6), {}, outlines, {})
    builder.setupMaxp()
