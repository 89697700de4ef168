"""Cropped lines."""

from collections import Counter
from collections.abc import Callable

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress
from synthtext_ml.core.rng import Rng, StreamRng
from synthtext_ml.generation.maker import GivenText
from synthtext_ml.generation.recipe import Recipe
from synthtext_ml.generation.words import WordMaker, Words
from synthtext_ml.layout.draws import sample_key
from synthtext_ml.layout.line_crop import LinePlanner
from synthtext_ml.scene.textures import Textures
from synthtext_ml.text.sampling.balance import text_holding
from synthtext_ml.text.sampling.lines import LineSampler


class LineMaker(WordMaker):
    """Makes crops of whole lines. It takes the arguments of `WordMaker`."""

    _planner_type = LinePlanner

    def __init__(
        self, recipe: Recipe, workers: int | None, progress: Progress, open_textures: Callable[[], Textures]
    ) -> None:
        if recipe.text.each_once and recipe.lines.model_dump(exclude_none=True):
            raise InputError("text.each_once draws each line of the corpus whole. Leave out the `lines` settings.")
        super().__init__(recipe, workers, progress, open_textures)
        samplers = [] if self.each_line else self.text.samplers
        self._samplers = {sampler: LineSampler(sampler, self.recipe.lines, self.recipe.text) for sampler in samplers}

    def _note_steep_angles(self) -> None:
        """A line's crop grows to hold it at an angle, so none is left out."""

    def _text_recipe(self) -> Recipe:
        """The length is the whole line's, not that of each entry, and an alphabet need not name the space."""
        text = self.recipe.text
        changes: dict[str, object] = {"alphabet": text.alphabet and f"{text.alphabet} "}
        if not text.each_once:
            # Entries are joined by the line, where they are counted.
            changes |= {"length": None, "joined": text.joined or 0, "several": text.several or 0}
        return self.recipe.model_copy(update={"text": text.model_copy(update=changes)})

    def _pick_text(self, index: int, attempt: int, rng: Rng, rejections: Counter[str]) -> GivenText:
        if self.each_line is not None:
            return self.each_line[index]
        # A line keeps its language and length through its retries, so that rejections thin out neither.
        is_stubborn = attempt >= self.max_attempts // 2
        (numbers,) = self._draws.numbers("line", [sample_key(index, 0)], 2)
        length, sampler, entry = (
            numbers[0],
            self.text.pick_sampler(rng if is_stubborn else StreamRng().start(numbers[1:])),
            "",
        )
        if self.balance and not is_stubborn and (turn := self.balance.turn(index)):
            character, sampler = turn
            entry = text_holding(character, sampler, rng, rejections)
        return self._samplers[sampler].line(rng, rejections, length, entry), sampler


class Lines(Words):
    """Crops of whole lines, by index. Each is labeled and stored as a cropped word is, so its `kind` is "words".

    Args:
        recipe: The settings; by default, the `realistic` preset. Its `lines` section gives the length.
        workers: How many processes check the assets and fill the caches; by default, one for each core.
        progress: Called with a stage's name, the units done and their total.

    >>> len(Lines(Recipe(languages=["de"], lines={"words": 6}))[0].text.split())
    6
    """

    makes_lines = True
    batch_size = 50
    _maker_type = LineMaker

    @property
    def alphabet(self) -> str:
        """What the fonts can draw of the corpora and of a trial of the patterns, in both cases, and the space."""
        return "".join(sorted({" ", *super().alphabet}))
