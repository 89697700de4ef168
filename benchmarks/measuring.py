"""Timing a whole process, with its workers, from start to exit."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

PYTHON = (sys.executable, "-P")
COMMAND = (*PYTHON, "-m", "synthtext_ml")
WATCH_SECONDS = 1


class Cost(NamedTuple):
    cpu: float
    wall: float
    output: str


def measure(*command: object, watch: Callable[[int], None] | None = None) -> Cost:
    """`watch` is given the process's id every second. A failure ends the benchmark."""
    words = list(map(str, command))
    cpu, wall = _children_cpu(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(words, stdout=subprocess.PIPE, stderr=log) as process:
        while process.returncode is None:
            try:
                output, _ = process.communicate(timeout=WATCH_SECONDS if watch else None)
            except subprocess.TimeoutExpired:
                assert watch
                watch(process.pid)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()}Failed: {' '.join(words)}")
    return Cost(_children_cpu() - cpu, time.perf_counter() - wall, output.decode())


def scaled(count: int, scale: float) -> int:
    return max(1, round(count * scale))


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system
