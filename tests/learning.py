"""What the tests of training and reading share."""

from dataclasses import dataclass

import cv2
import numpy as np
from typer.testing import CliRunner

import synthtext_ml as st
from synthtext_ml.cli.main import app
from synthtext_ml.core.geometry import box_quads


@dataclass
class Listed:
    kind: str
    samples: list

    def __len__(self):
        return len(self.samples)

    def __getitem__(self, index):
        return self.samples[index]


def crop(text, width=64, script="Latn", language="en"):
    image = np.full((32, width, 3), 255, np.uint8)
    cv2.putText(image, text, (2, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0, 0, 0))
    return st.Sample(0, image, [st.Word(text, box_quads(np.array([[0, 0, width, 32]]))[0], script, language, "")])


def crops(*texts):
    return Listed("words", [crop(text, 16 * len(text) + 8) for text in texts])


def options(steps):
    return st.Options(steps, workers=0, device="cpu")


def run(*arguments):
    """A command's standard output. It runs in this process, which has already paid for importing torch."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout
