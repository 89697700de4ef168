"""The script classifier."""

from torch import Tensor, nn

from synthtext_ml.nets.backbones.layers import CropTrunk
from synthtext_ml.nets.backbones.vgg import vgg16
from synthtext_ml.nets.recognition.preprocess import InputFormat


class ScriptNet(nn.Module):
    """The script classifier.

    Args:
        size: "paper" for E2E-MLT's Table 1, or the size of a `CropTrunk`.
        scripts: The number of classes.
    """

    def __init__(self, size: str, scripts: int) -> None:
        super().__init__()
        paper = size == "paper"
        self.inputs, channels = (InputFormat(64), 512) if paper else (InputFormat(), CropTrunk.channels)
        self.trunk = vgg16(1) if paper else CropTrunk(size)
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(channels, channels), nn.ReLU(), nn.Dropout(0.5 * paper))
        self.classes = nn.Linear(channels, scripts)

    def forward(self, crops: Tensor) -> Tensor:
        """Return logits (n, scripts).

        Args:
            crops: Gray crops (n, 1, height, any width).
        """
        return self.classes(self.hidden(self.trunk(crops).mean((2, 3)))).float()
