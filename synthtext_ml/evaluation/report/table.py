"""The rows of an evaluation as CSV, for spreadsheets, or as JSON Lines, for programs."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from synthtext_ml.core.paths import new_text_file
from synthtext_ml.evaluation.report.rows import Row
from synthtext_ml.evaluation.traits import TRAITS
from synthtext_ml.formats.images import rounded

TABLE_SUFFIXES = (".csv", ".jsonl")
COLUMNS = (
    *("sample", "outcome", "truth", "reading", "confidence", "doubt", "found_script", *TRAITS),
    *("language", "font", "effects", "quad"),
)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_CONVERTED = rf"^(?=[\W\d_]|(?:true|false)\s*$|(?:{_MONTHS})[a-z]*[-/., ]*\d)"
# Where the list separator is a semicolon, a spreadsheet starts cells inside our quoted ones.
_INNER_FORMULA = r"""(?<=[;\t\r\n])(?=[\s"]*[-=+@'])"""
_NOT_TEXT = re.compile(f"{_CONVERTED}|{_INNER_FORMULA}", re.IGNORECASE)


def as_spreadsheet_text(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet might evaluate, or read as a number, date or truth value.

    >>> [as_spreadsheet_text(text) for text in ("=1+2", "007", "Café 7")]
    ["'=1+2", "'007", 'Café 7']

    Args:
        text: A cell.
    """
    return _NOT_TEXT.sub("'", text)


@contextmanager
def open_table(path: Path, with_quads: bool) -> Iterator[Callable[[Row], None]]:
    """Yield a function that writes a row. The file appears when the block ends well.

    Args:
        path: A new file, whose suffix gives the format.
        with_quads: Whether the rows have a place in their image.
    """
    columns = COLUMNS if with_quads else COLUMNS[:-1]
    is_csv = path.suffix.lower() == ".csv"
    # Without a byte-order mark, Excel does not read UTF-8.
    with new_text_file(path, "utf-8-sig" if is_csv else "utf-8") as file:
        writer = csv.writer(file)

        def write(row: Row) -> None:
            values = _values(row)
            if is_csv:
                writer.writerow(_cell(values.get(column)) for column in columns)
            else:
                print(json.dumps({column: values.get(column) for column in columns}, ensure_ascii=False), file=file)

        if is_csv:
            writer.writerow(columns)
        yield write


def _values(row: Row) -> dict[str, Any]:
    values = row.traits | {"sample": row.sample, "outcome": row.outcome, "doubt": row.doubt, "effects": row.effects}
    if row.word:
        values |= {"truth": row.word.text, "language": row.word.language, "font": row.word.font}
    if row.found:
        values |= {"reading": row.found.text, "found_script": row.found_script, "confidence": row.confidence}
    values["quad"] = rounded(row.quad.ravel())
    return {name: round(value, 4) if isinstance(value, float) else value for name, value in values.items()}


def _cell(value: Any) -> Any:
    text = " ".join(map(str, value)) if isinstance(value, list) else value
    return as_spreadsheet_text(text) if isinstance(text, str) else text
