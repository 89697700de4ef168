"""What an evaluation's errors have in common, counted in memory that does not grow with the data."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from rapidfuzz.distance import Levenshtein

from synthtext_ml.core.prediction import EvalTask
from synthtext_ml.evaluation.report.rows import SCRIPT_TASKS, SURE, TEXT_TASKS, Row
from synthtext_ml.evaluation.traits import TRAITS, Trait
from synthtext_ml.store.statistics import font_names

CONFIDENCE = Trait("The answer's own", (0.5, 0.7, 0.8, 0.9, 0.95, 0.98))
SHOWN_TRAITS = ("script", "length", "size", "contrast", "blur", "polarity", "case")
MAX_GROUPS, MAX_CONFUSIONS = 30, 60
Z_95 = 1.96


@dataclass
class Score:
    """How many of some rows are `right`, out of their `total`."""

    right: int = 0
    total: int = 0

    def add(self, is_right: bool) -> None:
        """Count a row, which `is_right` or not."""
        self.right += is_right
        self.total += 1

    @property
    def share(self) -> float:
        """The share that is right."""
        return self.right / max(1, self.total)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the share."""
        square, wrong = Z_95**2, self.total - self.right
        reach = Z_95 * math.sqrt(self.right * wrong / max(1, self.total) + square / 4)
        low, high = ((self.right + square / 2 + side * reach) / (self.total + square) for side in (-1, 1))
        return low, high


@dataclass(frozen=True)
class Breakdown:
    """A chart of scores.

    Args:
        name: What the rows are grouped by.
        meaning: What that is.
        groups: The title and score of each group that is shown.
        left_out: How many more there are.
    """

    name: str
    meaning: str
    groups: list[tuple[str, Score]]
    left_out: int = 0


class Tallies:
    """Counts rows by their traits, and their confusions.

    Args:
        subject: What the rows were scored for.
    """

    def __init__(self, subject: EvalTask) -> None:
        self._subject = subject
        self.outcomes: Counter[str] = Counter()
        self.sure = Score()
        """Of the answers that are sure enough to cast doubt on a label."""
        self._words: defaultdict[str, defaultdict[Any, Score]] = defaultdict(lambda: defaultdict(Score))
        self._answers: defaultdict[str, defaultdict[Any, Score]] = defaultdict(lambda: defaultdict(Score))
        self._confusions: Counter[tuple[str, str]] = Counter()
        self._occurrences: Counter[str] = Counter()

    def add(self, row: Row) -> None:
        """Count a `row`."""
        is_right = row.outcome == "right"
        self.outcomes[row.outcome] += 1
        if row.word:
            groups = [(name, TRAITS[name].group(row.traits[name])) for name in SHOWN_TRAITS if name in row.traits]
            groups += [("font", font) for font in font_names(row.word.font)]
            for name, group in [*groups, *(("effect", effect) for effect in row.effects)]:
                self._words[name][group].add(is_right)
        if row.found:
            self._answers["size"][TRAITS["size"].group(row.traits["size"])].add(is_right)
        if row.confidence is not None:
            self._answers["confidence"][CONFIDENCE.group(row.confidence)].add(is_right)
            if row.confidence >= SURE:
                self.sure.add(is_right)
        if row.word and row.found and self._subject in TEXT_TASKS:
            self._align(normalize("NFC", row.word.text), normalize("NFC", row.found.text))
        if row.word and row.found and self._subject in SCRIPT_TASKS:
            self._occurrences[row.true_script] += 1
            self._confusions.update([] if is_right else [(row.true_script, row.found_script)])

    def of_words(self) -> list[Breakdown]:
        """Return the share of the true words that are right, by each trait that they have."""
        return [_breakdown(name, TRAITS[name], self._words[name]) for name in SHOWN_TRAITS if self._words[name]]

    def of_generated_words(self) -> list[Breakdown]:
        """Return the same by font and by effect, if the labels name those."""
        trait = Trait("Those that are most surely hard come first")
        return [_breakdown(name, trait, self._words[name]) for name in ("font", "effect") if self._words[name]]

    def of_answers(self) -> list[Breakdown]:
        """Return the share of the answers that are right, by size and by any confidence."""
        traits = {"confidence": CONFIDENCE, "size": TRAITS["size"]}
        return [_breakdown(name, trait, self._answers[name]) for name, trait in traits.items() if self._answers[name]]

    def confusions(self) -> list[tuple[str, str, int, int]]:
        """Return the commonest as the true character or script, the answer, its count, and the former's count."""
        commonest = self._confusions.most_common(MAX_CONFUSIONS)
        return [(true, found, count, self._occurrences[true]) for (true, found), count in commonest]

    def _align(self, truth: str, reading: str) -> None:
        self._occurrences.update(truth)
        for edit in Levenshtein.editops(*([character.casefold() for character in text] for text in (truth, reading))):
            true = "" if edit.tag == "insert" else truth[edit.src_pos]
            self._confusions[true, "" if edit.tag == "delete" else reading[edit.dest_pos]] += 1


def _breakdown(name: str, trait: Trait, scores: dict[Any, Score]) -> Breakdown:
    # Ranking by the top of the interval keeps a font with one word, which is wrong, from leading the list.
    groups = sorted(scores) if trait.edges else sorted(scores, key=lambda group: (scores[group].interval[1], group))
    shown = [(trait.title(group), scores[group]) for group in groups[:MAX_GROUPS]]
    return Breakdown(name, trait.meaning, shown, len(groups) - len(shown))
