"""Rare-character balancing: a share of the samples goes round the alphabet, one character at a time."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.text.breaks import words_of
from synthtext_ml.text.corpus_cache import SHORT_LINE
from synthtext_ml.text.scripts import is_invisible, label_script
from synthtext_ml.text.writer import Writer

NO_WORD = "no usable word holds a balanced character"
TRIES = 8


class Balance:
    def __init__(self, writers: Sequence[Writer], share: float) -> None:
        self._share = share
        self._characters = {writer: _drawable(writer) for writer in writers}
        owners: dict[str, Writer] = {}
        for writer, characters in self._characters.items():
            for character in characters:
                if character not in owners or _claim(writer, character) > _claim(owners[character], character):
                    owners[character] = writer
        # Shuffled, so that any stretch of a data set has a fair mix of scripts.
        dice = Dice(0)
        self._round = sorted(sorted(owners.items()), key=lambda _: dice.random())

    def __len__(self) -> int:
        return len(self._round)

    def least_uses(self, count: int) -> int:
        """How many of the first `count` crops hold each character, at the least."""
        return int(count * self._share) // len(self)

    def turn(self, index: int) -> tuple[str, Writer] | None:
        """The character that a crop must hold, if the crop is one of the balanced share."""
        turn = int(index * self._share)
        return self._round[turn % len(self)] if int((index + 1) * self._share) > turn else None

    def any_character(self, writer: Writer, dice: Dice) -> str:
        return dice.pick(self._characters[writer])


def text_holding(character: str, writer: Writer, dice: Dice, rejections: Counter[str], as_words: bool = False) -> str:
    """A word of the corpus with the character, or failing that the character itself."""
    corpora = [corpus for corpus in writer.language.corpora if character in corpus.characters]
    for _ in range(TRIES if corpora else 0):
        text = dice.pick(corpora).line_with(character, dice)
        if len(text) > SHORT_LINE or writer.fault(text, as_words):
            text = next(word for word in words_of(text) if character in word).strip()
        if not (fault := writer.fault(text, as_words)):
            return text
        rejections[fault] += 1
    alone = writer.language.commonest_letter + character if unicodedata.category(character)[0] == "M" else character
    alone *= -(-writer.shortest // len(alone))
    if writer.fault(alone) or not unicodedata.is_normalized("NFC", alone):
        raise Rejected(NO_WORD)
    return alone


def _drawable(writer: Writer) -> list[str]:
    characters = writer.alphabet or writer.language.characters
    return sorted(c for c in characters if not is_invisible(c) and writer.fonts.drawing(c))


def _claim(writer: Writer, character: str) -> tuple[bool, int]:
    language = writer.language
    return label_script(character, language.script) == language.script, language.characters[character]
