"""The reader's options, and the error that asks for one of them."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from lecture_lib.data.notation import format_row
from lecture_lib.data.report import format_count
from lecture_lib.errors import DataError

Alternative = tuple[str, Any, str]  # an option, its value, and the reading that they select


class AmbiguityError(DataError):
    """Two readings give different numbers. The message shows both, with their options."""

    def __init__(self, question: str, *alternatives: Alternative) -> None:
        self.question, self.alternatives = question, alternatives
        choices = ", or ".join(
            f"{name}={json.dumps(value) if isinstance(value, str) else value} for {text}"
            for name, value, text in alternatives
        )
        super().__init__(f"{question} Choose {choices}.")


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `read_table`, validated."""

    encoding: str | None = None
    decimal: str | None = None
    separator: str | None = None
    header: bool | int | None = None
    sheet: str | None = None
    skip_lines: Collection[int] = ()
    keep_lines: Collection[int] = ()

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise DataError(f'decimal={self.decimal!r} is no decimal mark. Choose "." or ",".')
        if self.separator and not re.fullmatch(r"[\t !#-~]", self.separator):
            raise DataError(f'separator={self.separator!r} must be one character, or "" for none.')
        for lines in (self.skip_lines, self.keep_lines):
            if not isinstance(lines, Collection) or any(isinstance(n, str) for n in lines):
                raise DataError(f"skip_lines and keep_lines take a list of numbers, not {lines!r}.")

    def query_lines(
        self, body: Any, lines: Sequence[int], problem: str, *others: Alternative
    ) -> None:
        """Ask whether `lines` of the data frame `body` are data, unless `keep_lines` says so."""
        if (first := lines[0]) not in self.keep_lines:
            skipped = [*self.skip_lines, *lines] if self.skip_lines else lines
            raise AmbiguityError(
                f"The row {format_row(body.loc[first])!r} on line {first} {problem}.",
                ("skip_lines", skipped, f"leaving out {format_count(len(lines), 'row')}"),
                ("keep_lines", [*self.keep_lines, first], "keeping it as data"),
                *others,
            )
