"""Planning cropped words, a batch at a time. Each stage runs over the whole batch, which keeps its code in cache."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.homography import IDENTITY
from synthtext_ml.core.rng import Rng, StreamRng
from synthtext_ml.core.sample import Word
from synthtext_ml.core.settings import Look
from synthtext_ml.layout.block import TextBlock
from synthtext_ml.layout.colors import WHITE, Color, ColorScheme, sign_color
from synthtext_ml.layout.draws import Draws
from synthtext_ml.layout.framing import VIEW_NUMBERS, View, frame, pick_view
from synthtext_ml.layout.labels import label_block, whole_line
from synthtext_ml.layout.other_lines import OtherLines
from synthtext_ml.layout.photo_stats import surface_stats
from synthtext_ml.layout.plan import Background, Group, Plan, spare_margin
from synthtext_ml.text.sampling.sampler import TextSampler
from synthtext_ml.text.shaping import typeset

FONT_NUMBERS, COLOR_NUMBERS = 4, 13
FULL_HEIGHT = 28
"""In lower crops, text may be smaller than a comfortable size in proportion."""
USUAL_FILL = 0.82
"""The share of a crop's height that the usual margins leave to its text."""
_TURNED = [1, 2, 3, 0]
_BLANK = np.zeros((1, 1, 3), np.uint8)


@dataclass(slots=True)
class CropRequest:
    """One attempt at a crop. The planner gives it a `plan`, or the reason for its `rejection`."""

    index: int
    key: int
    text: str
    sampler: TextSampler
    vertical: bool
    rejection: str = ""
    block: TextBlock = field(init=False)
    view: View = field(init=False)
    plan: Plan = field(init=False)


class CropPlanner:
    """Plans crops with the settings of `look`, the random choices of `draws`, and patches of the `textures`."""

    def __init__(self, look: Look, draws: Draws, textures: Sequence[np.ndarray]) -> None:
        self._layout, self._words = look.layout, look.words
        self._draws = draws
        self._textures = textures
        self._colors = ColorScheme(look.style)
        self._other_lines = OtherLines(draws.seed, look.words.height)
        self._min_size = look.style.min_size
        self._least_margin = min(1, look.words.height / FULL_HEIGHT / min(1, self._min_size))

    def plan(self, requests: list[CropRequest]) -> None:
        """Give each of the `requests` a plan or a rejection."""
        add_effects = self._draws.add_effects
        requests = self._stage("font", FONT_NUMBERS, self._set_text, requests)
        keys = [request.key for request in requests]
        add_effects("shape", keys, [request.block for request in requests])
        self._stage("view", VIEW_NUMBERS, self._pick_view, requests)
        add_effects("view", keys, [request.view for request in requests])
        requests = self._stage("colors", COLOR_NUMBERS, self._frame_and_color, requests)
        keys, plans = [request.key for request in requests], [request.plan for request in requests]
        sizes = [request.block.least_em for request in requests]
        add_effects("text", keys, [request.block for request in requests])
        for request, plan, size in zip(requests, plans, sizes, strict=True):
            if size != request.block.least_em:
                plan.size_margin = plan.groups[0].size_margin = plan.size_margin * size / request.block.least_em
                plan.blur_margin = spare_margin(plan.size_margin, 1)
        add_effects("surface", keys, [plan.groups[0] for plan in plans])
        self._draws.add_image_effects(keys, plans)
        for request in requests:
            label_block(request.block, [whole_line(request.block.lines[0])])
            if request.block.lies_down:
                _label_as_row(request.block.words[0])

    def _stage(
        self, name: str, count: int, run: Callable[[CropRequest, Rng], None], requests: list[CropRequest]
    ) -> list[CropRequest]:
        """Run a stage with `count` numbers ready for each request, and return those that it did not reject."""
        start = StreamRng().start
        for request, numbers in zip(requests, self._draws.numbers(name, [r.key for r in requests], count), strict=True):
            try:
                run(request, start(numbers))
            except Rejected as rejection:
                request.rejection = rejection.reason
        return [request for request in requests if not request.rejection]

    def _set_text(self, request: CropRequest, rng: Rng) -> None:
        sampler = request.sampler
        lines = typeset([request.text], sampler.fonts, sampler.language.tag, rng, request.vertical)
        request.block = block = TextBlock(lines, sampler)
        block.max_thickness = USUAL_FILL * self._words.height
        # A word helps to tell its letters. A number, a code or one or two letters has no such help.
        is_guessable = len(request.text) > 2 and not any(map(str.isdigit, request.text))
        block.allow_size(self._min_size if is_guessable or block.is_intricate else max(1, self._min_size))

    def _pick_view(self, request: CropRequest, rng: Rng) -> None:
        request.view = pick_view(request.block, rng, self._layout, self._words, self._other_lines)

    def _frame(self, view: View) -> tuple[int, int, float]:
        return frame(view, self._words.height, self._least_margin)

    def _frame_and_color(self, request: CropRequest, rng: Rng) -> None:
        block = request.block
        width, height, margin = self._frame(request.view)
        given, paired = self._colors.given_background(rng)
        if self._textures:
            background, behind, roughness = self._texture(rng, width, height, given)
        else:
            behind, roughness = given or (sign_color(rng) if self._words.background == "plain" else WHITE), 0
            background = Background(_BLANK, None, behind)
        paint = self._colors.paint(rng, behind, roughness, block.em, paired)
        block.color, block.behind, block.opacity, block.grain, block.safe_contrast = paint
        group = Group(None, block.to_image, [block], margin, (), 0, 0, 0, [], block.effects)
        request.plan = Plan(
            request.index, width, height, background, [group], margin, spare_margin(margin, 1), 1, "", [], block.effects
        )

    def _texture(self, rng: Rng, width: int, height: int, given: Color | None) -> tuple[Background, Color, float]:
        """A patch, often in a sign's color, with its texture kept weaker than text; its color; and its roughness."""
        photo, random = rng.choice(self._textures), rng.random
        all_rows, all_columns, _ = photo.shape
        zoom = min(
            rng.log_uniform(6, 32) / (height if height < width else width), all_rows / height, all_columns / width
        )
        rows, columns = int(height * zoom) or 1, int(width * zoom) or 1
        top, left = int(random() * (all_rows - rows + 1)), int(random() * (all_columns - columns + 1))
        box = left, top, left + columns, top + rows
        red, green, blue, deviation, _, _ = surface_stats(photo, box, IDENTITY, 8, 4)
        gain = min(1, rng.log_uniform(2, 22) / (1.1 * deviation + 0.1))
        color = given or (sign_color(rng) if random() < 0.7 else (red, green, blue))
        offset = color[0] - gain * red, color[1] - gain * green, color[2] - gain * blue
        return Background(photo, box, offset, gain), color, gain * deviation


def _label_as_row(word: Word) -> None:
    """A column that lies with its top at the left is labeled as a row of sideways letters."""
    word.vertical, word.quad, word.cluster_quads = False, word.quad[_TURNED], word.cluster_quads[:, _TURNED].copy()
