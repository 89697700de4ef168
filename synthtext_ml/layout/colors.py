"""Colors of the kind that signs use, chosen to stand out from what lies behind them."""

import colorsys
import math
from functools import cache
from itertools import accumulate

from PIL import ImageColor

from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.rng import Rng
from synthtext_ml.core.settings import Palette, StyleSettings

Color = tuple[float, float, float]

TOO_BUSY = "no color stands out from the surface"
SIGN_COLORS = 4096
"""Colors are drawn from a table of this many, which is quicker than making each."""
DARKEST, LIGHTEST = 12, 246
SAFE_FLOOR = 30
"""Text that aims at this contrast floor passes the legibility rule at any size."""
USUAL_CONTRAST = 75
"""Signs are painted with at least this much. Fading and light then take some away."""
OUTLINE_CONTRAST = 100
BLACK: Color = (0.0, 0.0, 0.0)
WHITE: Color = (255.0, 255.0, 255.0)

# A hue, as a share of the circle, and how often signs use it.
_HUES = {0.0: 30, 0.07: 8, 0.135: 20, 0.37: 11, 0.52: 5, 0.61: 22, 0.78: 2, 0.92: 2}
_HUE_CHOICES = list(_HUES), list(accumulate(_HUES.values()))


class ColorScheme:
    """Chooses the colors that `style` allows: natural ones, black text, or the user's palettes or pairs."""

    def __init__(self, style: StyleSettings) -> None:
        self._style = style
        palette = style.colours if isinstance(style.colours, Palette) else Palette()
        self.is_black = style.colours == "black"
        self.is_natural = style.colours == "natural"
        self._texts = list(map(rgb, palette.text))
        self._backgrounds: list[tuple[Color, Color | None]] = [(rgb(color), None) for color in palette.background]
        self._backgrounds += [(rgb(background), rgb(text)) for text, background in palette.pairs]
        self._texts += [text for _, text in self._backgrounds if text]

    def given_background(self, rng: Rng) -> tuple[Color | None, Color | None]:
        """Draw with `rng` a background color of the user's, and its paired text color. Either may be None."""
        return rng.choice(self._backgrounds) if self._backgrounds else (None, None)

    def paint(
        self,
        rng: Rng,
        behind: Color,
        roughness: float,
        em: float,
        paired: Color | None,
        care: float = 1,
        aim: float = 0,
    ) -> "Paint":
        """Choose the paint of a block of text, or raise Rejected if no color stands out.

        Args:
            rng: The random generator.
            behind: The mean color of the surface.
            roughness: The standard deviation of its luminance.
            em: The size of the text in pixels.
            paired: The color that goes with the surface's, if the user gave pairs.
            care: A factor on the least contrast of natural colors.
            aim: The least contrast that a natural color gets, even if less would be legible.
        """
        thinnest, thickest = self._style.opacity
        opacity, grain = thinnest + (thickest - thinnest) * rng.random(), 0.2 + 0.7 * rng.random()
        if paired or self.is_black:
            return paired or BLACK, behind, opacity, grain, math.inf
        if self._texts:
            level, least = luminance(behind), self._style.min_contrast + 2 * roughness
            if not (visible := [color for color in self._texts if abs(luminance(color) - level) * opacity > least]):
                raise Rejected(TOO_BUSY)
            return rng.choice(visible), behind, opacity, grain, math.inf
        # Thin strokes and the camera both lower the contrast, of small text most.
        floor = self._style.min_contrast
        least = max(floor, min(care * floor, SAFE_FLOOR)) * (1.7 + (10 / em if em > 14.3 else 0.7)) + 3 * roughness
        color = standing_out(rng, behind, max(aim, USUAL_CONTRAST, min(least / opacity, least if least > 110 else 110)))
        return color, behind, opacity, grain, least / opacity


Paint = tuple[Color, Color, float, float, float]
"""The `color`, `behind`, `opacity`, `grain` and `safe_contrast` of a `TextBlock`."""


