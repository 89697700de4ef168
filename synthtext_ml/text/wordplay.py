"""How the text of signs differs from a word list's: it is shorter, and not always a word."""

import unicodedata

import regex

from synthtext_ml.core.dice import Dice

LITTLE_WORDS, LITTLE_WORD_RIVALS = 0.12, 9
"""Words such as "of" are far commoner on signs than in a flattened word list."""
LONG_WORD = 7
LEAST_TO_SHUFFLE = 6
"""Fewer letters too often spell another word, which may be one that the corpus was rid of."""

# A length mark, a small kana or a dead consonant means nothing, or looks like another letter, without the one before.
_FREE_LETTER = regex.compile(r"(?=\p{L})(?![\p{Lm}\p{lb=CJ}\p{InSC=Consonant_Dead}])\X(?<!\p{InSC=Virama}|\p{DI})")


def rival_count(text: str, dice: Dice) -> int:
    """How many other texts to draw, so that the shortest may stand in for this one."""
    if dice.chance(LITTLE_WORDS):
        return LITTLE_WORD_RIVALS
    if " " in text:
        return 2
    return int(len(text) >= LONG_WORD and dice.chance(0.5))


def scrambled(text: str, dice: Dice) -> str:
    """A long word's letters in another order, or one letter of a short word. Letters keep their marks."""
    letters = sorted(_FREE_LETTER.findall(text), key=lambda _: dice.random())
    if " " in text or not letters:
        return text
    return unicodedata.normalize("NFC", "".join(letters if len(letters) >= LEAST_TO_SHUFFLE else letters[:1]))
