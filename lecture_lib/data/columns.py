"""Convert one column's cells to numbers, and account for the cells that are none."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import nan
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lecture_lib.data.notation import is_missing, is_value, parse_interval, parse_number
from lecture_lib.data.report import Column

Floats = NDArray[np.float64]
_IDENTIFIER = re.compile(r"\0(?:0\d\d+|\d{16,}) *\0")  # as a number it would lose digits
_LABEL = re.compile(r"\d+[A-Z]")


class TextCell(str):
    """Text that the reader left among numbers, so that it is not parsed by other rules later."""

    interval: tuple[float, float] | None = None

    def parse_bounds(self, mark: str) -> Self:
        self.interval = parse_interval(self, mark)
        return self


def may_be_numeric(cells: Sequence[str]) -> bool:
    """Return whether a sample of the filled `cells` has enough values to justify parsing all."""
    filled = list(filter(None, cells))
    sample = [cell for cell in filled[:: len(filled) // 200 + 1] if not is_missing(cell)]
    return 4 * sum(map(is_value, sample)) >= len(sample) and len(filled) > 0


def parse_numbers(cells: Sequence[str], mark: str) -> tuple[Floats, str]:
    """Return the numbers in `cells`, NaN for other cells, and their percent or currency sign."""
    text = "\0".join(cells).replace("_", "?")  # float would accept 1_000
    text = text.replace(".", "?").replace(",", ".") if mark == "," else text
    literals = text.split("\0") if cells and (mark == "," or "?" in text) else cells
    values = np.fromiter(map(_parse_literal, literals), float, len(cells))
    indices, parse_cell = np.flatnonzero(~np.isfinite(values)).tolist(), cache(parse_number)
    parsed = {index: parse_cell(cells[index], mark) or (nan, "") for index in indices}
    values[indices] = [value for value, _ in parsed.values()]
    units = {index: unit for index, (_, unit) in parsed.items() if unit}
    unit, unit_count = [*Counter(units.values()).most_common(1), ("", 0)][0]
    if unit == "%":  # among percentages, 45 may mean 45% or 4500%, so the minority is unusable
        is_bare = np.isfinite(values) & ~np.isin(np.arange(len(values)), list(units))
        unit = "" if is_bare.sum() >= unit_count else unit
        values[is_bare & (values != 0) & bool(unit)] = nan
    values[[index for index in units if units[index] != unit]] = nan
    return values, unit


def _parse_literal(literal: str) -> float:
    try:
        return float(literal) if literal else nan
    except ValueError:
        return nan


def build_column(
    name: str, cells: pd.Series, values: Floats, mark: str, unit: str
) -> tuple[pd.Series, Column]:
    """Return a column and its report. It is numeric if half of its filled cells are values."""
    is_usable = ~np.isnan(values)
    if not is_usable.any() and not may_be_numeric(cells.tolist()):
        return _build_text_column(name, cells)
    parse_text, numbers = cache(lambda cell: TextCell(cell).parse_bounds(mark)), values[is_usable]
    others: list[tuple[Any, str]] = [
        (line, cell.strip()) for line, cell in cells[~is_usable].items()
    ]
    empty = [(line, cell) for line, cell in others if is_missing(cell)]
    texts = [(line, parse_text(cell)) for line, cell in others if not is_missing(cell)]
    censored = [(line, cell) for line, cell in texts if cell.interval]
    if len(texts) > len(numbers) + 2 * len(censored):
        return _build_text_column(name, cells)
    is_whole = np.array_equal(numbers, numbers.round())
    has_labels = texts and all(_LABEL.fullmatch(cell) for _, cell in texts)
    if is_whole and (has_labels or _IDENTIFIER.search("\0" + "\0".join(cells.to_numpy()) + "\0")):
        report = Column(name, "labels", len(numbers), empty, texts, censored)
        return _build_text_column(name, cells)[0], report
    series = pd.Series(values, cells.index, dtype=object if texts else float)
    if texts:
        series.loc[[line for line, _ in texts]] = np.fromiter((cell for _, cell in texts), object)
    elif is_whole and not empty and np.abs(numbers).max() < 2**53:
        series = series.astype(np.int64)
    other = ".,".replace(mark, "")
    large = cells.iloc[np.flatnonzero(np.abs(values) >= 1000)[:1000]].items()
    grouped: list[Any] = [
        (line, cell) for line, cell in large if other in cell and parse_number(cell, other)
    ]
    return series, Column(
        name, "numbers", len(numbers), empty, texts, censored, mark, unit, grouped
    )


def _build_text_column(name: str, cells: pd.Series) -> tuple[pd.Series, Column]:
    texts = pd.Series([cell.strip() or nan for cell in cells.tolist()], cells.index)
    return texts, Column(name, "text", 0, [(n, "") for n in texts.index[texts.isna()].tolist()])
