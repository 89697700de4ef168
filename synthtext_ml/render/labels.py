"""The words of a block, with their quads."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np

from synthtext_ml.core.geometry import Box, bounds, box_quads, project
from synthtext_ml.core.sample import Word
from synthtext_ml.render.block import Block
from synthtext_ml.text.languages import Language
from synthtext_ml.text.scripts import label_script
from synthtext_ml.text.shape import Cluster, Line


@dataclass(slots=True)
class FlatWord:
    text: str
    row: int
    clusters: list[Cluster]
    spans: list[tuple[int, int]]
    boxes: list[Box]
    box: Box


def flat_words(block: Block) -> list[FlatWord]:
    """The words in reading order, before the block is bent or placed."""
    words = []
    for number, row in enumerate(block.rows):
        for start, end, clusters in _split(row.line):
            cuts = [0, *(cluster.start - start for cluster in clusters[1:]), end - start]
            boxes = row.boxes(clusters, block.outline)
            text = row.line.text[start:end]
            words.append(FlatWord(text, number, clusters, list(pairwise(cuts)), boxes, bounds(boxes)))
    return words


def placed_words(block: Block, flat: list[FlatWord], to_image: np.ndarray, language: Language) -> list[Word]:
    boxes = np.array([box for word in flat for box in word.boxes])
    cluster_quads = project(block.bend.quads(boxes) if block.bend else box_quads(boxes), to_image).astype(np.float32)
    quads = project(box_quads(np.array([word.box for word in flat])), to_image).astype(np.float32)
    words, first = [], 0
    for word, quad in zip(flat, quads, strict=True):
        own = slice(first, first := first + len(word.boxes))
        script = label_script(word.text, language.script)
        placed = Word(word.text, quad, script, language.tag, font_names(word.clusters), block.vertical, line=word.row)
        placed.cluster_spans, placed.cluster_quads = np.array(word.spans, np.int32), cluster_quads[own]
        if block.bend:
            strips = block.rows[word.row].ink_strips(word.clusters, block.outline)
            placed.quad = project(block.bend.enclose(strips), to_image).astype(np.float32)
            placed.polygon = project(block.bend.polygon(word.box), to_image).astype(np.float32)
        words.append(placed)
    return words


def font_names(clusters: list[Cluster]) -> str:
    return " + ".join(dict.fromkeys([cluster.font.name for cluster in clusters]))


def _split(line: Line) -> Iterator[tuple[int, int, list[Cluster]]]:
    """The start, end and clusters of each stretch that no space parts, either in the text or as it is seen.

    The two differ where bidi moves punctuation away from its word: "abc def!" may be seen as "!abc def".
    """
    text = line.text
    in_order = sorted(line.clusters, key=attrgetter("start"))
    groups = [list(group) for _, group in groupby(in_order, lambda c: (c.word, text.count(" ", 0, c.start)))]
    end = 0
    for clusters, following in zip(groups, [*(group[0].start for group in groups[1:]), len(text)], strict=True):
        start = end + (text[end] == " ")
        space = text.find(" ", start, following)
        end = following if space < 0 else space
        yield start, end, clusters
