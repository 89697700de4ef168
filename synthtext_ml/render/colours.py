"""Colours of the kind that signs use, chosen to stand out from what lies behind them."""

import colorsys
from itertools import accumulate

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected

Colour = tuple[float, float, float]

TOO_BUSY = "no colour stands out from the surface"
DARKEST, LIGHTEST = 12, 246

# A hue, as a share of the circle, and how often signs use it.
_HUES = {0.0: 30, 0.07: 8, 0.135: 20, 0.37: 11, 0.52: 5, 0.61: 22, 0.78: 2, 0.92: 2}
_HUE_CHOICES = list(_HUES), list(accumulate(_HUES.values()))


def luminance(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def sign_colour(dice: Dice) -> Colour:
    """Near white or near black more often than not, else a strong hue."""
    if dice.chance(0.55):
        return with_luminance(
            _hue(dice, 0.12 * dice.random()), dice.uniform(175, 250) if dice.chance(0.55) else dice.uniform(10, 110)
        )
    return _hue(dice, dice.uniform(0.45, 0.95))


def standing_out(dice: Dice, behind: Colour, least: float) -> Colour:
    """A colour whose luminance differs from that of `behind` by at least `least`."""
    level = luminance(behind)
    darker, lighter = level - least - DARKEST, LIGHTEST - level - least
    if max(darker, lighter) < 0:
        raise Rejected(TOO_BUSY)
    colour = sign_colour(dice)
    # Paint takes on some of the light that tints the surface.
    red, green, blue = [min(max(own + 0.12 * (tint - level), 0), 255) for own, tint in zip(colour, behind, strict=True)]
    wanted = luminance(colour)
    if abs(wanted - level) < least:
        go_darker = dice.random() * (max(darker, 0) + max(lighter, 0)) < darker
        wanted = DARKEST + darker * dice.random() if go_darker else LIGHTEST - lighter * dice.random()
    return with_luminance((red, green, blue), wanted)


def with_luminance(colour: Colour, wanted: float) -> Colour:
    """The colour, mixed with black or white."""
    red, green, blue = colour
    level = luminance(colour)
    if wanted < level:
        return red * wanted / level, green * wanted / level, blue * wanted / level
    white = (wanted - level) / (255.001 - level)
    return red + (255 - red) * white, green + (255 - green) * white, blue + (255 - blue) * white


def _hue(dice: Dice, saturation: float) -> Colour:
    hue = (dice.weighted(*_HUE_CHOICES) + dice.around(0.04)) % 1
    return colorsys.hsv_to_rgb(hue, saturation, dice.uniform(120, 250))
