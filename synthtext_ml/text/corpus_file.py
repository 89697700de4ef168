"""Reading word lists, frequency lists and running text as people save them."""

import gzip
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import TextIO

import regex

from synthtext_ml.core.errors import InputError

SUFFIXES = tuple(kind + packing for kind in (".txt", ".tsv", ".csv") for packing in ("", ".gz"))
CHUNK = 1 << 20
LINES_JUDGED = 1000
LONGEST_LINE = 400

Chunk = tuple[str, list[float] | None]
"""Lines that each end in a line feed, and for a frequency list their counts."""

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.'\x20\xa0\u202f]\d{3})+")
_COUNT = rf'"?(?P<count>{_THOUSANDS.pattern}|\d{{1,30}}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?)"?'
# Joiners and variation selectors change how letters look. The other invisible characters would make labels untrue.
_UNSEEN = regex.compile(r"[\p{DI}--[\p{Join_Control}\p{Variation_Selector}\u180e]]", regex.V1)
_PRESENTATION_FORM = regex.compile(r"[[\p{Blk=Arabic_PF_A}\p{Blk=Arabic_PF_B}\p{Blk=Alphabetic_PF}]&&\p{L}]", regex.V1)
_LONG_LINE = re.compile(rf"^.{{{LONGEST_LINE + 1},}}", re.MULTILINE)
_CUT = regex.compile(r"(?<=[\s\p{Terminal_Punctuation}])(?=\p{L})", regex.REVERSE)
_CUT_ANYWHERE = regex.compile(r"(?<![\p{M}\p{Join_Control}])(?=[^\p{M}\p{Join_Control}])", regex.REVERSE)


def read_corpus(path: Path) -> Iterator[Chunk]:
    """The file's lines in NFC with single spaces, none blank and none longer than LONGEST_LINE."""
    try:
        with _open(path) as file:
            head = [line.rstrip() for line in islice(iter(lambda: file.readline(CHUNK // 64), ""), LINES_JUDGED)]
            if any("\0" in line for line in head):
                raise UnicodeError
            file.seek(0)
            table = _Table.find(path, [line for line in head if line.strip(" \t,;")])
            yield from table.read(file) if table else _read_lines(file)
    except UnicodeError:
        raise InputError(
            f"{path} is not UTF-8 text; it may be UTF-16 ('Unicode' in Notepad and Excel) or a Windows code page. "
            "Save it as UTF-8."
        ) from None
    except (OSError, EOFError) as error:
        raise InputError(f"Cannot read the corpus {path}: {error}.") from None


def _open(path: Path) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig")
    return path.open(encoding="utf-8-sig")


def _read_lines(file: TextIO) -> Iterator[Chunk]:
    while chunk := file.read(CHUNK):
        chunk += file.readline(LONGEST_LINE)
        # Within an endless line, end the chunk between words.
        while not chunk[-1].isspace() and len(chunk) < CHUNK + 2 * LONGEST_LINE and (more := file.read(1)):
            chunk += more
        lines = filter(None, map(str.strip, clean(chunk).split("\n")))
        if text := "\n".join(lines):
            yield _LONG_LINE.sub(_cut_up, text) + "\n", None


def clean(text: str) -> str:
    """Works through the distinct characters, since nearly all text needs no change."""
    for character in set(text) - {"\n", " "}:
        if character.isspace() or unicodedata.category(character) == "Cc":
            text = text.replace(character, " ")
        elif _UNSEEN.match(character):
            text = text.replace(character, "")
        elif _PRESENTATION_FORM.match(character):
            text = text.replace(character, unicodedata.normalize("NFKC", character))
    while "  " in text:
        text = text.replace("  ", " ")
    return unicodedata.normalize("NFC", text)


def _cut_up(match: re.Match[str]) -> str:
    line, pieces, start = match[0], [], 0
    while len(line) - start > LONGEST_LINE:
        within = start + 1, start + LONGEST_LINE
        cut = _CUT.search(line, *within) or _CUT_ANYWHERE.search(line, *within)
        end = cut.start() if cut else within[1]
        pieces.append(line[start:end].strip())
        start = end
    return "\n".join(filter(None, [*pieces, line[start:].strip()]))


class _Table:
    """A file of words, each followed by its count."""

    def __init__(self, path: Path, separator: str) -> None:
        self.path = path
        self.separator = separator
        self._row = re.compile(rf'\s*(?P<word>"(?:[^"]|"")*"|[^\t]*?) *{separator} *{_COUNT}[\s{separator}]*')

    @classmethod
    def find(cls, path: Path, head: list[str]) -> "_Table | None":
        is_csv = ".csv" in map(str.lower, path.suffixes)
        for separator in "\t;, ":
            table = cls(path, separator)
            rows = [row for line in head if (row := table._row.fullmatch(line))]
            if 2 * len(rows) < len(head) or not rows:
                continue
            if separator == "\t" or (is_csv and separator != " "):
                return table
            # "Gate 12" and "3,50" are text. Only a long list in falling order of its numbers is taken for counts.
            counts = [_number(row["count"]) for row in rows if not row["word"].isdigit()]
            if (
                len(counts) >= max(10, len(head) - 1)
                and all(a >= b for a, b in pairwise(counts))
                and counts[0] > counts[-1]
            ):
                return table
        columns = r"\S[\t;,]+\s*[^\s;,]" if is_csv else r"\S *\t+ *\S"
        if 2 * sum(bool(re.search(columns, re.sub('"[^"]*"', "x", line))) for line in head) > len(head):
            raise InputError(
                f"{path} has columns that are not a word and its count, as in {head[-1][:60]!r}. "
                "Keep one text to a line, or word<TAB>count."
            )
        return cls(path, ",") if is_csv else None

    def read(self, file: TextIO) -> Iterator[Chunk]:
        lines_read = 0
        while lines := file.readlines(CHUNK):
            rows = [self._row.fullmatch(line) for line in lines]
            words, counts = [], []
            heading = 0 if lines_read else self._heading_lines(lines, rows)
            for number, (line, row) in enumerate(zip(lines, rows, strict=True)):
                word = row["word"] if row else line.strip().rstrip("\t;,")
                if number < heading:
                    continue
                if "\t" in word or len(word) > LONGEST_LINE:
                    raise InputError(
                        f"{self.path}, line {lines_read + number + 1}: {word[:60]!r} is not a word and its count."
                    )
                words.append(word[1:-1].replace('""', '"') if len(word) > 1 and word[0] == word[-1] == '"' else word)
                counts.append(_number(row["count"]) if row else 1.0)
            lines_read += len(lines)
            cleaned = map(str.strip, clean("\n".join(words)).split("\n"))
            kept = [(word, count) for word, count in zip(cleaned, counts, strict=False) if word and count]
            if kept:
                yield "".join(f"{word}\n" for word, _ in kept), [count for _, count in kept]

    def _heading_lines(self, lines: list[str], rows: list[re.Match[str] | None]) -> int:
        """The column names above the first count, with any title above them."""
        first = next((number for number, row in enumerate(rows) if row), 0)
        named = [number for number in range(first) if self.separator in lines[number].strip().strip(self.separator)]
        return named[-1] + 1 if named else 0


def _number(text: str) -> float:
    return float(re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text.replace(",", "."))
