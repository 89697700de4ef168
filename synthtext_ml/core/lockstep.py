"""Running independent jobs a stage at a time.

A sample passes once through a great deal of code, so the processor finds little of it in its caches. Taking a few
dozen samples through each stage together is about a quarter faster, and changes no result.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

Result = TypeVar("Result")

Staged = Generator[str, None, Result]
"""A job that yields the name of each stage before it begins it, and returns its result."""


def in_lockstep(jobs: Iterable[Staged[Result]]) -> list[Result]:
    """The jobs' results, in order. The stage that most jobs are waiting for runs next."""
    waiting = {"start": list(enumerate(jobs))}
    results = {}
    while waiting:
        for number, job in waiting.pop(max(waiting, key=lambda stage: len(waiting[stage]))):
            try:
                waiting.setdefault(next(job), []).append((number, job))
            except StopIteration as finished:
                results[number] = finished.value
    return [results[number] for number in sorted(results)]
