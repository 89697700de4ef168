"""One line of text as a cropped word."""

import cv2

from synthtext_ml.core.dice import Dice
from synthtext_ml.core.errors import Rejected
from synthtext_ml.core.lockstep import Staged
from synthtext_ml.core.recipe import Recipe
from synthtext_ml.core.sample import Sample
from synthtext_ml.render.block import Block, Row
from synthtext_ml.render.camera import photograph
from synthtext_ml.render.colours import sign_colour
from synthtext_ml.render.fields import flat
from synthtext_ml.render.framing import frame, is_thin, pick_view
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

MOST_CROWDED_TILT = 0.8
"""In thicknesses of the line. With more, whole letters of other lines would show in the corners."""


def render_crop(
    index: int, line: Line, writer: Writer, dice: Dice, recipe: Recipe, textures: Textures | None
) -> Staged[Sample]:
    block = Block([Row(line)], pick_border(dice, recipe, writer))
    if dice.chance(recipe.layout.curved):
        block.curve(dice)
    least_em = least_legible_em(line.text)
    view, tilt = pick_view(block, dice, recipe, least_em)
    crowded = dice.chance(recipe.words.neighbours) and tilt < MOST_CROWDED_TILT and not (block.bend or block.vertical)
    neighbours = dice.pick(((-1,), (1,), (-1, 1))) if crowded else ()
    to_image, quad, size = frame(block, view, dice, recipe, neighbours if tilt < 0.2 else ())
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
    if dice.chance(recipe.words.borders) and not (neighbours or block.vertical or is_thin(block)):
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


def _parts(ink: Ink, vertical: bool) -> list[tuple[slice, slice]]:
    """The crop, cut along its length into pieces of about two letters."""
    height, width = ink.fill.shape
    length, thickness = (height, width) if vertical else (width, height)
    count = max(1, round(length / thickness / 1.2))
    cuts = [slice(length * number // count, length * (number + 1) // count) for number in range(count)]
    parts = [(cut, slice(None)) if vertical else (slice(None), cut) for cut in cuts]
    return [part for part in parts if cv2.hasNonZero(ink.fill[part])]
