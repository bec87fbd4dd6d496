"""Find the header row. Every row below it is data until a later check says otherwise."""

import re

import numpy as np
import pandas as pd

from lecture_lib.data.notation import (
    format_row,
    is_sequence,
    is_value,
    is_word,
    parse_interval,
    parse_value,
)
from lecture_lib.data.options import AmbiguityError
from lecture_lib.errors import DataError

_YEAR = re.compile(r"(19|20)\d\d")
_KEY_NAME = re.compile(
    r"id|(first |last |sur|vor|nach)?name|(pré)?nom|nombre|nome|naam|na[mv]n|nimi|imię|имя"
    r"|姓名|名前|student|subject|participant|sample",
    re.I,
)


def find_header(
    grid: pd.DataFrame, header: bool | int | None, widths: dict[int, int]
) -> tuple[int | None, int]:
    """Return the line of the header, or None, and the line on which the table starts."""
    if not isinstance(header, bool | None):
        if header not in grid.index:
            raise DataError(f"header={header} must be a line with text, counting from 1, or False.")
        return header, header
    sample = grid.iloc[:400, :100].map(str.strip)
    values, words, filled = sample.map(is_value), sample.map(is_word), sample != ""
    values.loc[sample.iloc[:, 0].str.match("# |##")] = False
    # The later rows show which columns the table uses, and which of those hold values.
    later = sample.index[values.any(axis=1)] if values.any(axis=None) else sample.index
    later = later[len(later) // 3 :][-50:]
    used = filled.loc[later].mean() > filled.loc[later].mean().max() / 2
    numeric = used & (2 * values.loc[later].sum() > words.loc[later].sum())
    value_counts, rows = values.loc[:, numeric].sum(axis=1), sample.loc[:, used]
    # A detail above the table, such as "Rows,40", has too few values and cells to be a record.
    is_full = (rows.iloc[:, 1:] != "").all(axis=1) & (value_counts > 0)
    is_record = is_full | ((2 * value_counts > numeric.sum()) & filled.iloc[:, 1:].any(axis=1))
    first = int(is_record.idxmax() if is_record.any() else sample.index[-1] + 1)
    name_counts = rows.where(rows != "").nunique(axis=1) + (rows.iloc[:, 0] == "")
    name_counts = name_counts[words.any(axis=1) & (value_counts == 0) & (sample.index < first)]
    line = _choose_name_row(sample, name_counts[name_counts >= min(2, used.sum())], widths)
    is_complete = line is not None and name_counts[line] >= used.sum()
    is_open = (
        header is not False
        and first in sample.index
        and not (is_complete and rows.loc[first].iloc[0])
    )
    if is_open and (header or _is_numeric_header(rows.loc[first:], numeric[used].tolist(), line)):
        return first, first
    if header is None and line and first in sample.index:
        _check_year_subtitle(rows.loc[first:].iloc[:5], line)
    start = line or int(((value_counts > 0) | ~words.any(axis=1)).idxmax())
    return None if header is False else line, start


def _check_year_subtitle(rows: pd.DataFrame, header_line: int) -> None:
    """Ask if the first row of a single column may be a title's year, above the real header."""
    year, name, *others = [*rows.iloc[:, 0], "", ""]
    if (
        rows.shape[1] == 1
        and _YEAR.fullmatch(year)
        and is_word(name)
        and not _YEAR.match(others[0])
    ):
        question = f"{year} on line {rows.index[0]} may be data, or a title above {name!r}."
        options = ("header", int(rows.index[1]), "a title"), ("header", header_line, "data")
        raise AmbiguityError(question, *options)


def _choose_name_row(
    sample: pd.DataFrame, name_counts: pd.Series, widths: dict[int, int]
) -> int | None:
    """Return the first line with the most names that is not a comment or a title."""
    best = name_counts.index[name_counts == name_counts.max()].tolist()
    best = [line for line in best if not re.match("#|```", sample.loc[line].iloc[0])] or best[-1:]
    if len(best) == 2 and name_counts.max() > 1:  # group names above the column names
        label, *others = sample.loc[best[1] :].iloc[:, 0]
        is_unlike = label.islower() and all(other[:1].isupper() for other in others)
        best = best[1:] if _KEY_NAME.fullmatch(label) or (is_unlike and label != "unit") else best
    spacing = min(np.diff(sample.index), default=1)
    # A title is set apart, has more cells than the rows, or is a phrase above a single column.
    phrase = re.compile(r"[^(\[,]*\w \w" if name_counts.max() == 1 else "$^")
    lines = (
        line
        for line in best[:-1]
        if line + spacing in sample.index
        and (sample.loc[line] != "").sum()
        <= max(widths.get(n, np.inf) for n in sample.loc[line + 1 :].index)
        and not phrase.match(format_row(sample.loc[line]))
    )
    return next(lines, best[-1] if best else None)


def _is_numeric_header(rows: pd.DataFrame, numeric: list[bool], above: int | None) -> bool:
    """Return whether the first of `rows` holds names although it has values, or ask."""
    row, below = rows.iloc[0].tolist(), [[*filter(None, rows[j].iloc[1:])] for j in rows]
    if not row[0] and above is None and is_sequence(below[0][:5]):  # the index column of pandas
        return True
    # A category that recurs, or a row number that the next rows continue, shows a data row.
    recurs = any(is_word(cell) and cell in column for cell, column in zip(row, below, strict=True))
    if len(rows) == 1 or recurs or is_sequence([row[0], *filter(str.isdecimal, below[0][:2])]):
        return False
    pairs = [(row[j], below[j]) for j in np.flatnonzero(numeric) if is_value(row[j])]
    cells, has_words = [cell for cell, _ in pairs], any(map(is_word, np.compress(numeric, row)))
    is_years = all(_YEAR.fullmatch(c) and not all(map(_YEAR.fullmatch, b[:9])) for c, b in pairs)
    if is_years and (has_words or is_sequence(cells)):
        return True
    steps = set(np.diff([parse_value(cell) for cell in cells]))
    is_spaced = (
        len(steps) == 1 and min(steps) > 0 and (len(cells) > 2 or cells in (["0", "1"], ["1", "2"]))
    )
    is_unlike = (
        has_words or _KEY_NAME.fullmatch(row[0]) or all(_is_atypical(*pair) for pair in pairs)
    )
    if is_years or (is_spaced and not (above and row[0])) or (is_unlike and not above):
        line = int(rows.index[0])
        question = f"The row {format_row(row)!r} on line {line} may be the header or data."
        options = ("header", line, "column names"), ("header", above or False, "a row of data")
        raise AmbiguityError(question, *options)
    return False


def _is_atypical(cell: str, below: list[str]) -> bool:
    """Return whether `cell` is unlike the values `below`: a lone bound, or an outlying number."""
    values = np.array([parse_value(other) for other in below if is_value(other)] or [np.nan])
    if parse_interval(cell, "."):
        return not any(parse_interval(other, ".") for other in below)
    value = parse_value(cell) or 0
    distance = max(values.min() - value, value - values.max())
    is_fractional = cell.isdecimal() and np.mean(values % 1 > 0) > 0.75
    if cell in ("0", "1"):
        return bool(is_fractional or distance > 3)
    return len(values) > 4 and bool(
        distance > (0 if is_fractional else 2 * float(np.ptp(values)) + 2)
    )
