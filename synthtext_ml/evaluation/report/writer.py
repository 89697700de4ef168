"""Writing an evaluation's page and table as its cases go by."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from synthtext_ml.core.paths import check_new_file
from synthtext_ml.core.prediction import CROP_TASKS, EvalTask
from synthtext_ml.evaluation.report.examples import COLORS, Examples
from synthtext_ml.evaluation.report.rows import SCRIPT_TASKS, SURE, TEXT_TASKS, rows_of
from synthtext_ml.evaluation.report.table import TABLE_SUFFIXES, open_table
from synthtext_ml.evaluation.report.tallies import Tallies
from synthtext_ml.evaluation.scoring import Case
from synthtext_ml.metrics.scorer import Report
from synthtext_ml.visualize.page import PAGE_SUFFIXES, write_page


class ReportWriter(ExitStack):
    """An observer of scored cases, to be used in a `with` block. If that fails, no file is left.

    Args:
        subject: What is scored.
        name: Gives a sample's file name from its index.
        is_rated: Whether the answers have confidences.
        page: A new HTML file, or None.
        table: A new CSV or JSON Lines file, or None.
    """

    def __init__(
        self, subject: EvalTask, name: Callable[[int], str], is_rated: bool, page: Path | None, table: Path | None
    ) -> None:
        super().__init__()
        if page:
            check_new_file(page, "report", PAGE_SUFFIXES)
        if table:
            check_new_file(table, "table", TABLE_SUFFIXES)
        self._subject, self._name, self._is_rated, self._page, self._table = subject, name, is_rated, page, table
        self._tallies, self._examples = Tallies(subject), Examples(subject)

    def __enter__(self) -> Self:
        if self._table:
            self._write_row = self.enter_context(open_table(self._table, self._subject not in CROP_TASKS))
        return self

    def __call__(self, case: Case) -> None:
        rows = rows_of(case, self._subject, self._name(case.index), self._is_rated)
        for row in rows:
            self._tallies.add(row)
            if self._table:
                self._write_row(row)
        if self._page:
            self._examples.add(case, rows)

    def write_page(self, figures: Report, systems: Sequence[Path]) -> None:
        """Write the page of the cases so far.

        Args:
            figures: The scorer's.
            systems: The models or results that were scored, besides any bundled models.
        """
        assert self._page
        write_page(
            self._page,
            "evaluation.html",
            subject=self._subject,
            of_crops=self._subject in CROP_TASKS,
            of_text=self._subject in TEXT_TASKS,
            of_scripts=self._subject in SCRIPT_TASKS,
            systems=[path.absolute().name for path in systems],
            figures=figures,
            tallies=self._tallies,
            examples=self._examples,
            is_rated=self._is_rated,
            sure=SURE,
            colors=COLORS,
        )