def rgb(name: str) -> Color:
    """Return the color of that `name`, as the settings give it."""
    red, green, blue = map(float, ImageColor.getrgb(name)[:3])
    return red, green, blue


def luminance(color: Color) -> float:
    """Return the gray level of `color`."""
    return 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2]


def sign_color(rng: Rng) -> Color:
    """Draw with `rng` a color that is near white or near black more often than not, and otherwise a strong hue."""
    return _sign_colors()[int(rng.random() * SIGN_COLORS)]


@cache
def _sign_colors() -> list[Color]:
    rng = Rng(0)
    return [_new_sign_color(rng) for _ in range(SIGN_COLORS)]


def _new_sign_color(rng: Rng) -> Color:
    if rng.bernoulli(0.55):
        return with_luminance(
            _hue(rng, 0.12 * rng.random()), rng.uniform(175, 250) if rng.bernoulli(0.55) else rng.uniform(10, 110)
        )
    return _hue(rng, rng.uniform(0.45, 0.95))


def standing_out(rng: Rng, behind: Color, least: float) -> Color:
    """Draw with `rng` a color whose luminance differs from that of `behind` by at least `least`."""
    level = luminance(behind)
    darker, lighter = level - least - DARKEST, LIGHTEST - level - least
    if darker < 0 and lighter < 0:
        raise Rejected(TOO_BUSY)
    color = sign_color(rng)
    # Paint takes on some of the light that tints the surface.
    red, green, blue = (
        color[0] + 0.12 * (behind[0] - level),
        color[1] + 0.12 * (behind[1] - level),
        color[2] + 0.12 * (behind[2] - level),
    )
    wanted = luminance(color)
    if abs(wanted - level) < least:
        go_darker = lighter <= 0 or rng.random() * (darker + lighter) < darker
        wanted = DARKEST + darker * rng.random() if go_darker else LIGHTEST - lighter * rng.random()
    return with_luminance((red, green, blue), wanted)


def companion_color(rng: Rng, color: Color, behind: Color, least: float) -> Color:
    """Draw with `rng` a color that differs from `behind` by at least `least`, on the same side as `color` does."""
    level, own = luminance(behind), luminance(color)
    low, high = (min(own, level + least), LIGHTEST) if own > level else (DARKEST, max(own, level - least))
    return with_luminance(bright_hue(rng), rng.uniform(low, high))


def outline_color(fill: Color, hue: Color, point: float) -> Color:
    """Return `hue` at a luminance that stands out from `fill`. `point`, from 0 to 1, chooses among those."""
    level = luminance(fill)
    low, high = (5, level - OUTLINE_CONTRAST) if level > 128 else (level + OUTLINE_CONTRAST, 250)
    return with_luminance(hue, low + (high - low) * point)


def mixed(one: Color, other: Color, share: float) -> Color:
    """Return the color that is that `share` of the way from `one` to the `other`."""
    red, green, blue = one
    return red + share * (other[0] - red), green + share * (other[1] - green), blue + share * (other[2] - blue)


def bright_hue(rng: Rng) -> Color:
    """Draw with `rng` a strong, bright color."""
    return colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.6, 1), 255)


def with_luminance(color: Color, wanted: float) -> Color:
    """Return `color`, mixed with black or white until its luminance is `wanted`."""
    red, green, blue = color
    level = luminance(color)
    if wanted < level:
        return red * wanted / level, green * wanted / level, blue * wanted / level
    white = (wanted - level) / (255.001 - level)
    return red + (255 - red) * white, green + (255 - green) * white, blue + (255 - blue) * white


def _hue(rng: Rng, saturation: float) -> Color:
    hue = (rng.weighted(*_HUE_CHOICES) + rng.jitter(0.04)) % 1
    return colorsys.hsv_to_rgb(hue, saturation, rng.uniform(120, 250))
