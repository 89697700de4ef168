"""Progress bars on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from synthtext_ml.core.parallel import Progress

LOG_SECONDS = 30


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar a stage on a terminal; in a log, a line now and then."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # No refresh thread: workers are forked while the bars show.
    bars = Bars(*columns, console=console, auto_refresh=False, redirect_stdout=False, disable=not console.is_terminal)
    stages: dict[str, TaskID] = {}
    interval = 0.1 if console.is_terminal else LOG_SECONDS
    shown = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal shown
        if stage not in stages:
            stages[stage] = bars.add_task(stage)
        bars.update(stages[stage], completed=done, total=total)
        if done == total or time.monotonic() - shown > interval:
            shown = time.monotonic()
            if console.is_terminal:
                bars.refresh()
            else:
                print(f"{stage}: {done}/{total}", file=sys.stderr)

    if console.is_terminal:
        with bars:
            yield report
    else:
        yield report
