"""Changes to a recipe that may bring each trait of its crops nearer to that of real ones."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import ImageColor

from synthtext_ml.core.settings import Palette
from synthtext_ml.evaluation.comparison.crop_set import CropSet
from synthtext_ml.generation.words import Words
from synthtext_ml.layout.colors import luminance
from synthtext_ml.metrics.appearance import HEIGHT
from synthtext_ml.metrics.scorer import script_class
from synthtext_ml.text.corpus.bundle import bundled_tag
from synthtext_ml.text.corpus.tags import likely_subtags, script_of_tag, undetermined

Settings = dict[str, Any]
"""Values under their settings' dotted names."""

RARE_SCRIPT = 0.02
HEIGHTS = (16, 128)
COLOR_PAIRS = 16
MAX_LEAST_BLUR = 0.8
"""At a height of 32. The bottom of a blur's range is obeyed even by small text, so it must leave that legible."""


@dataclass(frozen=True)
class Adjustment:
    """A group of traits that the same settings govern.

    Args:
        traits: Their names.
        settings: The main settings that govern them.
        propose: Given the source, the real crops and the generated ones, it yields changes to try.
    """

    traits: tuple[str, ...]
    settings: tuple[str, ...]
    propose: Callable[[Words, CropSet, CropSet], Iterator[Settings]]


def _languages(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    scripts = Counter(real.values("script"))
    weights: dict[str, int] = {}
    for script, count in scripts.most_common():
        usual = bundled_tag(likely_subtags(undetermined(script)).partition("_")[0])
        named = [*source.recipe.languages, *source.recipe.language_folders]
        tags = _written_in(script, named) or _written_in(script, [usual])
        if count >= RARE_SCRIPT * scripts.total():
            weights |= {tag: max(1, round(100 * count / scripts.total() / len(tags))) for tag in tags}
    if weights:
        yield {"languages": ",".join(f"{tag}={weight}" if len(weights) > 1 else tag for tag, weight in weights.items())}


def _written_in(script: str, tags: list[str]) -> list[str]:
    return [tag for tag in dict.fromkeys(tags) if tag and script_class(script_of_tag(tag)) == script]


def _letter_case(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    cases = Counter(real.values("case"))
    settings: Settings = {"text.patterns": round(cases["no letters"] / cases.total(), 2)}
    if cased := cases["upper"] + cases["title"] + cases["lower"]:
        settings |= {f"text.{case}": 100 * cases[case] // cased / 100 for case in ("upper", "title")}
    yield settings
    if settings["text.patterns"] > 0.5:
        yield settings | {"text.pattern_kinds": ["number"]}


def _length(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    if real.values("length"):
        lengths = real.quantiles("length", 0.03, 0.97)
    else:
        per_aspect = generated.quantiles("length", 0.5) / generated.quantiles("aspect", 0.5)
        lengths = real.quantiles("aspect", 0.1, 0.9) * per_aspect
    bounds = lengths.round().clip(1, 200).astype(int).tolist()
    if source.makes_lines:
        yield {"lines.characters": bounds}
        yield {"lines.characters": bounds, "lines.words": [1, 50]}
        return
    yield {"text.length": bounds}
    if lengths.mean() > generated.quantiles("length", 0.5):
        yield {"text.length": bounds, "text.brief": 0}
        # Short texts are the commonest, and fill the bottom of any range.
        yield {"text.length": [min(bounds[0] + 1, bounds[1]), bounds[1]]}


def _height(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    yield {"words.height": int(real.quantiles("size", 0.5).clip(*HEIGHTS).round().item())}


def _margins(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    """Tilts and neighbors add to the measured margins, so the range is moved by the difference, not set to them."""
    real_ends, generated_ends = (
        np.mean([crops.quantiles(trait, 0.15, 0.85) for trait in ("side_margin", "top_margin")], 0)
        for crops in (real, generated)
    )
    yield {"words.margin": _range(source.recipe.words.margin + real_ends - generated_ends, 0, 1)}


def _width(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    ratio = real.quantiles("character_width", 0.5) / generated.quantiles("character_width", 0.5)
    now = source.recipe.active_effects("words").get("words.stretched")
    usual = np.prod(vars(now)["width"]) ** (now.share / 2) if now else 1
    yield {"words.stretched.share": 1, "words.stretched.width": _range(usual * ratio * (0.85, 1.18), 0.4, 3)}
    if ratio > 1:
        yield {"layout.oblique": 0}


def _colors(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    style = source.recipe.style
    own = style.colours if isinstance(style.colours, Palette) else Palette()
    cleared: Settings = {f"style.colours.{part}": [] for part in ("text", "background") if getattr(own, part)}
    # The camera takes away some of the paint's contrast. How much shows once the recipe has pairs.
    painted = np.median(list(map(_contrast, own.pairs))) if own.pairs else 0
    gain = max(1, float(painted / max(1, generated.quantiles("contrast", 0.5).item())))
    pairs = [pair for pair in real.color_pairs(COLOR_PAIRS, gain) if _contrast(pair) > 1.5 * style.min_contrast]
    if pairs:
        yield cleared | {"style.colours.pairs": pairs}
    is_fainter = real.quantiles("contrast", 0.5) < generated.quantiles("contrast", 0.5)
    if style.colours == "natural":
        yield {"style.faded": 0.7 if is_fainter else 0}


def _contrast(pair: Sequence[str]) -> float:
    text, background = (luminance(ImageColor.getrgb(code)[:3]) for code in pair)
    return abs(text - background)


def _blur(source: Words, real: CropSet, generated: CropSet) -> Iterator[Settings]:
    low, high = real.quantiles("blur", 0.15, 0.9)
    sigma = _range(np.array((min(low, MAX_LEAST_BLUR), high)) * source.recipe.words.height / HEIGHT, 0.1, 32)
    share = round(float(np.mean(np.array(real.values("blur")) > 0.3)), 2)
    settings = {"camera.blur.share": share, "camera.blur.sigma": sigma}
    yield settings
    if real.quantiles("blur", 0.5) < generated.quantiles("blur", 0.5):
        yield settings | {"camera.low_resolution": 0, "camera.motion": 0}


def _range(ends: np.ndarray, least: float, most: float) -> list[float]:
    return sorted(ends.clip(least, most).round(2).tolist())


ADJUSTMENTS = (
    Adjustment(("script",), ("languages",), _languages),
    Adjustment(("case",), ("text.upper", "text.title", "text.patterns"), _letter_case),
    Adjustment(("length", "aspect"), ("text.length",), _length),
    Adjustment(("size",), ("words.height",), _height),
    Adjustment(("side_margin", "top_margin"), ("words.margin",), _margins),
    Adjustment(("character_width",), ("words.stretched", "fonts"), _width),
    Adjustment(("blur",), ("camera.blur", "camera.low_resolution"), _blur),
    Adjustment(("contrast", "polarity", "brightness", "chroma"), ("style.colours", "style.faded"), _colors),
)
"""In the order of trying, since each changes what the later ones measure."""
