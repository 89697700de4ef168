"""Labels from formats that hold only text and a place."""

import unicodedata

import numpy as np

from synthtext_ml.core.sample import Word
from synthtext_ml.text.scripts import label_script

UNKNOWN_LANGUAGE = "und"


def foreign_word(text: str, quad: np.ndarray, line: int = 0) -> Word:
    """Don't-care if there is no text."""
    text = unicodedata.normalize("NFC", text.strip())
    return Word(text, quad, label_script(text), UNKNOWN_LANGUAGE, "", ignore=not text, line=line)
