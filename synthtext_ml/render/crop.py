"""One line of text as a cropped word."""

import math

import cv2
import numpy as np

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.geometry import project_box, similarity
from synthtext_ml.core.lockstep import Staged
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.core.sample import Sample
from synthtext_ml.render.block import Block, Row
from synthtext_ml.render.camera import photograph
from synthtext_ml.render.colours import sign_colour
from synthtext_ml.render.fields import flat
from synthtext_ml.render.ink import Ink, Lettering, legible_em
from synthtext_ml.render.labels import follow_curve, labelled
from synthtext_ml.render.legibility import FAINT, TOO_SMALL, Contrast
from synthtext_ml.render.paint import paint
from synthtext_ml.render.style import pick_border, pick_style
from synthtext_ml.render.surroundings import draw_border, draw_wire, with_neighbours
from synthtext_ml.render.textures import Textures
from synthtext_ml.text.scripts import least_legible_em
from synthtext_ml.text.shape import Line
from synthtext_ml.text.writer import Writer

LEAST_THICKNESS = 0.55
"""In ems. Text thinner than this is framed with its baseline, which alone tells - from _ and , from '."""
MOST_CROWDED_TILT = 0.8
"""In thicknesses of the line. With more, whole letters of other lines would show in the corners."""
EDGE = 0.5
"""Pixels that are always left around the ink, for its soft edge."""


def render_crop(
    index: int, line: Line, writer: Writer, dice: Dice, recipe: Recipe, textures: Textures | None
) -> Staged[Sample]:
    block = Block([Row(line)], pick_border(dice, recipe, writer))
    if dice.chance(recipe.layout.curved):
        block.curve(dice)
    least_em = least_legible_em(line.text)
    view, tilt = _pick_view(block, dice, recipe, min(1.2, max(0.3, recipe.words.height / least_em / 1.5 - 0.8)))
    crowded = dice.chance(recipe.words.neighbours) and tilt < MOST_CROWDED_TILT and not (block.bend or block.vertical)
    neighbours = dice.pick(((-1,), (1,), (-1, 1))) if crowded else ()
    to_image, quad, size = _frame(block, view, dice, recipe, neighbours if tilt < 0.2 else ())
    slack = legible_em(block, to_image) / least_em
    if slack < min(1, recipe.words.height / 28):
        raise Rejected(TOO_SMALL)
    yield "rasterize"
    lettering = Lettering(block, to_image)
    ink = lettering.ink(to_image, size)
    painted = with_neighbours(ink, lettering, block.box, to_image, dice, neighbours)
    yield "background"
    if textures:
        image, behind, roughness = textures.background(dice, *size)
    else:
        behind, roughness = sign_colour(dice) if recipe.words.background == "plain" else (255, 255, 255), 0
        image = flat(behind, *size)
    style = pick_style(dice, recipe.style, behind, roughness, lettering.em, ink.is_outlined)
    paint(image, painted, style, behind)
    taken = painted.body
    # A rule beside thin text, such as a dash, would read as more of it.
    if dice.chance(recipe.words.borders) and not (neighbours or block.vertical or _is_thin(block)):
        draw_border(image, taken := taken.copy(), block.box, to_image, dice, style.fill)
    if dice.chance(recipe.words.wires) and len(line.clusters) > 2:
        draw_wire(image, dice, lettering.em)
    yield "camera"
    image = photograph(image, dice, recipe.camera, slack)
    yield "check"
    if not Contrast(image, Ink(ink.fill, taken)).passes(_parts(ink, block.vertical), recipe.style.min_contrast):
        raise Rejected(FAINT)
    word = labelled(line.text, line.clusters, quad, writer.language, line.vertical)
    follow_curve(word, block, line.clusters, block.straight_box, to_image)
    return Sample(index, image, [word], mask=ink.body if recipe.output.masks else None)


