"""What labeled data holds, whichever format it is in."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, silent
from synthtext_ml.core.sample import EncodedSample, Sample
from synthtext_ml.formats.reading import GENERATED_SAMPLES, Data, encoded_samples, open_data
from synthtext_ml.store.dataset import Dataset
from synthtext_ml.store.statistics import FIELDS, count_labels, stored_words

SAMPLES_AT_ONCE = 1000
_SCHEMA = pa.schema([*((name, pa.string()) for name in FIELDS), ("ignore", pa.bool_()), ("sample", pa.int64())])


def inspect(
    dataset: Data | str | PathLike[str], count: int | None = None, *, progress: Progress = silent
) -> dict[str, Any]:
    """Count a data set's scripts, languages, fonts, lengths and characters. Don't-care words count under `ignored`.

    Args:
        dataset: A path that `open_data` takes, a data set, or a generator.
        count: Take only so many samples, from the first. By default all, or 5,000 generated crops or 200 scenes.
        progress: Called with a stage's name, the samples done and their total.

    >>> data = st.generate(Words(Recipe(preset="clean", languages="ko")), "out", count=20)
    >>> inspect(data)["languages"]
    {'ko': 20}
    """
    if count is not None and count < 1:
        raise InputError(f"Cannot inspect {count} samples. Give a count from 1 up.")
    data = open_data(Path(dataset)) if isinstance(dataset, str | PathLike) else dataset
    make_many, manifest = getattr(data, "make_many", None), getattr(data, "manifest", None)
    count = min(count or (GENERATED_SAMPLES[data.kind] if make_many else len(data)), len(data))
    rejections: Counter[str] = Counter()
    unreadable: set[str] = set()
    if isinstance(data, Dataset):
        tables = stored_words(data, count)
        rejections.update(data.manifest.rejections)
    else:
        samples = make_many(range(count), rejections) if make_many else encoded_samples(data, count, unreadable)
        tables = _word_tables(samples, count, progress)
    counts = count_labels(tables, data.kind)
    return {
        "kind": manifest.noun if manifest else data.kind,
        "count": count,
        **counts,
        "rejections": dict(rejections.most_common()),
        "unreadable": sorted(unreadable),
    }


def _word_tables(samples: Iterable[Sample | EncodedSample], total: int, progress: Progress) -> Iterator[pa.Table]:
    labels = enumerate((sample.words for sample in samples), 1)
    while chunk := list(islice(labels, SAMPLES_AT_ONCE)):
        rows = [
            {name: getattr(word, name) for name in (*FIELDS, "ignore")} | {"sample": number}
            for number, words in chunk
            for word in words
        ]
        progress("Reading the labels", chunk[-1][0], total)
        yield pa.Table.from_pylist(rows, _SCHEMA)
