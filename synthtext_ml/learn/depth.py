"""Training the depth net's head on the features of its frozen backbone."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.paths import claim_folder
from synthtext_ml.learn.depth_data import DepthFrame, LabelledPhoto, depth_frames, has_depth, labelled_photos
from synthtext_ml.learn.depth_views import random_view
from synthtext_ml.learn.dinov2 import pretrained_net
from synthtext_ml.learn.trainer import fit
from synthtext_ml.scene.depth_net import DepthNet, Outputs
from synthtext_ml.scene.model_file import MODEL_NAME, model_file
from synthtext_ml.scene.predictor import choose_device, fastest_dtype, input_size
from synthtext_ml.scene.weights import load_net, save_net

BATCH = 12
LEARNING_RATE = 2e-3
VIEWS_PER_PHOTO = 4
MAX_VIEWS = 4200
"""Each view's features take 1.3 MB of memory."""

Source = DepthFrame | LabelledPhoto


def train_depth(
    data: Sequence[Path],
    out: Path,
    *,
    steps: int,
    labels: Path | None = None,
    init: Path | None = None,
    device: str = "auto",
    seed: int = 0,
    progress: Progress = silent,
) -> list[float]:
    """Write a trained model into the new or empty folder `out`, and return each step's loss."""
    sources = _sources(data, labels)
    processor = choose_device(device)
    claim_folder(out)
    torch.manual_seed(seed)
    net = (load_net(model_file(init)) if init else pretrained_net()).to(processor)
    count = min(VIEWS_PER_PHOTO * len(sources), MAX_VIEWS, steps * BATCH)
    features, targets = _encode_views(net, sources, count, np.random.default_rng(seed), progress)
    # bfloat16 needs no loss scaling, as float16 would.
    dtype = torch.bfloat16 if fastest_dtype(processor) == torch.bfloat16 else torch.float32

    def next_loss() -> Tensor:
        batch = torch.randint(count, (BATCH,))
        with torch.autocast(processor.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            outputs = net.head(features[batch].to(processor, dtype).permute(0, 3, 1, 2))
        return depth_loss(outputs, *(values[batch].to(processor) for values in targets))

    losses = fit(net.head, next_loss, steps, LEARNING_RATE, progress)
    save_net(net, out / MODEL_NAME)
    return losses


def depth_loss(outputs: Outputs, normals: Tensor, trust: Tensor, log_depth: Tensor, surface: Tensor) -> Tensor:
    chord = ((outputs.normals - normals.permute(0, 3, 1, 2)).square().sum(1) + 1e-4).sqrt()
    measured = log_depth.isfinite()
    error = outputs.log_depth - log_depth.nan_to_num()
    scale_error = (error * measured).sum((1, 2), keepdim=True) / measured.sum((1, 2), keepdim=True).clamp(min=1)
    entropy = functional.binary_cross_entropy_with_logits(outputs.surface_logit, surface.nan_to_num(), reduction="none")
    return (
        _mean(chord, trust) + _mean((error - scale_error).abs(), measured) / 2 + _mean(entropy, surface.isfinite()) / 2
    )


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def _sources(data: Sequence[Path], labels: Path | None) -> list[Source]:
    sources: list[Source] = []
    for folder in data:
        sources += labelled_photos(folder, labels) if labels and not has_depth(folder) else depth_frames(folder)
    if not any(isinstance(source, DepthFrame) for source in sources):
        raise InputError("None of the data has measured depth. Add a folder of depth frames.")
    return sources


@torch.no_grad()
def _encode_views(
    net: DepthNet, sources: Sequence[Source], count: int, rng: np.random.Generator, progress: Progress
) -> tuple[Tensor, list[Tensor]]:
    """The backbone's channels-last features for `count` views, and each kind of target stacked."""
    device = net.backbone.positions.device
    backbone = deepcopy(net.backbone).to(fastest_dtype(device))
    size = input_size(4, 3, net.architecture.patches)
    features, targets = torch.empty(0), []
    for index, choice in enumerate(np.resize(rng.permutation(len(sources)), count).tolist()):
        image, target = random_view(sources[choice], size, rng)
        encoded = backbone(torch.from_numpy(image)[None].to(device))[0].permute(1, 2, 0)
        if index == 0:
            features = torch.empty(count, *encoded.shape, dtype=torch.bfloat16)
        features[index] = encoded
        targets.append(target)
        progress("Encoding photos", index + 1, count)
    return features, [torch.from_numpy(np.stack(maps)) for maps in zip(*targets, strict=True)]
