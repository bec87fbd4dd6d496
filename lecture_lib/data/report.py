"""The report of a reading, as data and as plain-text sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_SIGN_NAMES = {",": "comma", ".": "point", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar"}


@dataclass(frozen=True)
class Column:
    """One column. `empty` and `unusable` list cells as (line in the file, text)."""

    name: str
    kind: Literal["numbers", "labels", "text"]  # labels: 007 or 136A, kept as text
    usable: int  # how many values `usable_numbers` gives
    empty: Sequence[tuple[int, str]] = field(repr=False)
    unusable: Sequence[tuple[int, str]] = field(repr=False, default=())
    censored: Sequence[tuple[int, str]] = field(repr=False, default=())  # of the unusable: 5+
    decimal: str = "."
    unit: str = ""  # a percent or currency sign on the numbers
    grouped: Sequence[tuple[int, str]] = field(repr=False, default=())  # 1,234 read as thousands

    def sentences(self) -> list[str]:
        """Describe the column's type and its empty cells."""
        content = format_count(self.usable, "number") if self.kind == "numbers" else self.kind
        empty = f" and {_format_cells(self.empty, 'empty cell')}" if self.empty else ""
        return [f"Column {self.name!r} has {content}{empty}."]

    def cautions(self) -> list[str]:
        """List the cells that are not numbers, and any conversion of the numbers."""
        words = sorted({*self.unusable} - {*self.censored})
        conversion = "as fractions: 45% is 0.45" if self.unit == "%" else "without that sign"
        findings = {
            f"has {_format_cells(words, 'unusable cell')}": words,
            f"has {_format_cells(self.censored, 'censored value')}": self.censored,
            f"groups thousands: {_format_cells(self.grouped[:1])}": self.grouped,
            f"is in {self.unit}, and was read {conversion}": self.unit,
        }
        return [f"Column {self.name!r} {text}." for text, applies in findings.items() if applies]


@dataclass(frozen=True, eq=False)
class Reading:
    """A table and the report of how it was read. Lines count from 1, as in an editor.

    Attributes
    ----------
    frame : pandas.DataFrame
        The table.
    lines : numpy.ndarray
        The line of each row of `frame`.
    columns : tuple of Column
        Each lists its `empty`, `unusable` and `censored` cells as (line, text).
    skipped, skip_reasons
        The lines left out as (line, text), and a dict from each line to its reason.
    header_line, empty_rows, multiline_rows
        The lines of the names, of blank rows, and of rows whose quoted cells have line breaks.
    name, separator, encoding, sheet, other_sheets
        The source and its format.

    Examples
    --------
    >>> from lecture_lib.data.reading import read_text
    >>> read_text("x\\n1\\nabsent\\n3").columns[0].unusable
    [(3, 'absent')]
    """

    frame: pd.DataFrame = field(repr=False)
    name: str
    columns: tuple[Column, ...]
    lines: NDArray[np.int64] = field(repr=False)
    header_line: int | None
    skipped: Sequence[tuple[int, str]]
    skip_reasons: Mapping[int, str] = field(repr=False)
    empty_rows: Sequence[int] = field(repr=False)  # between the header and the last row
    multiline_rows: Sequence[int]  # where a quoted cell has line breaks
    separator: str | None  # "" for one column, " " for blanks, None for a workbook
    encoding: str | None = None  # None for a workbook and for pasted text
    sheet: str | None = None
    other_sheets: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        """The number of rows of data."""
        return len(self.frame)

    @property
    def decimal(self) -> str:
        """The decimal mark: a comma if any column of numbers uses one."""
        return "," if any(column.decimal == "," for column in self.columns) else "."

    def sentences(self) -> list[str]:
        """Describe the table's size and format, then each column, then the cautions.

        Returns
        -------
        list of str

        Examples
        --------
        >>> from lecture_lib.data.reading import read_text
        >>> read_text("x\\n1\\n3").sentences()[-1]
        "Column 'x' has 2 numbers."
        """
        form = [
            self.sheet and f"sheet {self.sheet!r}",
            self.encoding and f"encoding {self.encoding}",
            self.separator and f"{_SIGN_NAMES.get(self.separator, self.separator)} between cells",
            f"decimal {_SIGN_NAMES[self.decimal]}",
        ]
        empty_rows = _format_cells([(line, "") for line in self.empty_rows], "empty row")
        return [
            f"Read {format_count(self.rows, 'row')} and {format_count(len(self.columns), 'column')}"
            f" from {self.name} ({', '.join(filter(None, form))}).",
            f"The column names are on line {self.header_line}."
            if self.header_line
            else "No line holds column names, so the columns are numbered.",
            *[f"Ignored {empty_rows}."] * bool(self.empty_rows),
            *(sentence for column in self.columns for sentence in column.sentences()),
            *self.cautions(),
        ]

    def cautions(self) -> list[str]:
        """Describe what was left out or needs checking.

        Returns
        -------
        list of str
            Empty for a clean table.

        Examples
        --------
        >>> from lecture_lib.data.reading import read_text
        >>> read_text("x\\n1\\n3").cautions()
        []
        """
        skipped = (f"line {n} ({text[:40]!r}, {self.skip_reasons[n]})" for n, text in self.skipped)
        sheets = format_list(map(repr, self.other_sheets), len(self.other_sheets))
        multiline = _format_cells([(line, "") for line in self.multiline_rows])
        findings = {
            f"Left out {format_list(skipped, len(self.skipped), 20)}. "
            "The option keep_lines puts a line back.": self.skipped,
            f"Read sheet {self.sheet!r} only, not {sheets}.": self.other_sheets,
            f"A quoted cell runs over several lines, which make one row: {multiline}.": multiline,
        }
        of_columns = [sentence for column in self.columns for sentence in column.cautions()]
        return [text for text, applies in findings.items() if applies] + of_columns


def format_list(items: Iterable[str], total: int, limit: int = 5) -> str:
    """List the first `limit` of `total` items."""
    return ", ".join(islice(items, limit)) + f" and {total - limit:,} more" * (total > limit)


def format_count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _format_cells(cells: Sequence[tuple[int, str]], noun: str = "") -> str:
    listed = (f"line {line} ({text[:40]!r})" if text else f"line {line}" for line, text in cells)
    return f"{format_count(len(cells), noun)}: " * bool(noun) + format_list(listed, len(cells))
