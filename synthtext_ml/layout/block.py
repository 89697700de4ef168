"""A block of text: shaped lines in one font and color, and all that the renderer needs to draw them."""

import math

import numpy as np

from synthtext_ml.core.effect import Params, Step
from synthtext_ml.core.geometry import Box, bounds
from synthtext_ml.core.homography import Homography
from synthtext_ml.core.sample import Word
from synthtext_ml.layout.colors import BLACK, WHITE, Color, luminance
from synthtext_ml.layout.contours import flatten
from synthtext_ml.layout.curve import MAX_EDGE, Bend
from synthtext_ml.text.sampling.sampler import TextSampler
from synthtext_ml.text.shaping import Line
from synthtext_ml.text.unicode.scripts import MIN_EM_SIMPLE, least_legible_em

MIN_GAP = 0.14
"""Between the ink of one line and the next, in ems, so that their quads never meet."""
USUAL_ADVANCE = 0.5
"""Of a letter in a cased alphabet, in ems."""
MAX_SQUEEZED = 0.75
"""Letters seen at a slant may be this much narrower than the least legible size."""
TOO_SMALL = "the text is too small to read"

Place = tuple[float, float, float]
"""A line's scale, and the x and y of its origin."""


class TextBlock:
    """Lines stacked downward, or columns from right to left, or in Mongolian from left to right.

    Lengths are in ems, as seen from the front.

    Args:
        lines: The shaped lines.
        sampler: Where their text came from.
        leading: From one baseline to the next.
        side: How the lines are aligned: 0 left, 0.5 center, 1 right.
        heading: The scale of the first line.
    """

    border: float = 0
    """The width of an outline or of thickened strokes. Every box takes it in."""
    is_emboldened: bool = False
    """Whether the border is more of the letters' own paint."""
    bend: Bend | None = None
    comfortable_em: float
    """The pixels to the em below which it needs more contrast."""
    least_em: float
    """The fewest pixels to the em at which it can be read. Lettering with fine details raises it."""
    max_thickness: float = math.inf
    """The most pixels that its box can be high."""
    lies_down: bool = False
    """Whether a crop shows its column with the top at the left."""
    max_growth: float = math.inf
    """The most by which a tilt or a curve may multiply the height of its box."""
    lettering: str = ""
    """The one special kind of lettering that it has, such as hollow or embossed."""
    places: list[Place]
    straight_box: Box
    box: Box

    to_image: Homography = ()
    em: float = 0
    """In pixels, at the middle of the block."""
    on_board: bool = False
    is_small_print: bool = False
    """Whether it is one of the lesser lines of a sign, which seldom have effects."""
    has_neighbors: bool = False
    extent: Box | None = None
    """The box around it and the small print, marks and the like that a crop shows with it, if there are any."""
    reach: float = 0
    """How far its shadow, sides or glow reach beyond the letters."""
    color: Color = BLACK
    behind: Color = WHITE
    """The mean color of the surface."""
    opacity: float = 1
    grain: float = 0
    """How much of the surface's light and texture shows in the paint, from 0 to 1."""
    safe_contrast: float = math.inf
    """The least difference in luminance from `behind` that is still safely legible. Infinite if the color is fixed."""
    words: list[Word]

    def __init__(
        self, lines: list[Line], sampler: TextSampler, leading: float = 1.3, side: float = 0, heading: float = 1
    ) -> None:
        self.lines, self.sampler, self.leading, self.side, self.heading = lines, sampler, leading, side, heading
        self.vertical = lines[0].vertical
        text = lines[0].text if len(lines) == 1 else "".join([line.text for line in lines])
        em, first = least_legible_em(text), lines[0]
        self.is_intricate = em > MIN_EM_SIMPLE
        if not self.is_intricate and not self.vertical:
            # Narrow letters need more pixels, and so do digits and signs, which cannot be guessed from the others.
            narrowness = USUAL_ADVANCE * len(first.starts) / (first.box[2] - first.box[0] + 0.1)
            em *= (1 if narrowness < 1 else narrowness if narrowness < 1.3 else 1.3) * (1 if text.isalpha() else 1.1)
        self.comfortable_em = self.least_em = em
        self.steps: list[Step] = []
        self.effects: dict[str, Params] = {}
        self.arrange()

    @property
    def is_light(self) -> bool:
        """Whether the paint is lighter than the surface."""
        return luminance(self.color) > luminance(self.behind)

    @property
    def contrast(self) -> float:
        """The difference in luminance between the paint and the surface."""
        return abs(luminance(self.color) - luminance(self.behind))

    @property
    def room(self) -> float:
        """How many ems high its box can be before the text is too small."""
        return min(self.max_thickness / self.least_em, self.max_growth * (self.straight_box[3] - self.straight_box[1]))

    @property
    def has_natural_color(self) -> bool:
        """Whether effects may change its color, which they may not if the user gave it."""
        return self.safe_contrast < math.inf

    def allow_size(self, share: float) -> None:
        """Let it be that `share` of a comfortable size. Scripts with dots and dense strokes go half as far below."""
        self.least_em *= (1 + share) / 2 if share < 1 and self.is_intricate else share

    def require_size(self, factor: float) -> bool:
        """Raise `least_em` by `factor` if the text is that large or has room to be, and return whether so."""
        left, top, right, bottom = self.box
        most_em = self.em or self.max_thickness / (right - left if self.vertical else bottom - top)
        if fits := factor * self.least_em <= most_em:
            self.least_em, self.comfortable_em = factor * self.least_em, factor * self.comfortable_em
        return fits

    def offset_below(self, ems: float, direction: float) -> tuple[int, int]:
        """Return a shift of about `ems` in whole pixels, at least one. `direction` runs from 0, right, to 1, left."""
        reach = max(1.0, ems * self.em)
        return round(reach * math.cos(math.pi * direction)), round(reach * math.sin(math.pi * direction))

    def arrange(self) -> None:
        """Work out the lines' places and the boxes again, after a change to the lines, heading or border."""
        pad = self.border
        if len(self.lines) == 1 and self.heading == 1:
            left, top, right, bottom = self.lines[0].box
            self.places, self.straight_box = [(1.0, 0.0, 0.0)], (left - pad, top - pad, right + pad, bottom + pad)
        else:
            self.places = []
            boxes: list[Box] = []
            origin = edge = 0.0
            for line in self.lines:
                scale = 1.0 if boxes else self.heading
                left, top, right, bottom = line.box
                left, top, right, bottom = left * scale, top * scale, right * scale, bottom * scale
                near, far = (left, right) if line.is_turned else (-right, -left) if line.vertical else (top, bottom)
                if boxes:
                    origin = max(origin + self.leading, edge + MIN_GAP + 2 * pad - near)
                edge = origin + far
                across = origin if line.is_turned else -origin
                x, y = (across, -top) if line.vertical else (-left - self.side * (right - left), origin)
                self.places.append((scale, x, y))
                boxes.append((left + x - pad, top + y - pad, right + x + pad, bottom + y + pad))
            self.straight_box = bounds(boxes)
        self.box = self.bend.bounds(self.straight_box) if self.bend else self.straight_box

    def contours(self) -> np.ndarray:
        """Return the letters as contours, without their border and before they are bent."""
        outlines, places = self.lines[0].outlines, self.lines[0].places
        if len(self.lines) > 1 or self.heading != 1:
            outlines, places = [], []
            for line, (scale, x, y) in zip(self.lines, self.places, strict=True):
                outlines += line.outlines
                for across, down, size in zip(line.places[::3], line.places[1::3], line.places[2::3], strict=True):
                    places += across * scale + x, down * scale + y, size * scale
        return flatten(outlines, places, self.em, MAX_EDGE if self.bend else math.inf)


def legible_size(along: float, across: float) -> float:
    """Return the size of upright letters that are as legible as ones magnified `along` and `across` their line."""
    return across if across * MAX_SQUEEZED < along else along / MAX_SQUEEZED
