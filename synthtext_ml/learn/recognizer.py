"""Reading crops with a CTC recogniser."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.found import FoundWord
from synthtext_ml.learn.data.crops import batches_by_width, grey_line, laid_down
from synthtext_ml.learn.model import Model
from synthtext_ml.learn.nets.recognizer import HEIGHT
from synthtext_ml.text.bidi import flipped
from synthtext_ml.text.scripts import COMMON, HAN_SYSTEMS, script_of
from synthtext_ml.text.visual import logical_order

MAY_BE_A_COLUMN = 1.3
MAY_BE_ONE_CHARACTER = 3.5
"""Both are a crop's height over its width."""
UPRIGHT_PREFERENCE = 1.15


class Recognizer:
    """Greedy decoding, over the model's whole alphabet or only the given characters and scripts."""

    def __init__(self, model: Model, alphabet: str = "", scripts: Sequence[str] = ()) -> None:
        self._model = model
        self._characters = ("", *model.spec.labels)
        self._allowed = _allowed_classes(model.spec.labels, alphabet, scripts)

    def __call__(self, crops: Sequence[np.ndarray]) -> list[FoundWord]:
        return [answer for answer, _ in self.read_any_way_up(crops)]

    def read_any_way_up(self, crops: Sequence[np.ndarray]) -> list[tuple[FoundWord, int]]:
        """Each crop's surest reading, and the anticlockwise quarter turns that gave it."""
        tries = [(index, *view) for index, crop in enumerate(crops) for view in _views(crop)]
        answers = self._read([grey_line(view, HEIGHT) for _, _, view in tries])
        best: dict[int, tuple[float, FoundWord, int]] = {}
        for (index, turns, _), answer in zip(tries, answers, strict=True):
            merit = answer.confidence * (1 if turns else UPRIGHT_PREFERENCE)
            if index not in best or merit > best[index][0]:
                best[index] = merit, answer, turns
        return [(answer, turns) for _, answer, turns in best.values()]

    def _read(self, lines: Sequence[np.ndarray]) -> list[FoundWord]:
        answers: dict[int, FoundWord] = {}
        for indices, batch in batches_by_width(lines):
            logits = self._model(batch)
            chances, classes = logits.index_select(2, self._allowed.to(logits.device)).softmax(2).cpu().max(2)
            for index, path, path_chances in zip(indices, self._allowed[classes], chances, strict=True):
                answers[index] = decode_path(path.numpy(), path_chances.numpy(), self._characters)
        return [answers[index] for index in range(len(lines))]


def decode_path(path: np.ndarray, chances: np.ndarray, characters: Sequence[str]) -> FoundWord:
    """Collapse repeats and drop blanks. The confidence is the geometric mean of the characters' best frames."""
    starts = np.flatnonzero(np.diff(path, prepend=-1))
    written = path[starts] != 0
    text = logical_order("".join(characters[index] for index in path[starts][written]).strip())
    peaks = np.maximum.reduceat(chances, starts)[written]
    return FoundWord(text=text, confidence=float(np.exp(np.log(peaks).mean())) if text else 0)


def _views(crop: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """A tall crop may be one narrow character, a column, or a line that runs down or up."""
    tallness = crop.shape[0] / crop.shape[1]
    views = [(0, crop)] if tallness < MAY_BE_ONE_CHARACTER else []
    if tallness > MAY_BE_A_COLUMN:
        views += [(1, laid_down(crop)), (3, cv2.rotate(crop, cv2.ROTATE_90_CLOCKWISE))]
    return views


def _allowed_classes(labels: Sequence[str], alphabet: str, scripts: Sequence[str]) -> Tensor:
    """The blank and the wanted characters. Digits and symbols go with every script."""
    known = {script_of(character) for character in labels}
    wanted = set()
    for script in map(str.title, scripts):
        members = set(HAN_SYSTEMS.get(script, (script,)))
        if not members & known:
            raise InputError(f"The recogniser has no script '{script}'. It has: {', '.join(sorted(known))}.")
        wanted |= members | {COMMON}
    if alphabet and not set(alphabet) & set(labels):
        raise InputError(f"The recogniser knows none of the characters {alphabet!r}. Train it on them with --init.")
    allowed = [
        not (alphabet or scripts)
        or character in alphabet
        or flipped(character) in alphabet
        or script_of(character) in wanted
        for character in labels
    ]
    return torch.tensor([True, *allowed]).nonzero()[:, 0]
