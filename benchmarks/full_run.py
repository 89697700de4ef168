"""Make both of E2E-MLT's data sets from their recipes, verify them, and report their cost and balance.

python benchmarks/full_run.py OUT [--scale 1] [--backgrounds PHOTOS] [--workers N]

The data sets stay in OUT. At full size they take about 24 GB.
"""

import argparse
import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from measuring import COMMAND, Cost, measure, scaled

RECIPES = Path(__file__).parent.parent / "recipes"
COUNTS = {"scenes": 206_000, "words": 3_800_000}
BYTES_EACH = {"scenes": 90_000, "words": 2200}
"""With room to spare."""
MISSING_SHOWN = 100
ALPHABET = """
import json, sys, synthtext_ml as st
data = st.Dataset(sys.argv[1])
print(json.dumps(getattr(st, data.kind.title()).from_manifest(data.manifest).alphabet))
"""
"""Run apart, so that this process stays small and shares no memory with those that it measures."""


def tree_memory(pid: int) -> int:
    """Bytes in use by a process and all below it. Pages that they share count once, where the system can tell."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in (root := psutil.Process(pid), *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total


def make(kind: str, out: Path, count: int, options: list[str]) -> Cost:
    readings = [0]
    command = *COMMAND, kind, out, "-n", count, "--recipe", RECIPES / f"e2e-mlt-{kind}.toml", *options
    cost = measure(*command, watch=lambda pid: readings.append(tree_memory(pid)))
    size = sum(path.stat().st_size for path in out.iterdir())
    print(f"{count:,} {kind} in {out}")
    print(f"  time:      {cost.wall / 60:.2f} minutes, and {cost.cpu / 60:.2f} of CPU time")
    print(f"  memory:    {max(readings) / 1e6:,.0f} MB at the peak, in all processes, read each second")
    print(f"  size:      {size / 1e9:.3f} GB", flush=True)
    return cost


def check(out: Path) -> None:
    inspection = measure(*COMMAND, "inspect", out, "--verify", "--json")
    facts = json.loads(inspection.output)
    print(f"  verified:  every shard, and {facts['words']:,} labels counted, in {inspection.wall:.1f} s")
    for name in "scripts", "languages":
        print(f"  {name + ':':11}" + ", ".join(f"{key} {n / facts['words']:.1%}" for key, n in facts[name].items()))
    alphabet = json.loads(measure(sys.executable, "-P", "-c", ALPHABET, out).output)
    missing = [character for character in alphabet if character not in facts["characters"] and not character.isspace()]
    print(f"  alphabet:  {len(missing):,} of {len(alphabet):,} characters never occur", *missing[:MISSING_SHOWN])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="multiplies both counts")
    parser.add_argument("--backgrounds")
    parser.add_argument("--workers")
    arguments = parser.parse_args()
    options = [f"--{name}={value}" for name in ("backgrounds", "workers") if (value := getattr(arguments, name))]
    counts = {kind: scaled(count, arguments.scale) for kind, count in COUNTS.items()}
    if begun := [kind for kind in counts if (arguments.out / kind).exists()]:
        sys.exit(f"{arguments.out / begun[0]} exists, and a resumed run's time would mean nothing. Name a new folder.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    needed, free = sum(BYTES_EACH[kind] * counts[kind] for kind in counts), shutil.disk_usage(arguments.out).free
    if free < needed:
        sys.exit(f"{arguments.out} has {free / 1e9:.1f} GB free, and the data sets may need {needed / 1e9:.1f}.")
    costs = []
    for kind, count in counts.items():
        costs.append(make(kind, arguments.out / kind, count, options))
        check(arguments.out / kind)
    wall, cpu = sum(cost.wall for cost in costs), sum(cost.cpu for cost in costs)
    print(f"Making both took {wall / 60:.2f} minutes, and {cpu / 60:.2f} of CPU time.")


if __name__ == "__main__":
    main()
