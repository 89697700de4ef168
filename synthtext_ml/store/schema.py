"""Samples as Parquet rows. docs/format.md describes the columns."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from synthtext_ml.core.sample import EncodedSample, Kind, Word

_IMAGE = pa.struct({"bytes": pa.binary(), "path": pa.string()})
_POINTS = pa.list_(pa.list_(pa.float32()))
_WORD = {
    "text": pa.string(),
    "script": pa.string(),
    "language": pa.string(),
    "font": pa.string(),
    "vertical": pa.bool_(),
    "quad": _POINTS,
    "polygon": _POINTS,
}
_SCENE_WORD = _WORD | {
    "ignore": pa.bool_(),
    "line": pa.int32(),
    "block": pa.int32(),
    "cluster_spans": pa.list_(pa.list_(pa.int32())),
    "cluster_quads": pa.list_(_POINTS),
}
_ARRAYS = {"quad": np.float32, "polygon": np.float32, "cluster_spans": np.int32, "cluster_quads": np.float32}
IMAGE_COLUMNS = ("image", "mask")


def to_table(samples: Sequence[EncodedSample], kind: Kind) -> pa.Table:
    columns = {
        "image": _images([sample.image for sample in samples]),
        "index": pa.array([sample.index for sample in samples], pa.int64()),
        "width": pa.array([sample.width for sample in samples], pa.int32()),
        "height": pa.array([sample.height for sample in samples], pa.int32()),
    }
    words = [word for sample in samples for word in sample.words]
    types = _SCENE_WORD if kind == "scenes" else _WORD
    fields = {name: _column([getattr(word, name) for word in words], name, types[name]) for name in types}
    if kind == "scenes":
        columns["photo"] = pa.array([sample.photo for sample in samples], pa.string())
        starts = np.cumsum([0, *(len(sample.words) for sample in samples)], dtype=np.int32)
        columns["words"] = pa.ListArray.from_arrays(starts, pa.StructArray.from_arrays(fields.values(), list(fields)))
    else:
        columns |= fields
    if samples[0].mask is not None:
        columns["mask"] = _images([sample.mask for sample in samples])
    # This is what makes Hugging Face `datasets` decode the columns as images.
    features = {name: {"_type": "Image"} for name in IMAGE_COLUMNS if name in columns}
    return pa.table(columns, metadata={"huggingface": json.dumps({"info": {"features": features}})})


def from_row(row: dict[str, Any]) -> EncodedSample:
    words = (
        [_word(fields) for fields in row["words"]] if "words" in row else [_word({name: row[name] for name in _WORD})]
    )
    mask = row["mask"]["bytes"] if "mask" in row else None
    return EncodedSample(
        row["index"], row["image"]["bytes"], row["width"], row["height"], words, row.get("photo", ""), mask
    )


def _word(fields: dict[str, Any]) -> Word:
    for name, dtype in _ARRAYS.items():
        if fields.get(name) is not None:
            fields[name] = np.array(fields[name], dtype)
    return Word(**fields)


def _column(values: list[Any], name: str, kind: pa.DataType) -> pa.Array:
    """Arrays are nested from one flat buffer, which is many times quicker than from Python lists."""
    present = [value for value in values if value is not None]
    if name not in _ARRAYS or not present:
        return pa.array(values, kind)
    joined = np.concatenate(present, dtype=_ARRAYS[name])
    nested = pa.array(joined.ravel())
    for length in reversed(joined.shape[1:]):
        nested = pa.ListArray.from_arrays(np.arange(0, len(nested) + 1, length, dtype=np.int32), nested)
    starts = np.cumsum([0, *(0 if value is None else len(value) for value in values)], dtype=np.int32)
    return pa.ListArray.from_arrays(starts, nested, mask=pa.array([value is None for value in values]))


def _images(files: Sequence[bytes | None]) -> pa.Array:
    return pa.StructArray.from_arrays(
        [pa.array(files, pa.binary()), pa.nulls(len(files), pa.string())], fields=list(_IMAGE)
    )
