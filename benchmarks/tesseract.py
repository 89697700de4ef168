"""Have Tesseract read clean crops, and picture those that it reads worst.

python benchmarks/tesseract.py languages   each language that has a pack installed
python benchmarks/tesseract.py fonts       each bundled font
"""

import argparse
import os
import subprocess
import tempfile
import unicodedata
from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import fmean

from babel.core import get_global
from PIL import Image

import synthtext_ml as st
from synthtext_ml.core.paths import bundled
from synthtext_ml.text.corpus.bundle import catalog
from synthtext_ml.text.corpus.tags import script_of_tag
from synthtext_ml.text.fonts.index import index_fonts
from synthtext_ml.text.fonts.shares import NASTALIQ, SPECIAL_STYLES, design_of
from synthtext_ml.visualize.captions import Captions
from synthtext_ml.visualize.sheet import contact_sheet, save_sheet

IRREGULAR_PACKS = {"chi_sim": "zh", "chi_tra": "zh-Hant", "srp_latn": "sr-Latn"}
USUAL_LANGUAGES = {"Latn": "en", "Arab": "ar", NASTALIQ: "ur", "Beng": "bn", "Deva": "hi"}
CHILLUS = str.maketrans(dict(zip("ൺൻർൽൾൿ", (f"{letter}\u0d4d" for letter in "ണനരലളക"), strict=True)))
"""Tesseract writes these Malayalam letters in their older encoding, as a consonant, a virama and a joiner."""
CROPS = {"languages": 40, "fonts": 20}
POOR = {"languages": 0.7, "fonts": 0.5}


def installed_packs() -> dict[str, str]:
    """Tesseract's pack for each bundled language that has one."""
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    tag_of = get_global("language_aliases") | IRREGULAR_PACKS
    packs = {tag_of.get(pack, pack): pack for pack in listed.splitlines()[1:]}
    return {tag: pack for tag, pack in sorted(packs.items()) if tag in catalog()}


def letters(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text.casefold()).translate(CHILLUS)
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LM")


def read(crops: list[st.Sample], pack: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        first, *rest = (Image.fromarray(crop.image) for crop in crops)
        first.save(f"{folder}/pages.tif", save_all=True, append_images=rest)
        command = ["tesseract", f"{folder}/pages.tif", "-", "-l", pack, "--psm", "7"]
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        return subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout.split("\f")


def misread(tag: str, pack: str, count: int, font: Path | None = None) -> list[tuple[st.Sample, str]]:
    """The crops of a language's words that Tesseract gets wrong, and what it read."""
    text = {"patterns": 0, "mixed": 0, "length": (2, 12)}
    words = {"height": 64, "margin": 0.3}
    recipe = st.Recipe(preset="clean", fonts=[font] if font else [], languages=[tag], text=text, words=words)
    crops = list(islice((crop for crop in st.Words(recipe) if letters(crop.text)), count))
    readings = zip(crops, read(crops, pack), strict=True)
    return [(crop, got.strip()) for crop, got in readings if letters(got) != letters(crop.text)]


def font_trials(packs: dict[str, str]) -> dict[str, tuple[str, Path | None]]:
    language_of = {script_of_tag(tag): tag for tag in packs} | USUAL_LANGUAGES
    faces = index_fonts([bundled("fonts")]).faces.items()
    faces = [(face, path) for face, path in faces if design_of(face).style not in SPECIAL_STYLES]
    trials = {face.name: (language_of.get(design_of(face).script, ""), path) for face, path in faces}
    return {name: trial for name, trial in trials.items() if trial[0] in packs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("each", choices=CROPS)
    parser.add_argument("--only", nargs="+", metavar="TAG", help="Only these languages.")
    parser.add_argument("--pack", help="Read with this pack, to tell a weak pack from poor crops.")
    parser.add_argument("--sheets", type=Path, help="A folder for the misread crops of those that score poorly.")
    options = parser.parse_args()
    packs = {tag: pack for tag, pack in installed_packs().items() if tag in (options.only or [tag])}
    trials = font_trials(packs) if options.each == "fonts" else {tag: (tag, None) for tag in packs}
    count, scores = CROPS[options.each], defaultdict(list)
    for name, (tag, font) in trials.items():
        wrong = misread(tag, options.pack or packs[tag], count, font)
        scores[script_of_tag(tag)].append(score := 1 - len(wrong) / count)
        print(f"{score:4.0%} {name}", flush=True)
        if score < POOR[options.each]:
            for crop, got in wrong:
                print(f"     {crop.text}\t{got}\t{crop.words[0].font}")
            if options.sheets:
                options.sheets.mkdir(parents=True, exist_ok=True)
                sheet = contact_sheet([crop for crop, _ in wrong], "words", Captions())
                save_sheet(sheet, options.sheets / f"{name}.png")
    for script, shares in sorted(scores.items()):
        print(f"{script}: {fmean(shares):.0%} of words in {len(shares)} {options.each}")


if __name__ == "__main__":
    main()
