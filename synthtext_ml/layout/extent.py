"""Making room in a crop for what stands around its text and is not in its label."""

from synthtext_ml.core.geometry import Box, bounds
from synthtext_ml.layout.block import TextBlock
from synthtext_ml.layout.framing import View, is_thin


def is_plain_row(view: View) -> bool:
    """Return whether the text of `view` is a straight row, and too high for what is beside it to read as more."""
    block = view.block
    return not (block.vertical or block.bend or view.is_tall or is_thin(block))


def extent_of(block: TextBlock) -> Box:
    """Return the box around `block` and what has been put beside it so far."""
    return block.extent or block.box


def surround(view: View, taken: Box, shown: Box | None = None) -> None:
    """Add the box `taken` to the extent of the text of `view`, and widen the margins until the crop holds `shown`.

    By default it holds all that is taken.
    """
    block, thickness = view.block, view.thickness
    block.extent, block.has_neighbors = bounds([extent_of(block), taken]), True
    (left, top, right, bottom), (start, upper, end, lower) = block.box, shown or taken
    needed = (left - start) * view.stretch, top - upper, (end - right) * view.stretch, lower - bottom
    view.margins[:] = [max(margin, reach / thickness) for margin, reach in zip(view.margins, needed, strict=True)]
