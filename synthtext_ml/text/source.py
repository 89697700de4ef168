"""A recipe's text: its languages, their fonts and their shares, checked before any sample is made."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, chain
from pathlib import Path

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import find_files
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.text.corpus_file import SUFFIXES as CORPUS_SUFFIXES
from synthtext_ml.text.face import Face
from synthtext_ml.text.font_index import SUFFIXES, FontIndex, default_font_folders, index_fonts
from synthtext_ml.text.fonts import NO_FONT, FontSet
from synthtext_ml.text.languages import Language, is_paperwork, load_languages
from synthtext_ml.text.scripts import describe, is_invisible
from synthtext_ml.text.writer import OUTSIDE_ALPHABET, Writer

TRIAL_DRAWS = 5000
LEAST_SHARE_UNASKED = 0.2
"""A bundled language that was not asked for by name is left out if less of it than this can be used."""


def load_writers(recipe: Recipe, workers: int | None = None, progress: Progress = silent) -> dict[Writer, FontIndex]:
    """A writer for each language, with the fonts that it was given."""
    shared: FontIndex | None = None
    writers = {}
    for language in load_languages(recipe):
        if language.folder and find_files(language.folder, SUFFIXES):
            index = index_fonts([language.folder], workers, progress)
        else:
            index = shared = shared or index_fonts(recipe.fonts or default_font_folders(), workers, progress)
        fonts = FontSet(
            list(index.faces), language.han_forms_for, "" if language.is_mixed else language.commonest_letter
        )
        writers[Writer(language, fonts, recipe.text)] = index
    return writers


class TextSource:
    """With `as_words`, the text is for scenes, where each word of a line is a label."""

    def __init__(self, recipe: Recipe, as_words: bool, workers: int | None = None, progress: Progress = silent) -> None:
        indexes = load_writers(recipe, workers, progress)
        self.writers = usable_writers(indexes, recipe, as_words)
        self._weights = list(accumulate(_weights([writer.language for writer in self.writers], recipe)))
        rejected = {path: reason for index in indexes.values() for path, reason in index.rejected.items()}
        self.notes = [f"Skipped the font {path}: it {reason}." for path, reason in rejected.items()]
        if left_out := [writer.language.tag for writer in indexes if writer not in self.writers]:
            self.notes.append(f"Left out {', '.join(left_out)}: the fonts or the text settings do not allow them.")
        self.notes += _notes_on_corpora([writer.language for writer in self.writers], recipe)

    def pick_writer(self, dice: Dice) -> Writer:
        return dice.weighted(self.writers, self._weights)

    @property
    def faces(self) -> list[Face]:
        return list(dict.fromkeys(face for writer in self.writers for face in writer.fonts.faces))

    @property
    def digests(self) -> dict[str, list[str]]:
        return {
            "fonts": sorted({face.digest for face in self.faces}),
            "corpora": [corpus.digest for writer in self.writers for corpus in writer.language.corpora],
        }


def usable_writers(indexes: dict[Writer, FontIndex], recipe: Recipe, as_words: bool) -> list[Writer]:
    """Raises InputError if a language that was asked for, or every language, has no text that can be drawn."""
    optional = [writer for writer in indexes if writer.language.is_bundled and not recipe.languages]
    kept = [writer for writer in indexes if writer not in optional or _suits(writer, as_words)]
    # An alphabet of digits, say, suits no corpus, yet patterns can fill it.
    kept = kept or [writer for writer in optional if writer.language.tag == "en"]
    for writer in kept:
        _check(writer, indexes[writer], as_words)
    return kept


def uncovered_characters(writer: Writer) -> list[str]:
    """Those of the corpus that no font draws, the commonest first."""
    characters = (character for character, _ in writer.language.characters.most_common())
    return [
        character for character in characters if not is_invisible(character) and not writer.fonts.drawing(character)
    ]


def _faults_until_usable(writer: Writer, draw: Callable[[Writer, Dice], str], as_words: bool) -> Counter[str]:
    """The faults of drawn texts, up to the first usable one, which counts as the empty fault."""
    dice = Dice(0)
    faults: Counter[str] = Counter()
    while faults.total() < TRIAL_DRAWS and not faults[""]:
        faults[writer.fault(draw(writer, dice), as_words)] += 1
    return faults


def _plain_text(writer: Writer, dice: Dice) -> str:
    return writer.pick_case(dice)(writer.corpus_text(dice))


def _any_text(writer: Writer, dice: Dice) -> str:
    return writer.candidate(dice, writer.pick_case(dice))


def _suits(writer: Writer, as_words: bool) -> bool:
    dice = Dice(0)
    texts = [_plain_text(writer, dice) for _ in range(50)]
    allowed = [text for text in texts if not writer.alphabet or writer.alphabet.issuperset(text)]
    drawable = sum(map(writer.fonts.can_draw, allowed))
    is_covered = drawable >= max(1, LEAST_SHARE_UNASKED * len(allowed))
    return is_covered and "" in _faults_until_usable(writer, _plain_text, as_words)


def _check(writer: Writer, index: FontIndex, as_words: bool) -> None:
    faults = _faults_until_usable(writer, _plain_text, as_words)
    # Patterns may stand in for text that the settings rule out, but must not hide fonts that lack the language.
    if not faults[""] and (writer.pattern_share == 1 or NO_FONT not in faults):
        faults = _faults_until_usable(writer, _any_text, as_words)
    if faults[""]:
        return
    language = writer.language
    name = f"'{language.tag}'" if language.is_bundled else str(language.corpora[0].path)
    fault = faults.most_common(1)[0][0]
    if fault != NO_FONT:
        setting = "text.alphabet" if fault == OUTSIDE_ALPHABET else "text.length"
        raise InputError(f"No text of {name} can be used: {fault}. Check the corpus and {setting}.")
    uncovered = uncovered_characters(writer)
    if language.han_forms and any(map(writer.fonts.covering, uncovered[:3])):
        raise InputError(
            f"No font can draw the text of {name}: it needs the {' or '.join(language.han_forms)} forms of Han, and "
            "the fonts have another region's. Give others with --fonts, or run "
            f"`synthtext-ml fonts install --script {language.han_forms[0]}`."
        )
    missing = ", ".join(map(describe, uncovered[:3])) or "all the letters of any one word"
    reasons = chain(
        (f"{path.name} {reason}" for path, reason in index.rejected.items()),
        (f"{face.name} {fault}" for face in index.faces for fault in face.faults),
    )
    details = "".join(f"\n  {reason}" for reason in list(reasons)[:8]) if len(index.faces) < 20 else ""
    raise InputError(
        f"No font can draw the text of {name}: none has {missing}. Give fonts that cover it with --fonts.{details}"
    )


def _notes_on_corpora(languages: list[Language], recipe: Recipe) -> Iterator[str]:
    """What was inferred about the user's text."""
    for folder in filter(Path.is_dir, recipe.corpus):
        for path in filter(is_paperwork, find_files(folder, CORPUS_SUFFIXES)):
            yield f"Skipped {path}: its name is that of a licence or readme."
    for language in languages:
        if language.is_bundled:
            continue
        name = language.corpora[0].path
        if not language.suits_its_tag:
            yield f"{name} is labelled '{language.tag}' as asked, though its script is {language.script}."
        elif language.is_known and not (recipe.languages or language.folder):
            yield f"{name} is labelled '{language.tag}', going by its name. --languages sets another."


def _weights(languages: list[Language], recipe: Recipe) -> list[float]:
    """With no weights given, scripts get equal shares. Otherwise a language without one weighs 1."""
    if any(recipe.languages.values()):
        return [recipe.languages.get(language.tag) or 1 for language in languages]
    sharing = Counter(language.script for language in languages)
    return [1 / sharing[language.script] for language in languages]
