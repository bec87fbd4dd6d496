"""Convert a table's columns to the arguments of a fit."""

import re
import warnings
from collections.abc import Iterable
from math import inf, isnan, nan
from numbers import Real

import numpy as np
import pandas as pd

from lecture_lib.data.columns import Floats, TextCell, parse_numbers
from lecture_lib.data.decimals import detect_decimal_marks
from lecture_lib.data.notation import is_missing
from lecture_lib.data.reading import ReadingWarning
from lecture_lib.data.report import format_list
from lecture_lib.data.summaries import identify_statistic
from lecture_lib.errors import DataError

_CENSORING_ADVICE = (
    "Fit intervals instead, as in Poisson.fit_censored(*extract_intervals(column)), or use "
    "frequency_table for a table of counts."
)
_UNREADABLE_BOUND = re.compile(
    r"[<>≤≥][^<>]*|n\.?d\.?|bdl|lo[dq]|not detected|\d+\+ .*|\d+ ?以[上下]"
    r"|\d+ (oder|und|ou|et|o|y|of|eller|tai|lub|или) \D+|(über|unter|\w+ (als|de|di|dan)) \d+",
    re.I,
)


def usable_numbers(column: Iterable[object], *, decimal: str | None = None) -> Floats:
    """Return a column's numbers, leaving out its empty cells and its words.

    Parameters
    ----------
    column : iterable
        Numbers, or text that holds them.
    decimal : {".", ","}, optional
        The decimal mark of text such as "1,234".

    Returns
    -------
    numpy.ndarray
        A `ReadingWarning` names the words left out, unless `read_table` has named them.

    Raises
    ------
    DataError
        If the column is mostly text, or has a censored value such as "5+" or "<0.04".

    Examples
    --------
    >>> usable_numbers([1.72, "NA", float("nan"), "1.65"]).tolist()
    [1.72, 1.65]
    """
    lower, upper = parse_column(column, decimal, is_exact=True)
    return np.compress(lower == upper, lower)


def extract_intervals(
    column: Iterable[object], *, decimal: str | None = None
) -> tuple[Floats, Floats]:
    """Return the interval ends of a column with censored values, for `fit_censored`.

    Parameters
    ----------
    column : iterable
        Numbers, and text such as "5+", "<0.04" or "10-20". Empty cells and words are left out.
    decimal : {".", ","}, optional
        The decimal mark of text such as "1,234".

    Returns
    -------
    lower, upper : numpy.ndarray
        Inclusive ends: equal for an exact value, and infinite for an open end. "<5" ends one
        floating-point step below 5, so that as a count it means 4 or fewer.

    Raises
    ------
    DataError
        If the column is mostly text, or has a bound with no number, such as "<LOD".

    Examples
    --------
    >>> [ends.tolist() for ends in extract_intervals([2, "5+", "≤1"])]
    [[2.0, 5.0, -inf], [2.0, inf, 1.0]]
    """
    lower, upper = parse_column(column, decimal)
    return lower[~np.isnan(lower)], upper[~np.isnan(lower)]


def frequency_table(
    values: Iterable[object], counts: Iterable[object]
) -> tuple[Floats, Floats, bool]:
    """Convert a table of values and how often each was seen. Empty rows and totals are ignored.

    Parameters
    ----------
    values : iterable
        One value a row. The largest may be open, as in "9+", ">8" or "9 or more".
    counts : iterable
        One whole number a row.

    Returns
    -------
    values, counts : numpy.ndarray
    open_ended : bool
        Whether the largest value means "or more".

    Raises
    ------
    DataError
        If a row lacks a value or a whole count, or an open row overlaps another.

    Examples
    --------
    >>> k, n, open_ended = frequency_table([0, 1, ">1", "Total"], [5, 3, 2, 10])
    >>> k.tolist(), n.tolist(), open_ended
    ([0.0, 1.0, 2.0], [5.0, 3.0, 2.0], True)
    """
    lower, upper, frequencies = parse_frequency_rows(values, counts)
    is_open = upper == inf
    lower[is_open] = np.ceil(lower[is_open])
    for row in np.flatnonzero(lower < upper):
        if not is_open[row] or np.isinf(lower[row]) or (upper >= lower[row]).sum() > 1:
            raise DataError(
                f"Row {row + 1} of the table is a range, or overlaps another row. Only the largest "
                'value may be open, as in "9+". Otherwise use extract_intervals and fit_censored.'
            )
    return lower[~np.isnan(lower)], frequencies[~np.isnan(lower)], bool(is_open.any())


