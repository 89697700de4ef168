"""Writing ICDAR MLT ground truth."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from synthtext_ml.core.sample import EncodedSample, Kind, Word
from synthtext_ml.text.scripts import COMMON, script_of

DONT_CARE = "###"
CLASS_NAMES = {
    "Arab": "Arabic",
    "Beng": "Bangla",
    "Deva": "Hindi",
    "Hani": "Chinese",
    "Hans": "Chinese",
    "Hant": "Chinese",
    "Jpan": "Japanese",
    "Kore": "Korean",
    "Latn": "Latin",
    COMMON: "Symbols",
}


def class_name(word: Word) -> str:
    """MLT files digits under Latin, and has no name for a script outside its ten languages."""
    if word.script == COMMON and any(map(str.isdigit, word.text)):
        return "Latin"
    if word.script != "Latn" and "Latn" in map(script_of, word.text):
        return "Mixed"
    return CLASS_NAMES.get(word.script, "None")


def write_icdar_mlt(samples: Iterable[EncodedSample], kind: Kind, folder: Path) -> None:
    if kind == "scenes":
        for number, sample in enumerate(samples, 1):
            (folder / f"img_{number}.jpg").write_bytes(sample.image)
            (folder / f"gt_img_{number}.txt").write_bytes("".join(map(_scene_line, sample.words)).encode())
        return
    with (folder / "gt.txt").open("w", encoding="utf-8", newline="\n") as truth:
        for number, sample in enumerate(samples, 1):
            (folder / f"word_{number}.jpg").write_bytes(sample.image)
            truth.write(f"word_{number}.jpg,{class_name(sample.words[0])},{sample.words[0].text}\n")


def _scene_line(word: Word) -> str:
    corners = ",".join(map(str, np.rint(word.quad).astype(int).ravel().tolist()))
    return f"{corners},{class_name(word)},{DONT_CARE if word.ignore else word.text}\n"
