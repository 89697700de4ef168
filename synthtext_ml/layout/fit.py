"""Fitting an arrangement into free space so that every word is legible and within the recipe's heights."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.homography import after_scaling, local_scale, project_box
from synthtext_ml.core.rng import Rng
from synthtext_ml.layout.arrangement import Arrangement, Section
from synthtext_ml.layout.block import TOO_SMALL, legible_size
from synthtext_ml.layout.free_space import NO_ROOM, FreeRect, FreeSpace
from synthtext_ml.layout.labels import label_block, split_words, word_thickness
from synthtext_ml.layout.plan import Group
from synthtext_ml.layout.visibility import NOTHING_NEARER, cut_word_covers_another, visible_words

WRONG_HEIGHT = "the text's height is out of range"
REORDERED = "bidi reorders a word so that no label is true of it"
HIDDEN = "the text is mostly hidden"
MIN_IN_SIGHT = 0.3
"""The share of a sign's words that must be wholly readable."""
THIN = 0.3
"""In ems. A lone dash or full stop is thinner than this, and is don't-care if it misses the least height."""
FAR_END = 0.82
"""Perspective may leave an end of a block at this share of the least size."""
MAX_FINE_PRINT = 0.7
"""Fine print that comes out larger than this share of the least legible size could be read, and is left off."""


@dataclass(frozen=True, slots=True)
class Limits:
    """What all text in a scene must keep to."""

    heights: tuple[float, float]
    size_margin: float
    """How many times the least legible size text must be."""
    image_size: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Target:
    """Where an arrangement is to go, and how many words it may have."""

    space: FreeSpace
    rect: FreeRect
    max_words: int
    may_be_cut: bool = False
    overhang: float = 0
    """The share of a sign beside the frame that runs out of it."""


def fit(
    arrangement: Arrangement, target: Target, degrees: float, em: float, limits: Limits, rng: Rng
) -> tuple[Group, FreeRect]:
    """Place and label an arrangement's blocks, or raise Rejected.

    Args:
        arrangement: The blocks.
        target: The room for them.
        degrees: Their angle within the surface.
        em: The pixels that one of the arrangement's ems should be.
        limits: What all text must keep to.
        rng: Chooses the position.

    Returns:
        The placed blocks, and the cells that they take.
    """
    rect, first = target.rect, arrangement.sections[0]
    least_em = first.block.least_em * limits.size_margin / first.scale_y
    if not first.is_fine_print and rect.largest_scale(arrangement.box, degrees) < 0.6 * rect.cells_per_em(least_em):
        raise Rejected(NO_ROOM)
    measured = [_Measured(section, limits) for section in arrangement.sections]
    words, least_em, most_em = 0, 0.0, math.inf
    for each in measured:
        if not each.section.is_fine_print:
            words, least_em, most_em = words + each.count, max(least_em, each.least_em), min(most_em, each.most_em)
    if words > target.max_words:
        raise Rejected(NO_ROOM)
    if least_em > most_em:
        raise Rejected(WRONG_HEIGHT)
    to_image, used = target.space.fit(arrangement.box, degrees, rect, min(em, most_em), least_em, rng, target.overhang)
    group = Group(arrangement.box, to_image, [], math.inf)
    for each in measured:
        each.place(group, target.may_be_cut)
    if (occluders := target.space.plane.occluders) is not None or target.may_be_cut:
        _hide(group, occluders, limits.image_size)
    if not group.blocks:
        raise Rejected(NO_ROOM)
    return group, used


def _hide(group: Group, occluders: np.ndarray | None, size: tuple[int, int]) -> None:
    """Mark the words that cannot be seen whole. Raises Rejected if those are most, or their quads cover others."""
    assert group.box
    if occluders is not None:
        xs, ys = project_box(group.box, group.to_image)
        around = occluders[max(0, int(min(ys))) : int(max(ys)) + 1, max(0, int(min(xs))) : int(max(xs)) + 1]
        group.occluders = occluders if around.size and cv2.hasNonZero(around) else None
        if group.occluders is None and min(*xs, *ys) >= 0 and max(xs) <= size[0] and max(ys) <= size[1]:
            return
    before = [word for block in group.blocks for word in block.words if not word.ignore]
    for block in group.blocks:
        block.words = visible_words(block.words, size, NOTHING_NEARER if group.occluders is None else group.occluders)
    if sum([not word.ignore for word in before]) < MIN_IN_SIGHT * len(before):
        raise Rejected(HIDDEN)
    if cut_word_covers_another([word for block in group.blocks for word in block.words], size):
        raise Rejected(HIDDEN)
    group.blocks = [block for block in group.blocks if block.words]


class _Measured:
    """A section, and the sizes in pixels that its arrangement's em may have."""

    __slots__ = "count", "least_em", "legible_em", "limits", "most_em", "section", "spans", "thicknesses", "thin"

    def __init__(self, section: Section, limits: Limits) -> None:
        self.section, self.limits, block = section, limits, section.block
        self.spans = list(map(split_words, block.lines))
        self.thicknesses = own = [word_thickness(block, row, span) for row, s in enumerate(self.spans) for span in s]
        self.count, thickest, thinnest = len(own), max(own), min(own)
        self.thin = THIN + 2 * block.border if thickest > THIN + 2 * block.border else 0
        if thinnest <= self.thin:
            thinnest = min(thickness for thickness in own if thickness > self.thin)
        self.legible_em = block.least_em
        lowest, highest = limits.heights
        self.least_em = max(self.legible_em * limits.size_margin, 1.02 * lowest / thinnest) / section.scale_y
        self.most_em = 0.98 * highest / thickest / section.scale_y

    def place(self, group: Group, may_be_cut: bool) -> None:
        section, block = self.section, self.section.block
        block.to_image = to_image = after_scaling(
            group.to_image, section.scale_x, section.scale_y, section.x, section.y
        )
        left, top, right, bottom = block.box
        along, block.em, _ = local_scale(to_image, (left + right) / 2, (top + bottom) / 2)
        size_margin = legible_size(along, block.em) / self.legible_em
        if section.is_fine_print:
            if size_margin > MAX_FINE_PRINT:
                return
        else:
            ends = local_scale(to_image, left, top), local_scale(to_image, right, bottom)
            smallest = min(legible_size(*ends[0][:2]), legible_size(*ends[1][:2]))
            if smallest < FAR_END * self.legible_em * self.limits.size_margin:
                raise Rejected(TOO_SMALL)
            group.size_margin = min(group.size_margin, size_margin)
        label_block(block, self.spans)
        (lowest, highest), (width, height) = self.limits.heights, self.limits.image_size
        for word, thickness in zip(block.words, self.thicknesses, strict=True):
            (x0, y0), (x1, y1), (x2, y2), (x3, y3) = corners = word.quad.tolist()
            is_out = (
                min(x0, x1, x2, x3, y0, y1, y2, y3) < 0 or max(x0, x1, x2, x3) > width or max(y0, y1, y2, y3) > height
            )
            if is_out and not may_be_cut:
                raise Rejected(NO_ROOM)
            first, second, third, fourth = corners if word.vertical else corners[1:] + corners[:1]
            pixels = (math.dist(first, second) + math.dist(third, fourth)) / 2
            if pixels > highest or (pixels < lowest and thickness > self.thin and not section.is_fine_print):
                raise Rejected(WRONG_HEIGHT)
            if word.ignore and not (section.is_whole or section.is_fine_print):
                raise Rejected(REORDERED)
            word.ignore = word.ignore or pixels < lowest or section.is_fine_print
        group.blocks.append(block)
