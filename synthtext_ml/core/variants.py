"""What a recipe's variants may set. A variant is a named set of changes that a share of the samples gets."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field, TypeAdapter
from pydantic_core import to_jsonable_python

WEIGHT = "weight"
OWN = ("languages", "font_families", "text", "lines", "layout", "style", "camera", "words", "scenes")
SHARED = {
    "text": ("alphabet", "balance", "each_once", "column", "count_column", "sheet", "encoding"),
    "words": ("height",),
    "scenes": ("size", "background", "photo_text"),
}
"""Settings in those sections that hold for a whole data set."""

_WEIGHT: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(ge=0, allow_inf_nan=False)])


def _checked(variants: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """In the order of their names and as JSON values, which is how a manifest gives them back."""
    checked = {}
    for name, given in sorted(variants.items()):
        refused = [key for key in given if key not in (WEIGHT, *OWN)]
        for section, keys in SHARED.items():
            refused += [
                f"{section}.{key}" for key in keys if isinstance(own := given.get(section), Mapping) and key in own
            ]
        if refused:
            raise ValueError(
                f"the variant {name} cannot set {refused[0]}. It has a weight, and may change {', '.join(OWN)}, but "
                "for what holds for the whole data set"
            )
        try:
            checked[name] = to_jsonable_python(given) | {WEIGHT: _WEIGHT.validate_python(given.get(WEIGHT, 1))}
        except ValueError:
            raise ValueError(f"the weight of the variant {name} must be a number, 0 or more") from None
    if checked and not any(variant[WEIGHT] for variant in checked.values()):
        raise ValueError("at least one variant must have a weight above 0")
    return checked


Variants = Annotated[dict[str, dict[str, Any]], AfterValidator(_checked)]


def changes_to(variant: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of the `changes` to a recipe that its `variant` would hide, since it has the same settings."""
    hidden = {name: value for name, value in changes.items() if name in variant}
    for name, value in hidden.items():
        if name not in ("languages", "font_families") and isinstance(value, Mapping):
            hidden[name] = {key: item for key, item in value.items() if key in variant[name]}
    return hidden | ({"font_families": changes.get("font_families", {})} if "fonts" in changes else {})
