"""Building a recipe's samplers: each language or regular expression, with its fonts."""

import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import find_reachable_files
from synthtext_ml.core.recipe import BaseRecipe
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.text_settings import REGEX_SHARE_BESIDE_OWN_TEXT, TextSettings
from synthtext_ml.text.corpus.clean import clean_line
from synthtext_ml.text.corpus.custom import CustomText, GeneratedCorpus, custom_corpus
from synthtext_ml.text.corpus.languages import Language, language_among, load_languages
from synthtext_ml.text.corpus.tags import script_of_tag
from synthtext_ml.text.fonts.families import choose_families, require_families
from synthtext_ml.text.fonts.font_set import FontSet
from synthtext_ml.text.fonts.index import SUFFIXES, FontIndex, default_font_folders, index_fonts, require_matches
from synthtext_ml.text.sampling.sampler import TextSampler


def load_samplers(
    recipe: BaseRecipe, workers: int | None = None, progress: Progress = silent, custom: CustomText | None = None
) -> dict[TextSampler, FontIndex]:
    """Return a sampler for each language and each regular expression, with the fonts that it was given.

    Args:
        recipe: The recipe.
        workers: How many processes validate new fonts; None for one per core.
        progress: Is told how far that has got.
        custom: Text that replaces the recipe's corpora.
    """
    folders = [folder for folder in recipe.language_folders.values() if any(find_reachable_files(folder, SUFFIXES))]
    usual = tuple(recipe.fonts or default_font_folders())
    found: list[FontIndex] = []

    @cache
    def index_of(sources: tuple[Path, ...]) -> FontIndex:
        found.append(index_fonts(sources, workers, progress, recipe.trusted_fonts))
        return choose_families(found[-1], recipe.font_families)

    share = regex_share(recipe, custom)
    samplers = {}
    for language in load_languages(recipe, None if custom is None else custom_corpus(custom)) if share < 1 else ():
        index = index_of((language.folder,) if language.folder in folders else usual)
        samplers[TextSampler(language, font_set(language, index), recipe.text)] = index
    for expression in recipe.text.regex or () if share else ():
        index = index_of((*usual, *folders))
        samplers[_regex_sampler(expression, recipe, index)] = index
    require_matches(recipe.trusted_fonts, found)
    require_families(recipe.font_families, found)
    return samplers


def regex_share(recipe: BaseRecipe, custom: CustomText | None) -> float:
    """Return the share of the text that regular expressions make.

    Args:
        recipe: The recipe.
        custom: Text that replaces the recipe's corpora.
    """
    if not recipe.text.regex or recipe.text.regex_share is not None:
        return recipe.text.regex_share or 0
    return REGEX_SHARE_BESIDE_OWN_TEXT if recipe.corpus or recipe.language_folders or custom is not None else 1


def font_set(language: Language, index: FontIndex) -> FontSet:
    """Return the fonts of an index as a language uses them.

    Args:
        language: The language.
        index: The fonts.
    """
    native = "" if language.is_mixed else language.commonest_letter
    as_signs_of = language.tag if index.is_default else None
    return FontSet(list(index.faces), language.han_forms_for, native, as_signs_of, index.weights)


def _regex_sampler(expression: str, recipe: BaseRecipe, index: FontIndex) -> TextSampler:
    from synthtext_ml.text.sampling.regex_text import RegexText  # compiles patterns that most runs do not need

    tags, alphabet, fonts = (
        list(recipe.languages or recipe.language_folders),
        recipe.text.alphabet,
        FontSet(list(index.faces)),
    )
    allowed = frozenset(f"{alphabet} " if alphabet else "")
    scripts = set(map(script_of_tag, tags)) - {""}
    maker = RegexText(
        unicodedata.normalize("NFC", expression),
        lambda character: (not allowed or character in allowed) and fonts.covering(character),
        scripts.pop() if len(scripts) == 1 else "Latn",
    )
    corpus = GeneratedCorpus.of(f"text.regex '{expression[:80]}'", _unless(maker.draw, lambda _: False))
    if not len(corpus):
        raise InputError(f"Cannot draw {corpus.name}: its matches are blank, or have spaces doubled or at an end.")
    language = language_among(tags, corpus)
    language.characters.update(maker.characters)
    settings = TextSettings.model_construct(length=recipe.text.length, alphabet=alphabet)
    sampler = TextSampler(language, font_set(language, index), settings, is_exact=True)
    corpus.function = _unless(maker.draw, lambda text: sampler.block_list.blocks(text, maker.literals))
    return sampler


def _unless(draw: Callable[[Rng], str], is_blocked: Callable[[str], bool]) -> Callable[[Rng], str]:
    """Gives "" for a match that is blocked, or that would not be a match once it was cleaned."""
    return lambda rng: text if clean_line(text := draw(rng)) == text and not is_blocked(text) else ""
