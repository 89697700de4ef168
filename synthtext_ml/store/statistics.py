"""What a data set holds, counted from its labels alone."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from synthtext_ml.core.sample import Kind
from synthtext_ml.store.dataset import Dataset

FIELDS = ("text", "script", "language", "font")


def stored_words(data: Dataset, count: int) -> Iterator[pa.Table]:
    """Yield the words of the first `count` samples of `data`, as `count_labels` takes them. No image is read."""
    scene_columns = [f"words.list.element.{name}" for name in (*FIELDS, "ignore")]
    for table in data.tables(scene_columns if data.kind == "scenes" else FIELDS):
        table = table.slice(0, count)
        if data.kind == "scenes":
            words = pa.Table.from_struct_array(pc.list_flatten(table["words"]))
            yield words.append_column("sample", pc.list_parent_indices(table["words"]))
        else:
            yield table
        if not (count := count - len(table)):
            return


def count_labels(tables: Iterable[pa.Table], kind: Kind) -> dict[str, Any]:
    """Count the scripts, languages, fonts, lengths and characters of words.

    Args:
        tables: A row for each word, with the `FIELDS`, and `ignore` if any may be don't-care. Those of scenes have the
            number of their `sample` too, and lie in one table.
        kind: Whether they are from scenes or crops.
    """
    tallies: dict[str, Counter[Any]] = {
        name: Counter() for name in ("scripts", "languages", "fonts", "lengths", "characters")
    }
    together: Counter[tuple[str, str]] = Counter()
    ignored = 0
    for words in tables:
        table = words.filter(~pc.field("ignore")) if "ignore" in words.column_names else words
        ignored += len(words) - len(table)
        if kind == "scenes":
            for scripts in table.group_by("sample").aggregate([("script", "distinct")])["script_distinct"].to_pylist():
                together.update(combinations_with_replacement(sorted(scripts), 2))
        columns = {"scripts": table["script"], "languages": table["language"], "fonts": table["font"]}
        for name, column in (columns | {"lengths": pc.utf8_length(table["text"])}).items():
            tallies[name].update({row["values"]: row["counts"] for row in pc.value_counts(column).to_pylist()})
        tallies["characters"].update("".join(table["text"].to_pylist()))
    del tallies["languages"][""]
    fonts: Counter[str] = Counter()
    for names, count in tallies["fonts"].items():
        fonts.update(dict.fromkeys(font_names(names), count))
    co_occurrence: dict[str, dict[str, int]] = {}
    for (first, second), count in sorted(together.items()):
        co_occurrence.setdefault(first, {})[second] = co_occurrence.setdefault(second, {})[first] = count
    return {
        "words": tallies["scripts"].total(),
        "ignored": ignored,
        **{name: dict(tally.most_common()) for name, tally in (tallies | {"fonts": fonts}).items()},
        "lengths": dict(sorted(tallies["lengths"].items())),
        "script_co_occurrence": co_occurrence,
    }


def font_names(font: str) -> list[str]:
    """Return the fonts that a word's `font` names, each once and without its axes."""
    names = (" ".join(part for part in name.split() if "=" not in part) for name in font.split(" + "))
    return list(dict.fromkeys(filter(None, names)))
