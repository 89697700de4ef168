"""Parting samples into train, validation and test sets that share no photo."""

import hashlib
import math
import re
from bisect import bisect
from collections.abc import Iterable, Mapping
from itertools import accumulate

from synthtext_ml.core.errors import InputError

USUAL_NAMES = {2: ("train", "val"), 3: ("train", "val", "test")}
MANY_PHOTOS = 100
"""With fewer, hashes alone would give shares that are too rough, so photos are counted off in their order."""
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
        used = set(filter(None, photos))
        if 0 < len(used) < len(shares):
            raise InputError(
                f"The scenes use only {len(used)} photos, too few for {len(shares)} splits that share none. "
                "Make more scenes, on more photos."
            )
        # A photo's split must not depend on its number of scenes, or a growing data set would leak into its test set.
        places = {photo: int.from_bytes(hashlib.sha256(photo.encode()).digest()[:6]) / 2**48 for photo in used}
        self._of_photo = {photo: self._at(place) for photo, place in places.items()}
        if len(used) < MANY_PHOTOS or len(set(self._of_photo.values())) < len(shares):
            self._of_photo = dict(zip(sorted(used, key=places.__getitem__), _dealt(shares, len(used)), strict=False))

    def _at(self, place: float) -> str:
        return self._names[bisect(self._bounds, place)]

    def __call__(self, position: int, photo: str) -> str:
        return self._of_photo.get(photo) or self._at(position * GOLDEN % 1)


def _dealt(shares: Mapping[str, float], count: int) -> list[str]:
    """`count` names in the splits' order, in their shares, and with each at least once."""
    sizes = dict.fromkeys(shares, 1)
    for _ in range(count - len(shares)):
        sizes[min(shares, key=lambda name: (sizes[name] + 0.5) / shares[name])] += 1
    return [name for name, size in sizes.items() for _ in range(size)]
