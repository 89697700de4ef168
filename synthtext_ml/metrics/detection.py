"""Detection, alone and with the script (ICDAR MLT tasks 1 and 3)."""

from collections.abc import Sequence

from synthtext_ml.core.found import FoundWord
from synthtext_ml.core.sample import Word
from synthtext_ml.metrics.matching import Matching, Overlaps
from synthtext_ml.metrics.scorer import Report, Scorer, Sums, ratio, script_class


def harmonic_figures(correct: float, words: float, detections: float) -> Report:
    return {
        "f_measure": ratio(2 * correct, words + detections),
        "precision": ratio(correct, detections),
        "recall": ratio(correct, words),
    }


class DetectionScorer(Scorer):
    """A script's own score comes from the images that hold it, with the other scripts' words as don't-care."""

    headline = "f_measure"

    def add(self, truth: Sequence[Word], found: Sequence[FoundWord]) -> float:
        overlaps = Overlaps(truth, found)
        for script in {word.script for word in truth if not word.ignore}:
            self._count(self.by_script[script], overlaps, [not w.ignore and w.script == script for w in truth])
        matching = self._count(self.overall, overlaps, [not word.ignore for word in truth])
        return len(matching.missed) + len(matching.spurious) + sum(not self.is_right(*pair) for pair in matching.pairs)

    def is_right(self, word: Word, found: FoundWord) -> bool:
        return True

    def figures(self, sums: Sums) -> Report:
        counts = {name: int(sums[name]) for name in ("words", "detections", "correct")}
        return harmonic_figures(sums["correct"], sums["words"], sums["detections"]) | counts

    def _count(self, sums: Sums, overlaps: Overlaps, cared_for: list[bool]) -> Matching:
        matching = overlaps.match(cared_for)
        sums["words"] += len(matching.pairs) + len(matching.missed)
        sums["detections"] += len(matching.pairs) + len(matching.spurious)
        sums["correct"] += sum(self.is_right(*pair) for pair in matching.pairs)
        return matching


class JointScorer(DetectionScorer):
    def is_right(self, word: Word, found: FoundWord) -> bool:
        return script_class(word.script, word.text) == script_class(found.script, found.text)
