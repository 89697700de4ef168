"""Time `words` and `scenes` as whole processes, through the command line and through the API.

python benchmarks/generation.py --unit MS [--backgrounds PHOTOS] [--fonts DIR] [--corpus FILE]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import synthtext_ml as st

COUNTS = {"words": (1, 2_000, 100_000), "scenes": (1, 200, 3_000)}
API = """
import json, sys
import synthtext_ml as st
kind, out, count, settings = sys.argv[1:]
st.generate(getattr(st, kind.title())(st.Recipe(**json.loads(settings))), out, int(count))
"""


def measure(command: list[str]) -> tuple[float, float, float]:
    """CPU seconds with the workers', wall seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unit", type=float, required=True, help="CPU milliseconds in this machine's unit")
    parser.add_argument("--kind", choices=COUNTS, action="append")
    for name in ("backgrounds", "fonts", "corpus"):
        parser.add_argument(f"--{name}")
    arguments = parser.parse_args()
    settings = {name: path for name in ("backgrounds", "fonts", "corpus") if (path := getattr(arguments, name))}
    options = [f"--{name}={path}" for name, path in settings.items()]

    print("kind    count   through  CPU s  wall s  CPU ms each  units each  peak MB  words each")
    for kind in arguments.kind or COUNTS:
        # The first run fills the caches, and is not shown.
        runs = [(1, ""), *((count, "command") for count in COUNTS[kind]), (COUNTS[kind][-1], "API")]
        for count, way in runs:
            with tempfile.TemporaryDirectory() as out:
                command = ["-m", "synthtext_ml", kind, out, "-n", str(count), *options]
                if way == "API":
                    command = ["-c", API, kind, out, str(count), json.dumps(settings)]
                cpu, wall, memory = measure([sys.executable, *command])
                each, words = 1000 * cpu / count, st.inspect(Path(out))["words"] / count
            if way:
                figures = (
                    f"{cpu:6.1f} {wall:7.1f} {each:12.3f} {each / arguments.unit:11.2f} {memory:8.0f} {words:11.1f}"
                )
                print(f"{kind:7} {count:<7} {way:7} {figures}", flush=True)


if __name__ == "__main__":
    main()
