"""Write docs/api.md from the docstrings of the public names.

python -m tools.api_reference
"""

import dataclasses
import inspect
import re
import textwrap
from pathlib import Path
from typing import Any

import synthtext_ml as st

PAGE = Path(__file__).parent.parent / "docs/api.md"
INTRODUCTION = """# Python API

<!-- Written by `python -m tools.api_reference`. Change the docstrings, not this page. -->

```python
import synthtext_ml as st

scenes = st.Scenes(st.Recipe(languages=["ar", "bn"], seed=7))
scenes[41].draw().save("peek.png")
data = st.generate(scenes, "out", count=200)
st.export(data, "out-mlt", format="icdar-mlt")
```

Making a source checks the assets, fills the caches and sets OpenCV to one thread. Its `notes` list the files that were
skipped. Sources and data sets are sequences of samples, and [work in a DataLoader](long-runs.md#streaming). On macOS
and Windows, workers are spawned, so a script needs the usual `if __name__ == "__main__":` guard. Only Linux has been
tested. [Labels](labels.md) explains the fields of `Sample` and `Word`.
"""
GROUPS = {
    "Making data": {
        "Recipe": ["load"],
        "Words": ["render", "from_manifest"],
        "Lines": [],
        "Scenes": [],
        "generate": [],
        "check": [],
        "preview": [],
        "compare": [],
    },
    "Samples and data sets": {
        "Sample": ["draw", "encode"],
        "Word": [],
        "EncodedSample": ["decode"],
        "Dataset": ["encoded", "faults"],
        "inspect": [],
        "open_data": [],
        "export": [],
    },
    "Your own code": {
        "Effect": ["sample", "apply", "report", "identity"],
        "TextLayer": ["paint_behind"],
        "Rng": ["bernoulli", "integer", "log_uniform", "jitter", "choice"],
        "Augment": [],
        "register_effect": [],
        "register_text_source": [],
        "register_format": [],
        "ExportTarget": None,
    },
    "Models": {"train": [], "Lesson": [], "Options": [], "Reader": None, "evaluate": [], "export_onnx": []},
    "Errors": {"InputError": []},
}
"""The methods to show of each name. None stands for all."""


def page() -> str:
    """Return the text of the page."""
    if missing := set(st.__all__).difference(*GROUPS.values()):
        raise ValueError(f"public names that the page lacks: {missing}")
    parts = [INTRODUCTION]
    for title, names in GROUPS.items():
        parts.append(f"## {title}\n")
        for name, methods in names.items():
            item = getattr(st, name)
            parts.append(_entry(f"### `{name}`", name, item))
            own = [key for key, member in vars(item).items() if key[0] != "_" and inspect.isfunction(member)]
            for method in own if methods is None else methods:
                parts.append(_entry(f"#### `{name}.{method}`", method, getattr(item, method)))
    return "\n".join(parts)


def _entry(heading: str, name: str, item: Any) -> str:
    lines = [
        heading,
        "",
        *([] if item in (st.InputError, st.TextLayer, st.ExportTarget) else [f"`{name}{_signature(item)}`", ""]),
    ]
    for block in inspect.getdoc(item).split("\n\n"):
        title, _, body = block.partition("\n")
        if title in ("Args:", "Attributes:"):
            rows = re.findall(r"(?ms)^(\*{0,2}\w+): (.*?)(?=^\S|\Z)", textwrap.dedent(body))
            cells = [f"| `{key}` | {' '.join(text.split()).replace('|', chr(92) + '|')} |" for key, text in rows]
            block = "\n".join([f"| {'Argument' if title == 'Args:' else 'Attribute'} | Meaning |", "|---|---|", *cells])
        elif title in ("Returns:", "Raises:", "Yields:"):
            block = f"{title} {' '.join(body.split())}"
        elif block.startswith(">>>"):
            block = f"```pycon\n{block}\n```"
        lines += [block, ""]
    return "\n".join(lines)


def _signature(item: Any) -> str:
    if item is st.Recipe:
        return "(**given)"
    signature = inspect.signature(item.__init__ if item is st.Augment else item)
    shown = []
    for parameter in signature.parameters.values():
        default = parameter.default
        if inspect.isfunction(default) or dataclasses.is_dataclass(default) or repr(default) == "<factory>":
            default = Ellipsis
        if parameter.name != "self":
            shown.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(signature.replace(parameters=shown, return_annotation=signature.empty)).replace("Ellipsis", "...")


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
