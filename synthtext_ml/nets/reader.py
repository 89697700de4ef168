"""End-to-end reading: detect, crop, identify the script, transcribe, and reject what is not text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from PIL import Image

from synthtext_ml.core.alphabet import load_alphabet
from synthtext_ml.core.errors import InputError
from synthtext_ml.core.geometry import whole_image
from synthtext_ml.core.paths import bundled
from synthtext_ml.core.photo_files import MAX_PIXELS, decode_photo, read_whole_photo
from synthtext_ml.core.prediction import PredictedWord
from synthtext_ml.core.rectify import crop_quad
from synthtext_ml.metrics.scorer import script_class
from synthtext_ml.nets.cropped_words import MAX_CROP_SIDE, is_one_word
from synthtext_ml.nets.detection.line_grouping import group_lines
from synthtext_ml.nets.detection.predictor import combine, detect
from synthtext_ml.nets.device import choose_device
from synthtext_ml.nets.kinds import DETECTORS, ModelKind
from synthtext_ml.nets.model import Model, load_models, models_in, run_path
from synthtext_ml.nets.recognition.decoder import Reading, Recognizer
from synthtext_ml.nets.script_predictor import ScriptClassifier
from synthtext_ml.text.unicode.scripts import COMMON, is_wide, label_script

Location = str | PathLike[str]
Photo = Location | np.ndarray | Image.Image

MIN_SIZE, MAX_SIZE = 32, 8192


class Reader:
    """Reads the words in photos, with the bundled models or those of training runs.

    >>> import numpy as np
    >>> Reader(scripts=["Latn"])(np.full((64, 64, 3), 255, np.uint8))
    []

    Args:
        models: Run folders or model files. Several detectors are combined. A bundled model fills each role that
            none of them does, except that a recognizer of your own gets no script classifier.
        alphabet: If given, the recognizer outputs only these characters, or those of this file.
        scripts: If given, it outputs only these ISO 15924 scripts, with digits, symbols and any `alphabet`.
        size: The longer side, in pixels, to which a photo is resized for detection. By default its own, up to 1,280.
        thresholds: Values that replace the models' own, such as `{"text_confidence": 0.8}`.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps". "auto" is CUDA if it works, and otherwise the CPU.
        tta: Whether a word that scores low is read again with test-time augmentation, which takes nine times as long.
        lines: Whether the words in a photo are grouped into lines, which come in reading order.
    """

    def __init__(
        self,
        models: Location | Iterable[Location | Model] = (),
        *,
        alphabet: str = "",
        scripts: Sequence[str] = (),
        size: int | None = None,
        thresholds: Mapping[str, float] | None = None,
        device: str = "auto",
        tta: bool = False,
        lines: bool = False,
    ) -> None:
        if size is not None and not MIN_SIZE <= size <= MAX_SIZE:
            raise InputError(f"The detection size cannot be {size}. Give {MIN_SIZE} to {MAX_SIZE} pixels.")
        for name, value in (thresholds or {}).items():
            if not 0 <= value < math.inf:
                raise InputError(f"The threshold {name} cannot be {value}. Give a number from 0 up.")
        scripts = scripts.replace(",", " ").split() if isinstance(scripts, str) else scripts
        given = [models] if isinstance(models, str | PathLike) else list(models)
        self._models, given_kinds = _open_models(given, device)
        self._tta = tta
        self.lines = lines
        """Whether it gives lines in place of words."""
        self.runs = [run_path(run) for run in given if not isinstance(run, Model)]
        """The run folders and model files that were given."""
        self._size, self._overrides = size, dict(thresholds or {})
        known = sorted({name for model in self._models for name in model.spec.thresholds})
        if unknown := sorted(set(self._overrides) - set(known)):
            raise InputError(f"The models have no threshold {unknown[0]}. They have: {', '.join(known) or 'none'}.")
        self._detectors = [model for model in self._models if model.spec.kind in DETECTORS]
        classifier, recognizer = self._only("script-id"), self._only("recognizer")
        if (alphabet or scripts) and not recognizer:
            raise _missing("recognizer")
        self._classifier = ScriptClassifier(classifier) if classifier else None
        self._recognizer = Recognizer(recognizer, load_alphabet(alphabet), scripts) if recognizer else None
        self._min_confidence = recognizer.thresholds(self._overrides)["text_confidence"] if recognizer else 0
        labels = recognizer.spec.labels if recognizer and classifier else ()
        self._written = {script_class(label_script(label)) for label in labels}
        # A classifier that is given alone is what the user wants to run, or to score.
        self._identifies_by_reading = "recognizer" in given_kinds or "script-id" not in given_kinds

    def __call__(self, photo: Photo) -> list[PredictedWord]:
        """Return a photo's words, each with `text`, `script`, `quad` and `confidence`, highest confidence first.

        Args:
            photo: A path, a Pillow image or an RGB uint8 array. It may also be a cropped word or line.
        """
        if not self._recognizer:
            raise _missing("recognizer")
        return self.spot(photo)

    def detect(self, image: Photo) -> list[PredictedWord]:
        """Return the word boxes in a photo, with no text or script.

        Args:
            image: A path, a Pillow image or an RGB uint8 array.
        """
        return self._arranged(self._detect(as_image(image)))

    def spot(self, image: Photo) -> list[PredictedWord]:
        """Return the word boxes with their scripts. A recognizer, if any, adds the text and drops what it cannot read.

        Args:
            image: A path, a Pillow image or an RGB uint8 array.
        """
        image = as_image(image)
        words = self._detect(image)
        if self._recognizer:
            words = self._read(self._recognizer, image, words)
        if self._classifier or not self._recognizer:
            predictions = self._classify([crop_quad(image, word.quad) for word in words])
            for word, predicted in zip(words, predictions, strict=True):
                word.script = self._agreed_script(word.text, predicted.script)
        return self._arranged(words)

    def identify(self, crops: Iterable[Photo]) -> list[PredictedWord]:
        """Return the script of each word crop: that of its transcription if that is sure, and else the classifier's.

        Args:
            crops: Paths, Pillow images or RGB uint8 arrays.
        """
        images = list(map(as_image, crops))
        predictions = self._classify(images)
        if self._recognizer and self._identifies_by_reading:
            for predicted, reading in zip(predictions, self._recognizer(images, self._tta), strict=True):
                own = self._agreed_script(reading.text, predicted.script)
                if self._is_text(reading) and own != predicted.script:
                    predicted.script, predicted.confidence = own, reading.probability
        return predictions

    def transcribe(self, crops: Iterable[Photo]) -> list[PredictedWord]:
        """Return the text of each word crop, with the probability that it is right as its `confidence`.

        Args:
            crops: Paths, Pillow images or RGB uint8 arrays.
        """
        if not self._recognizer:
            raise _missing("recognizer")
        readings = self._recognizer(list(map(as_image, crops)), self._tta)
        return [PredictedWord(confidence=reading.probability, text=reading.text) for reading in readings]

    def _detect(self, image: np.ndarray) -> list[PredictedWord]:
        if not self._detectors:
            raise _missing("east")
        return combine([detect(model, image, self._size, self._overrides) for model in self._detectors])

    def _arranged(self, words: list[PredictedWord]) -> list[PredictedWord]:
        return group_lines(words) if self.lines else sorted(words, key=lambda word: -word.confidence)

    def _read(self, recognizer: Recognizer, image: np.ndarray, boxes: list[PredictedWord]) -> list[PredictedWord]:
        """The boxes that can be read or, if it gives more characters that are right, a small image as one word."""
        readings = recognizer.read_any_way_up([crop_quad(image, box.quad) for box in boxes], self._tta)
        found = [(box, reading) for box, reading in zip(boxes, readings, strict=True) if self._is_text(reading)]
        if min(image.shape[:2]) <= MAX_CROP_SIDE:
            (whole,) = recognizer([image], self._tta)
            if self._is_text(whole) and is_one_word(whole, found, self._min_confidence):
                found = [(PredictedWord(whole_image(*image.shape[1::-1])), whole)]
        return [_with_reading(box, reading) for box, reading in found]

    def _is_text(self, reading: Reading) -> bool:
        return bool(reading.text) and reading.character_confidence >= self._min_confidence

    def _classify(self, crops: list[np.ndarray]) -> list[PredictedWord]:
        if not self._classifier:
            raise _missing("script-id")
        return self._classifier(crops)

    def _agreed_script(self, text: str, classified: str) -> str:
        """The text's script. The classifier decides among the forms of Han, and for a script that cannot be read."""
        if not text or classified not in {*self._written, COMMON}:
            return classified
        return script_class(label_script(text, classified), text)

    def _only(self, kind: ModelKind) -> Model | None:
        models = [model for model in self._models if model.spec.kind == kind]
        if len(models) > 1:
            raise InputError(f"{len(models)} models are a {kind}, and only detectors can be combined. Give one.")
        return models[0] if models else None


