"""A curved word that is not at the top or bottom of its ring."""

from synthtext_ml.core.effect import Params
from synthtext_ml.core.rng import Rng
from synthtext_ml.layout.curve import Arc
from synthtext_ml.layout.framing import View
from synthtext_ml.render.effects.geometry.tilt import Tilt


class OnRing(Tilt):
    """A crop's curved text is turned, as a word is that lies partway round an arch or a logo. Needs no `angle`."""

    def sample(self, rng: Rng, view: View) -> Params | None:
        is_untilted_arc = isinstance(view.block.bend, Arc) and "words.tilted" not in view.effects
        return super().sample(rng, view) if is_untilted_arc else None
