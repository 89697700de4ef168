"""Writing a source's samples to a data set."""

from collections import Counter
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, parallel_map, silent
from synthtext_ml.core.paths import atomic_path, claim_folder
from synthtext_ml.core.recipe import PATH_SETTINGS, Recipe, flatten
from synthtext_ml.generate.preview import preview
from synthtext_ml.generate.source import Source
from synthtext_ml.render.sheet import SHEET_SAMPLES, save_sheet
from synthtext_ml.store.dataset import ALPHABET_FILE, Dataset
from synthtext_ml.store.manifest import Manifest
from synthtext_ml.store.shards import Shard, ShardSummary, plan_shards, summarize_shard, write_shard

PREVIEW_FILE = "preview.png"


def generate(
    source: Source,
    out: str | Path,
    count: int | None = None,
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> Dataset:
    """Write the first `count` samples to a folder, on `workers` processes (None: all cores).

    The same call again finishes what was left, and a larger count extends the data set.

    >>> data = generate(Scenes(), "out", count=200)
    """
    folder = Path(out)
    check_request(source.recipe, folder, count)
    manifest = Manifest(
        kind=source.kind,
        count=_checked_count(source, count),
        generator=version("synthtext-ml"),
        recipe=source.recipe.model_dump(mode="json"),
        assets=source.assets,
    )
    if earlier := Manifest.read(folder):
        _check_same_run(folder, earlier, manifest)
    else:
        claim_folder(folder)
    manifest.write(folder)

    shards = plan_shards(folder, source.kind, manifest.count)
    rejections: Counter[str] = Counter()
    alphabet: set[str] = set()
    stage = f"Making {source.kind}"
    progress(stage, 0, manifest.count)
    for shard, summary in zip(shards, parallel_map(partial(make_shard, source), shards, workers), strict=True):
        manifest.shards.append(summary.entry)
        rejections.update(summary.rejections)
        alphabet.update(summary.alphabet)
        progress(stage, shard.indices.stop, manifest.count)
    manifest.rejections = dict(rejections.most_common())
    with atomic_path(folder / ALPHABET_FILE) as scratch:
        scratch.write_bytes("".join(f"{character}\n" for character in sorted(alphabet)).encode())
    save_sheet(preview(source, min(manifest.count, SHEET_SAMPLES[source.kind])), folder / PREVIEW_FILE)
    manifest.write(folder)
    return Dataset(folder)


def make_shard(source: Source, shard: Shard) -> ShardSummary:
    """Write one shard, unless it is already there."""
    while not (summary := summarize_shard(shard)):
        rejections: Counter[str] = Counter()
        quality = source.recipe.output.quality
        samples = [sample.encode(quality) for sample in source.make_many(shard.indices, rejections)]
        write_shard(shard.path, samples, source.kind, rejections)
    return summary


def check_request(recipe: Recipe, folder: Path, count: int | None) -> None:
    """Refuse what can be refused before any slow preparation."""
    if count is None and not recipe.text.each_once:
        raise InputError("Say how many samples to make, with -n.")
    if folder.exists() and not Manifest.read(folder):
        claim_folder(folder)


def _checked_count(source: Source, count: int | None) -> int:
    if count is not None and not 1 <= count <= source.limit:
        reason = "text.each_once makes one sample of each line" if source.listing else "the count is out of range"
        raise InputError(f"Cannot make {count:,} samples: {reason}. Ask for 1 to {source.limit:,}.")
    return count or source.limit


def _check_same_run(folder: Path, earlier: Manifest, wanted: Manifest) -> None:
    before, now = _identity(earlier), _identity(wanted)
    differences = [
        f"\n  {name}: was {before.get(name)}, now {now.get(name)}"
        for name in sorted(before | now)
        if before.get(name) != now.get(name)
    ]
    if wanted.count < earlier.count:
        differences.append(f"\n  count: was {earlier.count}, now only {wanted.count}")
    if differences:
        raise InputError(f"{folder} holds a different data set. Name a new folder, or restore:{''.join(differences)}")


def _identity(manifest: Manifest) -> dict[str, Any]:
    """All that the samples depend on. Assets count by their content, wherever they lie."""
    settings = {name: value for name, value in manifest.recipe.items() if name not in PATH_SETTINGS}
    settings["languages"] = sorted(settings["languages"].items())
    return flatten({"kind": manifest.kind, "release": manifest.generator, "content": manifest.assets, **settings})
