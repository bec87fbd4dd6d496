"""Find each column's decimal mark, or ask for it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from statistics import median
from typing import Any

from lecture_lib.data.notation import parse_value
from lecture_lib.data.options import AmbiguityError


def detect_decimal_marks(
    columns: Sequence[list[str]],
    lines: Any,
    separator: str | None,
    decimal: str | None,
    position: str = "on line",
) -> list[str]:
    """Return each column's decimal mark: by its own cells first, then by the other columns'."""
    if decimal:
        return [decimal] * len(columns)
    classes = [_classify_cells(column) for column in columns]
    proven = [max(".,", key=lambda m: len(c[m])) if c["."] or c[","] else "" for c in classes]
    table_marks, marks = set(proven) - {""}, []
    for column, cells, mark in zip(columns, classes, proven, strict=True):
        if mark:
            doubtful = _find_doubtful_grouping(cells, mark)
        elif len(table_marks) == 1 and (separator != "," or cells["?,"]):
            mark, doubtful = min(table_marks), []
        else:  # semicolons come from the countries that group thousands with a point
            may_group = table_marks or separator == ";" or _suggests_thousands(column, cells["?."])
            mark = "."
            doubtful = cells["?,"] + (cells["?."] if may_group and separator != "," else [])
        for cell in doubtful[:1]:
            raise AmbiguityError(
                f"The mark in {cell!r} {position} {lines[column.index(cell)]} may be a decimal "
                "mark or may group thousands.",
                *(("decimal", m, f"{parse_value(cell, m):.15g}") for m in ".,"),
            )
        marks.append(mark)
    return marks


def _classify_cells(column: list[str]) -> dict[str, list[str]]:
    """Return a sample of the cells that prove "." or ",", and of ambiguous ones: "?." and "?,"."""
    cells, text = defaultdict(list), "".join(column)
    for sign in [sign for sign in ".," if sign in text]:
        for cell in islice((cell for cell in column if sign in cell), 1000):
            marks = "".join(mark for mark in ".," if parse_value(cell, mark) is not None)
            cells[f"?{sign}" if marks == ".," else marks].append(cell)
    return cells


def _find_doubtful_grouping(cells: dict[str, list[str]], mark: str) -> list[str]:
    """Return the cells that would be thousands, yet are nearer to the others as decimals."""
    other = ".,".replace(mark, "")
    limit = 1000**0.5 * median(abs(parse_value(cell, mark) or 0) for cell in cells[mark])
    return [cell for cell in cells[f"?{other}"] if abs(parse_value(cell, mark) or 0) > limit]


def _suggests_thousands(column: list[str], ambiguous: list[str]) -> bool:
    """Return whether cells such as 1.200 all end in 0, or stand beside ones such as 850."""
    has_hundreds = any(re.fullmatch(r"-?[1-9]\d\d?", cell.strip()) for cell in column[:1000])
    is_round = [cell.strip()[-1] == "0" or (has_hundreds and cell[1] == ".") for cell in ambiguous]
    return any(is_round) if has_hundreds else len(is_round) > 1 and all(is_round)
