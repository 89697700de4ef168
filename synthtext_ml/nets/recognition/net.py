"""The CTC recognizer."""

from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional

from synthtext_ml.nets.backbones.layers import CropTrunk, Residual, conv
from synthtext_ml.nets.recognition.attention import LineAttention
from synthtext_ml.nets.recognition.preprocess import HEIGHT, InputFormat
from synthtext_ml.nets.recognition.rectifier import Rectifier

FRAME_WIDTH = 4
RECTIFIED = InputFormat(48, is_rectified=True)
"""Higher than the line that is read, since tilted text fills only a part of its crop."""
LARGE_CHANNELS = 256


class TrainingOutputs(NamedTuple):
    """The logits, the lines that they were read from, and the text's edges if the network predicts them."""

    logits: Tensor
    lines: Tensor
    edges: Tensor | None


class RecognizerNet(nn.Module):
    """The recognizer.

    Args:
        size: "paper" for E2E-MLT's Table 2, the size of a `CropTrunk`, or "large", which straightens the text first.
        characters: The size of the alphabet.
    """

    def __init__(self, size: str, characters: int) -> None:
        super().__init__()
        self.inputs = RECTIFIED if size == "large" else InputFormat()
        self.rectifier = Rectifier(HEIGHT) if self.inputs.is_rectified else None
        self.trunk = _paper_trunk() if size == "paper" else _large_trunk() if size == "large" else CropTrunk(size)
        channels = {"paper": 512, "large": LARGE_CHANNELS}.get(size, CropTrunk.channels)
        self.classes = nn.Linear(channels, 1 + characters)

    def forward(self, crops: Tensor, classes: Tensor | None = None) -> Tensor | TrainingOutputs:
        """Return logits (n, width / 4, 1 + characters). Class 0 is the CTC blank.

        Args:
            crops: A batch from `inputs`.
            classes: In training, the classes whose logits are wanted. The result is then all that the loss needs.
        """
        lines, edges = self.rectifier(crops) if self.rectifier else (crops, None)
        logits = self.classify(lines, classes)
        return logits if classes is None else TrainingOutputs(logits, lines, edges)

    def classify(self, lines: Tensor, classes: Tensor | None) -> Tensor:
        """Return the logits of text that is straight already.

        Args:
            lines: Gray lines (n, 1, 32, width).
            classes: If given, only the logits of these classes are computed.
        """
        frames = self.trunk(lines).squeeze(2).transpose(1, 2)
        chosen = slice(None) if classes is None else classes
        return functional.linear(frames, self.classes.weight[chosen], self.classes.bias[chosen]).float()


def _large_trunk() -> nn.Sequential:
    wide = LARGE_CHANNELS
    return nn.Sequential(
        conv(1, 32, 5, 2),
        conv(32, 64, stride=2),
        Residual(64),
        conv(64, 128, stride=(2, 1)),
        Residual(128),
        conv(128, wide, (4, 1), padding=0),
        Residual(wide, (1, 3)),
        Residual(wide, (1, 3)),
        LineAttention(wide),
        Residual(wide, (1, 3), 2),
        Residual(wide, (1, 3)),
    )


def _paper_trunk() -> nn.Sequential:
    layers: list[nn.Module] = []
    inputs = 1
    for channels, count, pool in ((32, 2, (2, 2)), (64, 3, (2, 2)), (128, 3, (2, 1)), (256, 3, (2, 1)), (512, 3, None)):
        for number in range(1, count + 1):
            # The table ends at height 2 and then shows height 1. As in the authors' later code, a 2x3 kernel does it.
            kernel, padding = ((2, 3), (0, 1)) if not pool and number == count else ((3, 3), (1, 1))
            convolution = nn.Conv2d(inputs, channels, kernel, padding=padding, bias=False)
            layers += [convolution, nn.InstanceNorm2d(channels, affine=True), nn.ReLU()]
            inputs = channels
        layers.append(nn.MaxPool2d(pool) if pool else nn.Dropout(0.2))
    return nn.Sequential(*layers)
