"""Building blocks of the small networks."""

from torch import Tensor, nn

Pair = int | tuple[int, int]


def conv(inputs: int, outputs: int, kernel: Pair = 3, stride: Pair = 1, padding: Pair | None = None) -> nn.Sequential:
    """A convolution, batch norm and ReLU. By default the padding keeps the size."""
    if padding is None:
        padding = kernel // 2 if isinstance(kernel, int) else (kernel[0] // 2, kernel[1] // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, channels: int, kernel: Pair = 3) -> None:
        super().__init__()
        self.branch = conv(channels, channels, kernel)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.branch(features)


class CropTrunk(nn.Sequential):
    """From grey crops of height 32 to one feature for every four columns."""

    channels = 192

    def __init__(self) -> None:
        super().__init__(
            conv(1, 32, 5, 2),
            conv(32, 64, stride=2),
            Residual(64),
            conv(64, 128, stride=(2, 1)),
            Residual(128),
            conv(128, self.channels, (4, 1), padding=0),
            Residual(self.channels, (1, 3)),
            Residual(self.channels, (1, 3)),
            Residual(self.channels, (1, 3)),
        )
