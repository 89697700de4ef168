"""Rebuild fonts/ and tests/fonts/ from the tables beside this file: python -m tools.build_fonts [FOLDER...]"""

import io
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path, PurePosixPath

from fontTools.ttLib import TTFont

from synthtext_ml.text.fonts.collection import read_table
from synthtext_ml.text.fonts.install import LICENSE_NAME
from tools.font_cuts import CONTAINERS, Cut, encode
from tools.packages import ROOT, TOOLS, package_file, package_files, pinned, source_of, write_table

_OFL_START = re.compile(r"(?i)This Font Software is licensed")
_OFL_TITLE = "SIL OPEN FONT LICENSE Version 1.1"
_LICENSES = {
    "OPEN FONT LICENSE": "OFL-1.1",
    "APACHE LICENSE": "Apache-2.0",
    "UBUNTU FONT LICENCE": "Ubuntu-font-1.0",
    "LICENSE: MIT": "MIT",
    "YOU MAY FREELY USE, MODIFY AND/OR DISTRIBUTE": "permissive",
    "PUBLIC DOMAIN": "public domain",
}
_JOINED = " + "
"""Separates the patterns of the files that are merged into one."""


def license_text(package: str, font: TTFont) -> str:
    if pinned(package).client != "apt":
        for content in package_files(package, pinned(package).license_pattern).values():
            return content.decode().replace("\r\n", "\n")
    # Debian's fonts and old Expo releases' carry the notice and name the OFL. For any other, Debian states the terms.
    if not re.search("OFL|Open Font Licen", " ".join(font["name"].getDebugName(n) or "" for n in (0, 13, 14))):
        return package_file(package, pinned(package).license_pattern).decode()
    notice, terms = (_OFL_START.split(font["name"].getDebugName(n) or "")[0].strip() for n in (0, 13))
    is_in_terms = "Reserved Font Name" in terms or ("Copyright" in terms and notice.startswith("Created by"))
    return f"{terms if is_in_terms else notice}\n\n{ofl_terms()}".replace("\r\n", "\n")


def ofl_terms() -> str:
    model = package_file("fontpkg-oswald", pinned("fontpkg-oswald").license_pattern).decode().replace("\r\n", "\n")
    return model[model.index("This Font Software is licensed") :]


def notices(license: str, font: TTFont) -> str:
    """The copyright notices of a license file and of the font itself, which do not always agree."""
    stated = _OFL_START.split(license.partition(_OFL_TITLE)[0])[0] if license_id(license) == "OFL-1.1" else ""
    # Fontsource repeats the notice for each file of the family.
    each = [*re.split(r"\s\S+\.ttf: ", stated), font["name"].getDebugName(0) or ""]
    return "\n".join(dict.fromkeys(filter(None, (" ".join(notice.split()) for notice in each))))


def reserves_own_name(family: str, notice: str) -> bool:
    reserved = re.findall(r"(?is)reserved\s+font\s+name(?=((?:(?!copyright).){0,60}))", notice)
    return any(family.split()[0].lower() in names.lower() for names in reserved)


def sources(cut: Cut) -> dict[str, list[bytes]]:
    """The name of each file to write, and the files that it is made of."""
    first, *others = (package_files(cut.package, pattern) for pattern in cut.files.split(_JOINED))
    if not first:
        raise ValueError(f"{cut.package} has no file {cut.files}")
    rest = [content for files in others for content in files.values()]
    return {file_name(source, cut): [content, *rest] for source, content in first.items()}


def file_name(source: str, cut: Cut) -> str:
    stem = re.sub(r"\[.*\]", "-Variable", PurePosixPath(source).stem)
    is_pinned = cut.axes and ":" not in cut.axes and "wght" in cut.axes
    if cut.original or is_pinned or _JOINED in cut.files:
        weight = re.search(r"wght=(\d+)|(\d00)", f"{cut.axes} {stem}")
        variant = [
            weight[1] or weight[2] if weight else "Bold" * ("Bold" in stem) or "Light" * ("Light" in stem),
            "Italic" * ("italic" in stem.lower()),
        ]
        stem = "-".join([cut.family.replace(" ", ""), *filter(None, variant)])
    return f"{stem}.{CONTAINERS[cut.container][0]}"


def build_folder(folder: Path, cuts: list[Cut]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    licenses, credits = {}, {}
    for cut in cuts:
        for name, parts in sources(cut).items():
            font = TTFont(io.BytesIO(parts[0]))
            license = licenses[cut.family] = license_text(cut.package, font)
            notice = notices(license, font)
            if cut.keep and reserves_own_name(cut.family, notice):
                raise ValueError(f"{cut.family} is a Reserved Font Name, so it must be kept whole or renamed")
            credits[cut.family] = cut.family + f", made from {cut.original}" * bool(cut.original) + f":\n{notice}\n\n"
            (folder / name).write_bytes(encode(parts, cut))
    if len(licenses) > 1 and {(license_id(text), text) for text in licenses.values()} != {("MIT", license)}:
        if set(map(license_id, licenses.values())) != {"OFL-1.1"}:
            raise ValueError(
                f"Only families under the OFL, or under one MIT license, can share the folder {folder.name}"
            )
        license = "".join(credits.values()) + ofl_terms()
    (folder / LICENSE_NAME).write_text(license, encoding="utf-8", newline="\n")


def source_row(root: Path, cut: Cut) -> list[str]:
    files = " ".join(sorted(f"{cut.folder}/{name}" for name in sources(cut)))
    license = license_id((root / cut.folder / LICENSE_NAME).read_text(encoding="utf-8"))
    return [cut.family, files, cut.scripts, cut.style, source_of(cut.package), license, cut.changes]


def license_id(text: str) -> str:
    return next(identifier for title, identifier in _LICENSES.items() if title in text.upper())


def build(table: Path, root: Path, only: list[str]) -> None:
    cuts = [Cut(**row) for row in read_table(table)]
    by_folder = defaultdict(list)
    for cut in cuts:
        by_folder[cut.folder].append(cut)
    for folder, its_cuts in by_folder.items():
        if not only or folder in only:
            print(folder, file=sys.stderr)
            build_folder(root / folder, its_cuts)
    header = ["family", "files", "scripts", "style", "source", "license", "changes"]
    write_table(root / "SOURCES.tsv", header, (source_row(root, cut) for cut in cuts))


if __name__ == "__main__":
    build(TOOLS / "bundled_fonts.tsv", ROOT / "fonts", sys.argv[1:])
    build(TOOLS / "test_fonts.tsv", ROOT / "tests" / "fonts", sys.argv[1:])