def _pick_view(block: Block, dice: Dice, recipe: Recipe, most_tilt: float) -> tuple[np.ndarray, float]:
    """A homography about the block's centre, and how far it lifts one end, in thicknesses of the line."""
    left, top, right, bottom = block.box
    width, height = right - left, bottom - top
    slenderness = max(width, height) / max(min(width, height), LEAST_THICKNESS)
    stretch, shear, slope, recede_x, recede_y = 1.0, 0.0, 0.0, 0.0, 0.0
    if recipe.layout.perspective:
        stretch, shear = math.exp(dice.around(0.4)), dice.around(0.3) / (slenderness if block.vertical else 1)
        recede_x, recede_y = dice.around(0.4) / max(width, 2), dice.around(0.2) / max(height, 2)
    if recipe.layout.angle:
        degrees = dice.uniform(*recipe.layout.angle)
    elif recipe.layout.perspective and not block.vertical and dice.chance(recipe.layout.oblique):
        # From the side and below, letters narrow and the line climbs, while the strokes stay upright.
        stretch, degrees = dice.uniform(0.55, 1.05), dice.around(5)
        slope = dice.uniform(-1, 1) * min(0.3, most_tilt / slenderness)
    else:
        degrees = dice.around(min(18, math.degrees(min(1, most_tilt) / slenderness))) if dice.chance(0.5) else 0
    x, y = (left + right) / 2, (top + bottom) / 2
    view = np.array(
        (
            (stretch, shear, -stretch * x - shear * y),
            (slope, 1, -y - slope * x),
            (recede_x, recede_y, 1 - recede_x * x - recede_y * y),
        )
    )
    tilt = abs(math.radians(degrees) * stretch - slope) * slenderness
    return similarity(degrees=degrees).dot(view) if degrees else view, tilt


def _frame(
    block: Block, view: np.ndarray, dice: Dice, recipe: Recipe, neighbours: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray, tuple[int, int]]:
    """The homography from ems to the crop's pixels, the quad in those, and the crop's size."""
    corners = project_box(block.box, view)
    left, top, right, bottom = block.box
    framed = (
        project_box((left, min(top, -LEAST_THICKNESS), right, max(bottom, 0)), view) if _is_thin(block) else corners
    )
    xs, ys = zip(*framed, strict=True)
    lows, sides = [min(xs), min(ys)], [max(xs) - min(xs), max(ys) - min(ys)]
    across = 0 if block.vertical else 1
    thickness = max(min(block.straight_box[2 + across] - block.straight_box[across], sides[across]), LEAST_THICKNESS)
    least, most = recipe.words.margin
    # Some detectors and labellers cut close on every side, and others leave room.
    spread = (most - least) * min(1, max(0, dice.uniform(-0.1, 2.4)))
    for axis in (0, 1):
        before, after = thickness * (least + spread * dice.random()), thickness * (least + spread * dice.random())
        for side in neighbours if axis == across else ():
            room = thickness * dice.uniform(0.15, 0.38)
            before, after = (room, after) if side < 0 else (before, room)
        shortfall = max(0, (LEAST_THICKNESS if axis == across else LEAST_THICKNESS / 2) - sides[axis])
        lows[axis] -= before + shortfall / 2
        sides[axis] += before + after + shortfall
    scale = (recipe.words.height - 2 * EDGE) / sides[across]
    length = math.ceil(sides[1 - across] * scale + 2 * EDGE)
    size = (recipe.words.height, length) if block.vertical else (length, recipe.words.height)
    left, top = EDGE - lows[0] * scale, EDGE - lows[1] * scale
    quad = np.array([(left + x * scale, top + y * scale) for x, y in corners], np.float32)
    return similarity(scale, x=left, y=top).dot(view), quad, size


def _is_thin(block: Block) -> bool:
    return not block.vertical and block.box[3] - block.box[1] < LEAST_THICKNESS


def _parts(ink: Ink, vertical: bool) -> list[tuple[slice, slice]]:
    """The crop, cut along its length into pieces of about two letters."""
    height, width = ink.fill.shape
    length, thickness = (height, width) if vertical else (width, height)
    count = max(1, round(length / thickness / 1.2))
    cuts = [slice(length * number // count, length * (number + 1) // count) for number in range(count)]
    parts = [(cut, slice(None)) if vertical else (slice(None), cut) for cut in cuts]
    return [part for part in parts if cv2.hasNonZero(ink.fill[part])]
