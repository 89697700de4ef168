"""From a recognizer's scores for each frame to text."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from synthtext_ml.text.unicode.scripts import COMMON, HAN, HAN_SYSTEMS, script_of
from synthtext_ml.text.unicode.syllables import is_malformed
from synthtext_ml.text.unicode.visual import logical_order

SCRIPT_MIXING_PENALTY = 8
"""In nats."""
ALTERNATIVES = 3
"""How many other classes are tried in place of each character of a malformed reading."""


class PathDecoder:
    """Greedy CTC decoding that keeps to one script where it can, and never writes a malformed syllable.

    Args:
        characters: The character of each class, with the blank first.
    """

    def __init__(self, characters: Sequence[str]) -> None:
        self._characters = characters
        systems = list(map(_writing_system, characters))
        self._systems = np.array(systems)
        self._classes_of = {own: np.flatnonzero(np.isin(self._systems, (own, COMMON))) for own in set(systems)}

    def best_path(self, log_probs: np.ndarray) -> np.ndarray:
        """Return the class of each frame.

        Args:
            log_probs: The log probabilities (frames, classes).
        """
        path = log_probs.argmax(1)
        if len(systems := sorted(set(self._systems[path].tolist()) - {COMMON})) > 1:
            single = [
                classes[log_probs[:, classes].argmax(1)] for classes in map(self._classes_of.__getitem__, systems)
            ]
            best = max(single, key=lambda each: path_log_probs(log_probs, each).sum())
            gain = (path_log_probs(log_probs, path) - path_log_probs(log_probs, best)).sum()
            path = path if gain >= SCRIPT_MIXING_PENALTY else best
        while is_malformed(self.text(path)):
            path = self._mended(log_probs, path)
        return path

    def text(self, path: np.ndarray) -> str:
        """Return the text of a path, in logical order.

        Args:
            path: The class of each frame.
        """
        return logical_order("".join([self._characters[number] for number in collapsed(path)]).strip())

    def _mended(self, log_probs: np.ndarray, path: np.ndarray) -> np.ndarray:
        """The likeliest well-formed path that changes one character, or else one that drops the first wrong one."""
        changed, shortened = [], []
        for start, stop in pairwise([*_run_starts(path), len(path)]):
            if path[start]:
                totals = log_probs[start:stop].sum(0)
                others = np.argpartition(-totals, min(ALTERNATIVES, len(totals) - 1))[: ALTERNATIVES + 1]
                for number in (0, *others.tolist()):
                    changed.append(np.r_[path[:start], [number] * (stop - start), path[stop:]].astype(path.dtype))
                shortened.append(changed[-len(others) - 1])
        if not (best := [each for each in changed if not is_malformed(self.text(each))]):
            text = self.text(path)
            sound = next(length for length in reversed(range(len(text))) if not is_malformed(text[:length]))
            distances = [Levenshtein.distance(self.text(each), text[:sound] + text[sound + 1 :]) for each in shortened]
            best = [shortened[number] for number in np.flatnonzero(np.equal(distances, min(distances)))]
        return max(best, key=lambda each: path_log_probs(log_probs, each).sum())


def path_log_probs(log_probs: np.ndarray, path: np.ndarray) -> np.ndarray:
    """Return the log probability of each frame's class.

    Args:
        log_probs: The log probabilities (frames, classes).
        path: The class of each frame.
    """
    return np.asarray(log_probs[np.arange(len(path)), path])


def collapsed(path: np.ndarray) -> list[int]:
    """Return a path's classes, without repeats and blanks.

    Args:
        path: The class of each frame.
    """
    return list(filter(None, path[_run_starts(path)].tolist()))


def character_confidence(log_probs: np.ndarray, path: np.ndarray) -> float:
    """Return the geometric mean of the characters' probabilities, each in its best frame, or 0 if there are none.

    Args:
        log_probs: The log probabilities (frames, classes).
        path: The class of each frame.
    """
    starts = _run_starts(path)
    peaks = np.maximum.reduceat(path_log_probs(log_probs, path), starts)[path[starts] != 0]
    return float(np.exp(peaks.mean())) if len(peaks) else 0


def _run_starts(path: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(path, prepend=-1))


def _writing_system(character: str) -> str:
    """Return the script, with kana counted as Han. The blank goes with every script."""
    script = script_of(character) if character else COMMON
    return HAN if script in HAN_SYSTEMS["Jpan"] else script
