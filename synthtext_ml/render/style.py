"""Drawing the parameters of a text's look."""

import math
from dataclasses import dataclass

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.core.settings import StyleSettings
from synthtext_ml.render.colours import Colour, luminance, sign_colour, standing_out, with_luminance

BLACK: Colour = (0, 0, 0)


@dataclass(slots=True)
class Shadow:
    x: int
    y: int
    blur: float
    strength: float


@dataclass(slots=True)
class Style:
    fill: Colour
    outline: Colour
    opacity: float
    grain: float
    """How much of the surface's light and texture shows in the paint, from 0 to 1."""
    shadow: Shadow | None


def pick_spacing(dice: Dice, recipe: Recipe) -> float:
    low, high = recipe.layout.spacing
    return low + (high - low) * dice.random() ** 2 if dice.chance(recipe.layout.spaced) else 0


def pick_outline(dice: Dice, recipe: Recipe) -> float:
    return dice.uniform(0.025, 0.06) if dice.chance(recipe.style.outline) else 0


def pick_style(dice: Dice, settings: StyleSettings, behind: Colour, roughness: float, em: float) -> Style:
    """For a surface of that mean colour and deviation of luminance, and text of `em` pixels."""
    opacity = dice.uniform(*settings.opacity)
    if settings.colours == "black":
        fill = BLACK
    else:
        # Thin strokes and the camera both eat contrast, small text's most.
        least = settings.min_contrast * (1.7 + min(10 / em, 0.7)) + 3 * roughness
        fill = standing_out(dice, behind, min(least / opacity, max(least, 110)))
    level = luminance(fill)
    outline_level = dice.uniform(5, level - 100) if level > 128 else dice.uniform(level + 100, 250)
    outline = with_luminance(sign_colour(dice), outline_level) if dice.chance(0.5) else (outline_level,) * 3
    shadow = None
    if dice.chance(settings.shadow):
        reach, towards = max(1.0, em * dice.uniform(0.02, 0.08)), dice.uniform(0, math.pi)
        # Behind dark letters, a strong shadow would read as more strokes.
        strength = dice.uniform(0.4, 0.9) if level > luminance(behind) else dice.uniform(0.15, 0.35)
        shadow = Shadow(
            round(reach * math.cos(towards)), round(reach * math.sin(towards)), reach * dice.random(), strength
        )
    return Style(fill, outline, opacity, dice.uniform(0.2, 0.9), shadow)
