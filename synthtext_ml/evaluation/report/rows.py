"""What became of each word in an evaluation."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from synthtext_ml.core.geometry import quad_sides
from synthtext_ml.core.prediction import CROP_TASKS, EvalTask, PredictedWord
from synthtext_ml.core.rectify import crop_quad
from synthtext_ml.core.sample import Word
from synthtext_ml.evaluation.scoring import SCORERS, Case, can_be_scored
from synthtext_ml.evaluation.traits import Traits, crop_traits
from synthtext_ml.metrics.detection import DetectionScorer
from synthtext_ml.metrics.matching import Overlaps
from synthtext_ml.metrics.scorer import script_class, true_class
from synthtext_ml.text.unicode.scripts import COMMON, HAN, label_script
from synthtext_ml.text.unicode.visual import visual_order

Outcome = Literal["right", "wrong", "missed", "false"]

TEXT_TASKS: tuple[EvalTask, ...] = ("recognition", "end-to-end")
SCRIPT_TASKS: tuple[EvalTask, ...] = ("script-id", "joint")
SURE = 0.9
"""The confidence from which an answer casts doubt on a label. In a scene it includes that of the box."""
LENGTH_TOLERANCE = 0.15
"""A box that is longer or shorter than its word by more than this may hold other letters."""
SURE_ANSWER = "a sure answer differs"
UNLABELED = "a sure box lies on no label"
VISUAL_ORDER = "the label is in visual order"
OTHER_LETTERS = "the label's letters are in the answer's script"


@dataclass
class Row:
    """A scored word, or a false box.

    Args:
        sample: The name of its image.
        outcome: Right, wrong, missed or false. Only a word in a scene can be missed, and only a box false.
        word: The true word, unless it is false.
        found: The answer, unless it is missed.
        confidence: That of the answer, if it has one.
        traits: Those of the word's crop. A false box has only a size.
        effects: The names of those on the word and on its image.
        doubt: Why the label is probably wrong, or "".
    """

    sample: str
    outcome: Outcome
    word: Word | None
    found: PredictedWord | None
    confidence: float | None
    traits: Traits
    effects: list[str] = field(default_factory=list)
    doubt: str = ""

    @property
    def quad(self) -> np.ndarray:
        """That of the word, or of the false box."""
        located = self.word or self.found
        assert located
        return located.quad

    @property
    def true_script(self) -> str:
        """The class of the word's script, or ""."""
        return true_class(self.word) if self.word else ""

    @property
    def found_script(self) -> str:
        """The class of the answer's script, or ""."""
        return script_class(self.found.script, self.found.text) if self.found else ""


def rows_of(case: Case, subject: EvalTask, sample: str, is_rated: bool) -> list[Row]:
    """Return a row for each word that counts in a scored case, and for each false box.

    Args:
        case: The crop or scene.
        subject: What it was scored for.
        sample: The name of its image.
        is_rated: Whether the answers have confidences.
    """

    def row(outcome: Outcome, word: Word | None, found: PredictedWord | None, on_no_word: bool = False) -> Row:
        made = Row(sample, outcome, word, found, float(found.confidence) if found and is_rated else None, {})
        if word:
            crop = case.image if subject in CROP_TASKS else crop_quad(case.image, word.quad)
            made.traits, made.effects = crop_traits(crop, word), sorted(word.effects | case.effects)
        if subject not in CROP_TASKS:
            made.traits["size"] = max(1, round(float(quad_sides(made.quad[None]).min())))
        made.doubt = _doubt(made, subject, on_no_word)
        return made

    if subject in CROP_TASKS:
        (word,), (found,) = case.truth, case.found
        return [row("wrong" if case.error else "right", word, found)] if can_be_scored(subject, word) else []
    scorer, overlaps = SCORERS[subject](), Overlaps(case.truth, case.found)
    assert isinstance(scorer, DetectionScorer)
    matching = overlaps.match([not word.ignore for word in case.truth])
    on_no_word = dict(zip(case.found, overlaps.on_no_word.tolist(), strict=True))
    return [
        *(row("right" if scorer.is_right(*pair) else "wrong", *pair) for pair in matching.pairs),
        *(row("missed", word, None) for word in matching.missed),
        *(row("false", None, found, on_no_word[found]) for found in matching.spurious),
    ]


def _doubt(row: Row, subject: EvalTask, on_no_word: bool) -> str:
    is_sure = (row.confidence or 0) >= SURE
    if row.outcome == "false":
        return UNLABELED if is_sure and on_no_word else ""
    if row.outcome != "wrong" or not row.word or not row.found:
        return ""
    if subject in TEXT_TASKS:
        if visual_order(row.found.text) == row.word.text:
            return VISUAL_ORDER
        return SURE_ANSWER if is_sure and (subject in CROP_TASKS or _is_as_long(row.found, row.word)) else ""
    # Han is written in several scripts, and digits in all.
    if (letters := label_script(row.word.text)) not in (COMMON, HAN) and script_class(letters) == row.found_script:
        return OTHER_LETTERS
    # The confidence of a word in a scene says nothing of its script.
    return SURE_ANSWER if is_sure and subject in CROP_TASKS else ""


def _is_as_long(found: PredictedWord, word: Word) -> bool:
    found_length, true_length = quad_sides(np.array([found.quad, word.quad])).max(1)
    return bool(abs(found_length - true_length) <= LENGTH_TOLERANCE * true_length)
