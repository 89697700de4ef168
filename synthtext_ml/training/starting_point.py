"""The weights that training starts from."""

import hashlib
import unicodedata
from pathlib import Path

import torch

from synthtext_ml.core.errors import InputError
from synthtext_ml.nets.kinds import DETECTORS
from synthtext_ml.nets.model import Model, ModelKind, Spec, load_models
from synthtext_ml.nets.pretrained import load_imagenet_resnet, load_imagenet_vgg

NEW_LETTER_PENALTY = 1.5


def new_model(spec: Spec) -> Model:
    """Return a model with random weights, or with an ImageNet backbone where the paper uses one.

    Args:
        spec: The model's kind, size and labels.
    """
    model = Model.untrained(spec)
    if (spec.kind, spec.size) == ("script-id", "paper"):
        load_imagenet_vgg(model.net.get_submodule("trunk"))
    if (spec.kind, spec.size) == ("east", "paper"):
        load_imagenet_resnet(model.net.get_submodule("trunk.resnet"))
    return model


def load_parent(run: Path, kind: ModelKind) -> Model:
    """Load the model to start from.

    Args:
        run: A run's folder or a model file.
        kind: The kind to prefer, if the folder holds several models.
    """
    models = load_models(run)
    return max(
        models, key=lambda model: (model.spec.kind == kind, (model.spec.kind in DETECTORS) == (kind in DETECTORS))
    )


def weights_digest(model: Model) -> str:
    """Return a hash of a model's weights.

    Args:
        model: A model on the CPU.
    """
    digest = hashlib.sha256()
    for values in model.net.state_dict().values():
        digest.update(values.numpy().tobytes())
    return digest.hexdigest()[:16]


@torch.no_grad()
def derived_model(spec: Spec, parent: Model) -> Model:
    """Return a model that starts from another's weights.

    Args:
        spec: The new model's kind, size and labels. New labels are added after the parent's.
        parent: If it is of the same kind, all its weights are copied, and otherwise those of its backbone.
    """
    if parent.spec.kind != spec.kind:
        model = Model.untrained(spec)
        trunk, parents_trunk = model.net.get_submodule("trunk"), parent.net.get_submodule("trunk")
        if spec.size == "paper" or spec.size != parent.spec.size or type(trunk) is not type(parents_trunk):
            raise InputError(
                f"A {spec.size} {spec.kind} cannot start from a {parent.spec.size} {parent.spec.kind}. "
                f"Give `init` a run that trained a {spec.kind}."
            )
        trunk.load_state_dict(parents_trunk.state_dict())
        return model
    if parent.spec.size != spec.size:
        raise InputError(f"The model given as `init` is of size {parent.spec.size}, not {spec.size}. Give no size.")
    labels = tuple(dict.fromkeys(parent.spec.labels + spec.labels))
    model = Model.untrained(parent.spec.model_copy(update={"labels": labels}))
    bases = _base_letters(parent.spec.labels, labels) if spec.kind == "recognizer" else {}
    weights = model.net.state_dict()
    for name, inherited in parent.net.state_dict().items():
        if name.startswith("classes."):
            # A new label starts as the mean of the old ones, so that it does not outscore them.
            weights[name][len(inherited) :] = inherited.mean(0)
            weights[name][: len(inherited)] = inherited
            for new, base in bases.items():
                weights[name][new] = inherited[base] - (NEW_LETTER_PENALTY if name.endswith("bias") else 0)
        else:
            weights[name].copy_(inherited)
    return model


def _base_letters(old: tuple[str, ...], labels: tuple[str, ...]) -> dict[int, int]:
    """For the class of each new letter that adds marks to an old one, as ế does to ê, the class of that."""
    classes, bases = {label: number for number, label in enumerate(old, 1)}, {}
    for number, label in enumerate(labels[len(old) :], len(old) + 1):
        parts = unicodedata.normalize("NFD", label)
        for length in range(1, len(parts)):
            if base := classes.get(unicodedata.normalize("NFC", parts[:length])):
                bases[number] = base
    return bases
