"""Which fonts can draw which corpus, and what is missing."""

from collections import Counter
from dataclasses import dataclass

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.recipe import BaseRecipe
from synthtext_ml.core.rng import Rng
from synthtext_ml.text.sampling.balance import Balance
from synthtext_ml.text.sampling.checks import uncovered_characters, usable_samplers
from synthtext_ml.text.sampling.each_line import EachLineOnce
from synthtext_ml.text.sampling.loading import load_samplers
from synthtext_ml.text.sampling.sampler import FRAGMENT, MALFORMED, TextSampler

TEXTS_TRIED = 500


@dataclass
class LanguageReport:
    """What was read of one language's text, and how much of it the fonts can draw."""

    language: str
    script: str
    corpora: dict[str, list[str]]
    """Each file's first lines, as they were read."""
    lines: int
    characters: int
    drawable: float
    """The share of the corpus's texts that are well formed and can be drawn, by one font or by several."""
    fonts: dict[str, float]
    """For each font that has the language's script, the share that it can draw alone."""
    uncovered: str


@dataclass
class Report:
    """What `check` found."""

    languages: list[LanguageReport]
    rejected_fonts: dict[str, str]
    font_faults: dict[str, list[str]]
    """Fonts that are used, but not for some characters that they map."""
    balanced_characters: int = 0
    error: str = ""
    """Why a run would be refused, if it would."""


def check(recipe: BaseRecipe | None = None, *, workers: int | None = None, progress: Progress = silent) -> Report:
    """Try a recipe's fonts on its text, without making any sample.

    >>> check(Recipe(languages=["hi"])).languages[0].script
    'Deva'

    Args:
        recipe: The recipe; by default the bundled fonts and text.
        workers: How many processes validate new fonts; None for one per core.
        progress: Is told how far that has got.
    """
    recipe = recipe or BaseRecipe()
    if recipe.variants:
        return _joined(
            {name: check(own, workers=workers, progress=progress) for name, own in recipe.variant_recipes().items()}
        )
    indexes = load_samplers(recipe, workers, progress, getattr(recipe, "text_source", None))
    faces = {face: path for index in indexes.values() for face, path in index.faces.items()}
    report = Report(
        [_report_on(sampler) for sampler in indexes],
        {str(path): reason for index in indexes.values() for path, reason in index.rejected.items()},
        {f"{face.name} ({path.name})": face.faults for face, path in faces.items() if face.faults},
    )
    try:
        samplers = usable_samplers(indexes, recipe, as_words=False)
        if recipe.text.each_once:
            EachLineOnce(samplers, as_words=False)
        if recipe.text.balance:
            report.balanced_characters = len(Balance(samplers, recipe.text.balance))
    except InputError as error:
        report.error = str(error)
    return report


def _joined(by_variant: dict[str, Report]) -> Report:
    joined = Report([], {}, {})
    for name, report in by_variant.items():
        joined.languages += report.languages
        joined.rejected_fonts |= report.rejected_fonts
        joined.font_faults |= report.font_faults
        joined.error = joined.error or (report.error and f"In the variant {name}: {report.error}")
    return joined


def _report_on(sampler: TextSampler) -> LanguageReport:
    language, fonts, rng = sampler.language, sampler.fonts, Rng(0)
    texts = [sampler.pick_case(rng)(sampler.corpus_text(rng)) for _ in range(TEXTS_TRIED)]
    able = Counter(map(fonts.drawing, texts))
    shares: Counter[str] = Counter()
    native = fonts.drawing(language.commonest_letter)
    for faces, count in able.items():
        shares.update({face.name: count for face in fonts.members(faces & native or faces)})
    return LanguageReport(
        language=language.tag,
        script=language.script,
        corpora={corpus.name: [corpus[n] for n in range(min(3, len(corpus)))] for corpus in language.corpora},
        lines=sum(map(len, language.corpora)),
        characters=len(language.characters),
        drawable=sum(sampler.fault(text) not in (FRAGMENT, MALFORMED) and fonts.can_draw(text) for text in texts)
        / TEXTS_TRIED,
        fonts={name: count / TEXTS_TRIED for name, count in shares.most_common()},
        uncovered="".join(uncovered_characters(sampler)),
    )
