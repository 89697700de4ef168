"""The Parquet files of a data set, and which samples each holds."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from synthtext_ml.core.paths import atomic_path
from synthtext_ml.core.sample import EncodedSample, Kind
from synthtext_ml.store.manifest import VERSION, ShardEntry
from synthtext_ml.store.schema import to_table

FIRST_SIZE = {"scenes": 25, "words": 500}
DOUBLINGS = 4
SHARDS_A_SIZE = 16
ROW_GROUP = {"scenes": 5, "words": 125}
"""Small, since reading one sample reads its whole group."""
METADATA_KEY = b"synthtext-ml"


@dataclass(frozen=True)
class Shard:
    path: Path
    indices: range


@dataclass
class ShardSummary:
    entry: ShardEntry
    rejections: dict[str, int]
    alphabet: str


def plan_shards(folder: Path, kind: Kind, count: int) -> list[Shard]:
    """Shards start small, so that a short run uses every core, and grow, so that a long one makes few files.

    Their bounds do not depend on the count or on the workers.
    """
    shards: list[Shard] = []
    start = 0
    while start < count:
        stop = start + (FIRST_SIZE[kind] << min(len(shards) // SHARDS_A_SIZE, DOUBLINGS))
        shards.append(Shard(folder / f"train-{len(shards):05d}.parquet", range(start, min(stop, count))))
        start = stop
    return shards


def write_shard(path: Path, samples: Sequence[EncodedSample], kind: Kind, rejections: Counter[str]) -> None:
    alphabet = set("".join([word.text for sample in samples for word in sample.words if not word.ignore]))
    about = {"version": VERSION, "rejections": rejections, "alphabet": "".join(sorted(alphabet))}
    table = to_table(samples, kind)
    table = table.replace_schema_metadata(table.schema.metadata | {METADATA_KEY: json.dumps(about, sort_keys=True)})
    with atomic_path(path) as scratch:
        pq.write_table(
            table, scratch, ROW_GROUP[kind], compression="none", use_dictionary=False, write_statistics=False
        )


def summarize_shard(shard: Shard) -> ShardSummary | None:
    """None unless the file is there with all its samples."""
    try:
        metadata = pq.read_metadata(shard.path)
    except (FileNotFoundError, pa.ArrowInvalid):
        return None
    if metadata.num_rows != len(shard.indices):
        return None
    about = json.loads(metadata.metadata[METADATA_KEY])
    with shard.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    entry = ShardEntry(file=shard.path.name, count=metadata.num_rows, sha256=digest)
    return ShardSummary(entry, about["rejections"], about["alphabet"])
