"""What the built-in effects share."""

from typing import Annotated, Any, ClassVar

from pydantic import ConfigDict, Field

from synthtext_ml.core.effect import Effect, Params
from synthtext_ml.core.setting_types import Range

Fraction = Range[Annotated[float, Field(ge=0, le=1)]]
Ems = Range[Annotated[float, Field(gt=0, le=0.5)]]
Degrees = Range[Annotated[float, Field(ge=0, le=350)]]
Sigma = Range[Annotated[float, Field(ge=0, le=64)]]
DECORATED = 1.2
"""How many times larger letters must be if an effect blurs their edges or adds more edges."""


class BuiltinEffect(Effect):
    """An effect whose ranges are its strengths. `sample` gives each under its name, and those are what is reported.

    Its other fields, such as colors, are its options.

    The first line of a subclass's docstring, and its fields' descriptions, make the settings reference.
    """

    model_config = ConfigDict(defer_build=True)
    strengths: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        cls.strengths = tuple(name for name, field in cls.model_fields.items() if _is_range(field.default))

    def report(self, params: Params) -> Params:
        """Return the strengths among `params`."""
        strengths = {}
        for name in self.strengths:
            strengths[name] = params[name]
        return strengths


def _is_range(default: object) -> bool:
    return isinstance(default, tuple) and len(default) == 2 and isinstance(default[0], int | float)