def as_image(photo: Photo) -> np.ndarray:
    """Return a photo as an upright RGB uint8 array.

    Args:
        photo: A path, a Pillow image, or an array that is already such.
    """
    if isinstance(photo, Image.Image):
        return decode_photo(photo, MAX_PIXELS, enlarge=False)
    if not isinstance(photo, np.ndarray):
        return read_whole_photo(Path(photo))
    if photo.dtype != np.uint8 or photo.ndim != 3 or photo.shape[2] != 3 or not photo.size:
        raise InputError(f"A photo must be RGB uint8 of shape (height, width, 3), not {photo.dtype} {photo.shape}.")
    return photo


def _open_models(given: Iterable[Location | Model], device: str) -> tuple[list[Model], set[ModelKind]]:
    """The given models and a bundled one for each role that none of them fills; and the kinds of the given ones."""
    given = list(given)
    ready = [model for model in given if isinstance(model, Model)]
    loaded = [model for run in given if not isinstance(run, Model) for model in load_models(run_path(run))]
    kinds = {model.spec.kind for model in ready + loaded}
    if not ready:
        roles = set(map(_role, kinds))
        if "recognizer" in roles:
            # It may read a script that the bundled classifier does not know, so its transcriptions give the script.
            roles.add("script-id")
        loaded += [Model.load(path) for path in models_in(bundled("models")) if _role(path.stem) not in roles]
    return ready + [model.to(choose_device(device)) for model in loaded], kinds


def _role(kind: str) -> str:
    return "detector" if kind in DETECTORS else kind


def _missing(kind: ModelKind) -> InputError:
    return InputError(
        f"This needs a {_role(kind)} model, and none is given or bundled. "
        f"Train one with `synthtext-ml train {kind} DATA --out RUN`, and give RUN among the models."
    )


def _with_reading(word: PredictedWord, reading: Reading) -> PredictedWord:
    script, turns = label_script(reading.text), reading.turns
    # Vertical text has upright characters. A rotated line starts at another corner.
    quad = word.quad if turns == 1 and is_wide(reading.text[0]) else np.roll(word.quad, -turns, 0)
    return PredictedWord(quad, word.confidence * reading.probability, script, reading.text)
