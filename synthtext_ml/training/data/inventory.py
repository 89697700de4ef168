"""What training data holds: its characters and scripts, its pictures, and a hash of its content."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.pictures import held_out_pictures
from synthtext_ml.core.sample import Word, has_known_language
from synthtext_ml.formats.contents import read_contents, sample_digest
from synthtext_ml.generation.source import Source
from synthtext_ml.metrics.scorer import UNKNOWN_SCRIPTS, true_class
from synthtext_ml.text.unicode.scripts import COMMON, script_of
from synthtext_ml.text.unicode.visual import visual_order
from synthtext_ml.training.data.mix import Part
from synthtext_ml.training.data.samples import Samples, is_endless, read_samples, spread, training_indices

SURVEY = {"words": 2000, "scenes": 100}
LONG_SURVEY = 25
"""How many times as many samples are read from a source that cannot list its alphabet."""
SHORT_SURVEY = 0.25
HASHED_SAMPLES = 4


@dataclass(frozen=True, eq=False)
class Inventory:
    """A source of samples, and what it holds.

    Args:
        samples: A data set or a generator.
        digest: Changes with any of its labels or images.
        pictures: The names of the pictures that training could draw from it.
        held_out: The names of the pictures that it reserves for scoring.
        picture_by_index: Each sample's picture, if that is known without generating it.
    """

    samples: Samples
    digest: str
    pictures: list[str]
    held_out: set[str]
    picture_by_index: list[str]

    @classmethod
    def of(cls, samples: Samples, progress: Progress = silent) -> "Inventory":
        """Read a whole data set, or ask a generator.

        Args:
            samples: A data set or a generator.
            progress: Receives progress reports.
        """
        if not is_endless(samples) and not hasattr(samples, "make_many"):
            contents = read_contents(samples, progress)
            pictures = list(filter(None, dict.fromkeys(contents.pictures)))
            return cls(samples, contents.digest, pictures, held_out_pictures(pictures), contents.pictures)
        digest = hashlib.sha256(manifest.run_id.encode() if (manifest := getattr(samples, "manifest", None)) else b"")
        for sample in filter(None, read_samples(samples, training_indices(samples)[:HASHED_SAMPLES])):
            digest.update(sample_digest(sample))
        chooser = getattr(samples, "photo_chooser", None)
        pictures, held_out = (chooser.pictures, chooser.held_out) if chooser else ([], set())
        drawn = [name for name in pictures if name not in held_out] if is_endless(samples) else pictures
        return cls(samples, digest.hexdigest(), drawn, held_out, [])

    @property
    def identity(self) -> dict[str, Any]:
        """What a run stores, to refuse resuming on other data and to name the difference."""
        recipe = getattr(self.samples, "recipe", None)
        count = len(training_indices(self.samples))
        return {"samples": count, "recipe": recipe and recipe.model_dump(mode="json"), "content": self.digest[:16]}


def find_alphabet(parts: Sequence[Part], wanted: Callable[[Word], bool], progress: Progress) -> tuple[str, ...]:
    """Return the characters in a survey of the labels, and all that a source lists of the scripts seen there.

    Args:
        parts: The sources.
        wanted: Selects the words that count.
        progress: Receives progress reports.
    """
    alphabet: set[str] = set()
    for part in parts:
        listed = getattr(part.samples, "alphabet", "")
        seen: set[str] = set()
        for word in _survey(part, 1 if listed else LONG_SURVEY, progress):
            if wanted(word) and not word.ignore:
                seen.update(visual_order(word.text))
        scripts = {COMMON, *map(script_of, seen)}
        alphabet |= seen | {character for character in listed if script_of(character) in scripts}
    return tuple(sorted(alphabet))


def find_scripts(parts: Sequence[Part], wanted: Callable[[Word], bool], progress: Progress) -> tuple[str, ...]:
    """Return the script classes in a survey of the labels.

    Args:
        parts: The sources.
        wanted: Selects the words that count.
        progress: Receives progress reports.
    """
    scripts = {true_class(word) for part in parts for word in _survey(part, 1, progress) if wanted(word)}
    return tuple(sorted(scripts - set(UNKNOWN_SCRIPTS)))


def find_languages(parts: Sequence[Part], wanted: Callable[[Word], bool], progress: Progress) -> tuple[str, ...]:
    """Return the languages of the generators, and the known ones in a short survey of other sources' labels.

    Args:
        parts: The sources.
        wanted: Selects the words that count.
        progress: Receives progress reports.
    """
    words: list[Word] = []
    for part in parts:
        if isinstance(part.samples, Source):
            languages = (sampler.language for sampler in part.samples.text.samplers)
            words += (Word("", np.empty(0), language.script, language.tag, "") for language in languages)
        else:
            words += _survey(part, SHORT_SURVEY, progress)
    return tuple(sorted({word.language for word in words if wanted(word) and has_known_language(word)}))


def _survey(part: Part, times: float, progress: Progress) -> Iterator[Word]:
    count = round(times * SURVEY[part.samples.kind])
    indices = part.indices[:count] if is_endless(part.samples) else spread(part.indices, count)
    for done, sample in enumerate(read_samples(part.samples, indices), 1):
        yield from sample.words if sample else ()
        progress("Surveying labels", done, len(indices))