def parse_frequency_rows(
    values: Iterable[object], counts: Iterable[object]
) -> tuple[Floats, Floats, Floats]:
    """Return each row's lower end, upper end and count. Empty rows and totals have NaN ends."""
    lower, upper, labels = _parse_cells(_to_series(values), None)
    frequencies, highest, texts = _parse_cells(_to_series(counts), None)
    if len(lower) != len(frequencies):
        raise DataError(
            f"There are {len(lower)} values but {len(frequencies)} counts. Give one count a value."
        )
    total = frequencies[~np.isnan(lower)].sum()
    for row, (value, count) in enumerate(zip(lower, frequencies, strict=True)):
        label = labels.get(row, "")
        if not isnan(value) and not (0 <= count == highest[row] and count.is_integer()):
            found = (
                "no count"
                if isnan(count) and row not in texts
                else f"the count {texts.get(row, f'{count:g}')!r}"
            )
            raise DataError(
                f"Row {row + 1} of the table has {found}. A count says how often the value was "
                "seen: write a whole number, or 0 for never."
            )
        is_total = identify_statistic(label) == "sum" or (
            not label and (isnan(count) or count == total)
        )
        if isnan(value) and not is_total:
            raise DataError(
                f"Row {row + 1} has {f'the value {label!r}' if label else 'no value'}. "
                'Give each count a number, or a bound such as "9+" or "9 or more".'
            )
    if np.isnan(lower).all():
        raise DataError("The table has no row with a value and a count. Choose other columns.")
    return lower, upper, frequencies


def parse_column(
    column: Iterable[object], decimal: str | None = None, *, is_exact: bool = False
) -> tuple[Floats, Floats]:
    """Return each cell's interval ends, NaN if it is unusable. `is_exact` refuses intervals."""
    cells = _to_series(column)
    lower, upper, texts = _parse_cells(cells, decimal)
    words = {row: cell for row, cell in texts.items() if not cell.interval}
    name = "The column" if cells.name is None else f"Column {cells.name!r}"
    if (~np.isnan(lower)).sum() < max(len(words), 1):
        content = f"mostly text, such as {words[min(words)][:40]!r}" if words else "no numbers"
        raise DataError(f"{name} holds {content}. Choose another, or remove its units and words.")
    for row, cell in texts.items():
        if is_exact if cell.interval else _UNREADABLE_BOUND.fullmatch(cell):
            advice = _CENSORING_ADVICE if cell.interval else "Write its limit, as in <0.04."
            problem = f"the censored value {cell[:40]!r}, and leaving it out would bias a fit"
            raise DataError(f"Row {row + 1} has {problem}. {advice}")
    if rows := [f"row {i + 1} ({c[:40]!r})" for i, c in words.items() if c is not cells.iat[i]]:
        message = f"{name} has unusable cells, left out: {format_list(rows, len(rows))}."
        warnings.warn(message, ReadingWarning, stacklevel=3)
    return lower, upper


def _parse_cells(
    cells: pd.Series, decimal: str | None
) -> tuple[Floats, Floats, dict[int, TextCell]]:
    """Return the interval ends, and the cells that are neither numbers nor missing, by index."""
    is_numeric = pd.api.types.is_numeric_dtype(cells)
    others = [] if is_numeric else cells.astype(object).where(cells.notna(), nan).tolist()
    numbers = cells if is_numeric else [c if isinstance(c, float | Real) else nan for c in others]
    lower = pd.Series(numbers).to_numpy(float, copy=True, na_value=nan)
    raw = {
        i: str(c).strip()
        for i, c in enumerate(others)
        if not isinstance(c, float | TextCell | Real)
    }
    (mark,) = detect_decimal_marks([[*raw.values()]], [i + 1 for i in raw], "", decimal, "in row")
    lower[list(raw)] = parse_numbers([*raw.values()], mark)[0]
    texts = {i: c for i, c in enumerate(others) if isinstance(c, TextCell)} | {
        i: TextCell(c).parse_bounds(mark)
        for i, c in raw.items()
        if isnan(lower[i]) and not is_missing(c)
    }
    lower[np.isinf(lower)] = nan
    upper = lower.copy()
    for i, cell in texts.items():
        lower[i], upper[i] = cell.interval or (nan, nan)
    return lower, upper, texts


def _to_series(column: Iterable[object]) -> pd.Series:
    if isinstance(column, pd.DataFrame):
        raise DataError(f"This is a whole table. Pick one of its columns: {list(column.columns)}.")
    return column if isinstance(column, pd.Series) else pd.Series(list(column), dtype=object)
