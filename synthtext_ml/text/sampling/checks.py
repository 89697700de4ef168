"""Checking, before any sample is made, that a recipe's text can be drawn."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import scan_files
from synthtext_ml.core.recipe import BaseRecipe
from synthtext_ml.core.rng import Rng
from synthtext_ml.text.corpus.files import is_corpus_file
from synthtext_ml.text.corpus.languages import Language
from synthtext_ml.text.corpus.tags import script_of_tag
from synthtext_ml.text.fonts.collection import families_for, read_collection
from synthtext_ml.text.fonts.font_set import NO_FONT
from synthtext_ml.text.fonts.index import TRUST_HINT, FontIndex
from synthtext_ml.text.fonts.install import installed_fonts_folder, is_installed
from synthtext_ml.text.fonts.shares import EUROPEAN
from synthtext_ml.text.sampling.sampler import TextSampler
from synthtext_ml.text.unicode.scripts import HAN, describe, is_invisible

TRIAL_DRAWS = 5000
MIN_SHARE_UNASKED = 0.2
"""A bundled language that was not asked for by name is left out if less of it than this can be used."""
SHOWN = 5
FEW_FAMILIES = 12


def usable_samplers(indexes: dict[TextSampler, FontIndex], recipe: BaseRecipe, as_words: bool) -> list[TextSampler]:
    """Return the samplers to use. Raises InputError if text that was asked for, or all text, cannot be drawn.

    Args:
        indexes: The recipe's samplers and their fonts.
        recipe: The recipe.
        as_words: Whether each word of a line is a label, as in scenes.
    """
    _check_alphabet(recipe.text.alphabet or "", [sampler.language for sampler in indexes])
    # The bundled fonts cover the bundled text, so with nothing to narrow them a trial would only delay the start.
    text = recipe.text
    is_narrowed = recipe.fonts or recipe.font_families or text.alphabet or text.length or text.pattern_kinds
    doubtful = [sampler for sampler in indexes if is_narrowed or not sampler.language.is_bundled]
    optional = [sampler for sampler in doubtful if sampler.language.is_bundled and not recipe.languages]
    kept = [sampler for sampler in indexes if sampler not in optional or _suits(sampler, as_words)]
    if all(sampler.is_exact for sampler in kept):
        # An alphabet of digits, say, suits no corpus, yet patterns can fill it.
        kept = [sampler for sampler in optional if sampler.language.tag == "en"] + kept
    for sampler in filter(doubtful.__contains__, kept):
        _check(sampler, indexes[sampler], as_words)
    return kept


def uncovered_characters(sampler: TextSampler) -> list[str]:
    """Return the characters of a sampler's corpora that no font draws, the commonest first.

    Args:
        sampler: The sampler.
    """
    characters = (character for character, _ in sampler.language.characters.most_common())
    return [
        character for character in characters if not is_invisible(character) and not sampler.fonts.drawing(character)
    ]


def corpus_notes(languages: list[Language], recipe: BaseRecipe) -> Iterator[str]:
    """Say what was left out of the user's text, and what was inferred about it.

    Args:
        languages: The languages in use.
        recipe: The recipe.
    """
    for folder in filter(Path.is_dir, recipe.corpus):
        if skipped := [path.name for path in scan_files(folder, [""])[0] if not is_corpus_file(path)]:
            names = ", ".join(skipped[:SHOWN]) + (f" and {len(skipped) - SHOWN:,} more" if skipped[SHOWN:] else "")
            yield f"Skipped {names} in {folder}: a license, a readme, or not a kind of file that holds a corpus."
    for language in languages:
        if language.is_bundled or not language.corpora[0].path:
            continue
        yield from (f"{corpus.name} {note}." for corpus in language.corpora for note in corpus.notes)
        name, is_asked = language.corpora[0].name, recipe.languages or language.folder
        if is_asked and not language.suits_its_tag:
            yield f"{name} is labeled '{language.tag}' as asked, though its script is {language.script}."
        elif language.is_known and not is_asked:
            yield f"{name} is labeled '{language.tag}', going by its name. `languages` (--languages) sets another."


def few_fonts_notes(indexes: dict[TextSampler, FontIndex], recipe: BaseRecipe) -> Iterator[str]:
    """Say which command adds fonts for the languages that were asked for and have few, until it has been run.

    Args:
        indexes: The samplers in use and their fonts.
        recipe: The recipe.
    """
    few = {}
    for sampler, index in indexes.items():
        language = sampler.language
        is_asked = not index.weights and (recipe.languages or not language.is_bundled)
        if index.is_default and is_asked and (letter := language.commonest_letter):
            families = {face.family for face in sampler.fonts.members(sampler.fonts.drawing(letter))}
            if len(families) < FEW_FAMILIES and (more := _installable(language)):
                few[_install_name(language)] = f"{_install_name(language)} has {len(families)} and can get {more} more"
    if few:
        yield (
            f"Few font families: {'; '.join(few.values())}. A model learns more from many. "
            f"Run `synthtext-ml fonts install --language {','.join(few)}`."
        )


def _install_name(language: Language) -> str:
    script = _font_script(language)
    return language.tag if language.is_known and script_of_tag(language.tag) == script else script


def _font_script(language: Language) -> str:
    return language.han_forms[0] if language.script == HAN and language.han_forms else language.script


def _installable(language: Language) -> int:
    """How many families `fonts install` has for a language, or 0 if it has been run."""
    families = families_for(language.tag, _font_script(language), read_collection())
    # A family of many scripts may have been installed for another.
    own = [family for family in families if set(family.scripts) - {*EUROPEAN, HAN} <= set(family.scripts[:1])]
    return 0 if any(is_installed(family, installed_fonts_folder()) for family in own or families) else len(families)


def _check_alphabet(alphabet: str, languages: list[Language]) -> None:
    """Labels are in NFC, so an alphabet that spells a letter of the text in another way could never hold it."""
    respelled = sorted(set(unicodedata.normalize("NFC", alphabet)) - set(alphabet))
    if missing := [c for c in respelled if any(c in language.characters for language in languages)]:
        raise InputError(
            f"text.alphabet lacks {', '.join(map(describe, missing[:20]))}. Labels are in Unicode's normal form NFC, "
            "which spells some of the alphabet's letters with these. Add them to it."
        )


def _faults_until_usable(sampler: TextSampler, draw: Callable[[TextSampler, Rng], str], as_words: bool) -> Counter[str]:
    """The faults of drawn texts, up to the first usable one, which counts as the empty fault."""
    rng = Rng(0)
    faults: Counter[str] = Counter()
    while faults.total() < TRIAL_DRAWS and not faults[""]:
        faults[sampler.fault(draw(sampler, rng), as_words)] += 1
    return faults


def _plain_text(sampler: TextSampler, rng: Rng) -> str:
    return sampler.pick_case(rng)(sampler.corpus_text(rng))


def _any_text(sampler: TextSampler, rng: Rng) -> str:
    return sampler.candidate(rng, sampler.pick_case(rng))


def _suits(sampler: TextSampler, as_words: bool) -> bool:
    rng = Rng(0)
    texts = [_plain_text(sampler, rng) for _ in range(50)]
    allowed = [text for text in texts if not sampler.alphabet or sampler.alphabet.issuperset(text)]
    drawable = sum(map(sampler.fonts.can_draw, allowed))
    is_covered = drawable >= max(1, MIN_SHARE_UNASKED * len(allowed))
    return is_covered and "" in _faults_until_usable(sampler, _plain_text, as_words)


def _check(sampler: TextSampler, index: FontIndex, as_words: bool) -> None:
    faults = _faults_until_usable(sampler, _plain_text, as_words)
    # Patterns may stand in for text that the settings rule out, but must not hide fonts that lack the language.
    if not faults[""] and (sampler.pattern_share == 1 or NO_FONT not in faults):
        faults = _faults_until_usable(sampler, _any_text, as_words)
    if faults[""]:
        return
    language = sampler.language
    name = f"'{language.tag}'" if language.is_bundled else language.corpora[0].name
    fault = faults.most_common(1)[0][0]
    if fault != NO_FONT:
        texts = (text for text in language.corpora[0] if sampler.fault(text, as_words) == fault)
        example = next((f", as in {text[:40]!r}" for text in texts), "")
        raise InputError(f"No text of {name} can be used: {fault}{example}. Correct the text or the settings.")
    uncovered = uncovered_characters(sampler)
    if language.han_forms and any(map(sampler.fonts.covering, uncovered[:3])):
        raise InputError(
            f"No font can draw the text of {name}: it needs the {' or '.join(language.han_forms)} forms of Han, and "
            "the fonts have another region's. Set `fonts` (--fonts) to others, or run "
            f"`synthtext-ml fonts install --language {language.han_forms[0]}`."
        )
    missing = ", ".join(map(describe, uncovered[:3])) or "all the letters of any one word"
    if index.weights:
        raise InputError(
            f"No font can draw the text of {name}: none of those that font_families names has {missing}. "
            "Name more families, or a style such as sans."
        )
    reasons = chain(
        (f"{path.name} {reason}" for path, reason in index.rejected.items()),
        (f"{face.name} {fault}" for face in index.faces for fault in face.faults),
    )
    details = "".join(f"\n  {reason}" for reason in list(reasons)[:8]) if len(index.faces) < 20 else ""
    details += f"\n{TRUST_HINT}." * any(face.faults for face in index.faces)
    install = f", or run `synthtext-ml fonts install --language {_install_name(language)}`"
    raise InputError(
        f"No font can draw the text of {name}: none has {missing}. Set `fonts` (--fonts) to fonts that cover it"
        f"{install if index.is_default and _installable(language) else ''}.{details}"
    )
