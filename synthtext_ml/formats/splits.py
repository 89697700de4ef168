"""Parting samples into train, validation and test sets that share no photo."""

import hashlib
import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate

from synthtext_ml.core.errors import InputError

USUAL_NAMES = {2: ("train", "val"), 3: ("train", "val", "test")}
GOLDEN = (5**0.5 - 1) / 2
"""Its multiples fill the unit interval evenly, however few are taken."""


def parse_shares(split: str | Mapping[str, float]) -> dict[str, float]:
    """From "80,10,10", "train=9,test=1" or a mapping, to shares that add up to 1."""
    advice = f"Cannot split as '{split}'. Give two or more shares above zero, as in 80,10,10 or train=9,test=1."
    try:
        if not isinstance(split, str):
            pairs = [(name, float(share)) for name, share in split.items()]
        elif "=" in split:
            pairs = [(name.strip(), float(share)) for name, share in (item.split("=") for item in split.split(","))]
        else:
            pairs = list(zip(USUAL_NAMES[split.count(",") + 1], map(float, split.split(",")), strict=True))
    except (KeyError, ValueError):
        raise InputError(advice) from None
    if len(pairs) < 2 or not all(0 < share < math.inf for _, share in pairs):
        raise InputError(advice)
    names = {name.lower() for name, _ in pairs if re.fullmatch("[A-Za-z0-9_-]+", name)}
    if len(names) < len(pairs):
        raise InputError(f"Cannot split as '{split}'. Give each split its own name, of ASCII letters and digits.")
    return {name: share / sum(share for _, share in pairs) for name, share in pairs}


class Splitter:
    """Gives a photo's scenes all to one split. Samples with no photo are dealt out by their position."""

    def __init__(self, shares: Mapping[str, float], photos: Iterable[str]) -> None:
        self._names = list(shares)
        self._bounds = list(accumulate(shares.values()))[:-1]
        scenes = Counter(filter(None, photos))
        if 0 < len(scenes) < len(shares):
            raise InputError(
                f"The scenes use only {len(scenes)} photos, too few for {len(shares)} splits that share none. "
                "Make more scenes, on more photos."
            )
        self._of_photo: dict[str, str] = {}
        held = dict.fromkeys(shares, 0)
        for rank, photo in enumerate(sorted(scenes, key=lambda photo: hashlib.sha256(photo.encode()).digest())):
            empty = [name for name in shares if not held[name]]
            choices = empty if len(empty) == len(scenes) - rank else shares
            _, name = min(((held[name] + scenes[photo] / 2) / shares[name], name) for name in choices)
            self._of_photo[photo] = name
            held[name] += scenes[photo]

    def __call__(self, position: int, photo: str) -> str:
        return self._of_photo.get(photo) or self._names[bisect(self._bounds, position * GOLDEN % 1)]
