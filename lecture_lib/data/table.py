"""Apply the checks to a grid of text, in order, and assemble the table with its report."""

from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib.data.body import check_row_widths, find_inner_headers, find_notes, get_column_names
from lecture_lib.data.columns import build_column, may_be_numeric, parse_numbers
from lecture_lib.data.decimals import detect_decimal_marks
from lecture_lib.data.header import find_header
from lecture_lib.data.notation import format_row, is_sequence, is_value
from lecture_lib.data.options import ReadOptions
from lecture_lib.data.report import Reading
from lecture_lib.data.separator import split_line
from lecture_lib.data.summaries import find_summary_rows
from lecture_lib.errors import DataError


def build_reading(
    grid: pd.DataFrame,
    separator: str | None,
    head: dict[int, str],
    options: ReadOptions,
    marks: list[str] | None = None,
    **source: Any,
) -> Reading:
    """Interpret `grid`, whose index is the line. `head` has the first lines of a text file."""
    reasons: dict[int, str] = {}

    def drop_rows(rows: pd.DataFrame, found: dict[int, str]) -> pd.DataFrame:
        reasons.update({n: reason for n, reason in found.items() if n not in options.keep_lines})
        if (is_dropped := rows.index.isin([*reasons, header])).all():
            raise DataError(
                f"There are no data below line {header}. Check that the rows were saved, or "
                "choose header=False if that line is data."
                if header
                else "There is no table here: it is empty. Check that the data were saved."
            )
        return rows[~is_dropped] if is_dropped.any() else rows

    header, is_filled = None, np.asarray(grid.to_numpy(bool).any(axis=1))
    is_filled[:500] = [bool(format_row(row)) for row in grid[:500].to_numpy()]
    skipped = grid.index[is_filled & grid.index.isin(options.skip_lines)]
    body = drop_rows(grid[is_filled], dict.fromkeys(skipped, "in skip_lines"))
    widths = {line: len(split_line(text, separator or "")) for line, text in head.items()}
    header, start = find_header(body, options.header, widths)
    body = drop_rows(body, dict.fromkeys(body.index[body.index < start], "above the table"))
    width = mode(widths.get(line, grid.shape[1]) for line in body.index[:100])
    cells: list[Any] = list(grid.loc[header]) if header else [""] * width
    if header in widths and header + 1 in grid.index:  # else a quoted name has line breaks
        cells = cells[: widths[header]]
    names = get_column_names(
        cells[: grid.shape[1]], body, width, separator, head.get(body.index[0], "")
    )
    body = drop_rows(body, find_notes(body, names, options))

    texts: list[list[str]] = [
        column if may_be_numeric(column) else [] for column in body.to_numpy().T.tolist()
    ]
    marks = marks or detect_decimal_marks(texts, body.index, separator, options.decimal)
    parsed = {j: parse_numbers(column, marks[j]) for j, column in enumerate(texts) if column}
    numbers = pd.DataFrame({j: parsed[j][0] for j in parsed if j < len(names)}, body.index)
    numbers = numbers.dropna(axis=1, how="all")
    body = drop_rows(body, find_inner_headers(body, names, numbers, options))
    check_row_widths(
        body[~body.index.isin(options.keep_lines)], len(names), separator, len(names) - 1 in numbers
    )
    # A column that numbers the rows takes no part in a summary.
    is_index = numbers.shape[1] > 1 and is_sequence([c for c in body[0][:9] if is_value(c)])
    measured = numbers.loc[body.index].iloc[:, int(is_index) : 20].dropna(how="all")
    body = drop_rows(body, find_summary_rows(body, measured, options))

    # A column with no name and no cell is a margin, or a separator at the end of each line.
    names += [""] * (body.shape[1] - len(names))
    kept = [j for j in range(body.shape[1]) if names[j] or any(map(str.strip, body[j]))]
    labels = _deduplicate_names([names[j] or f"column {n}" for n, j in enumerate(kept, 1)])
    is_kept, columns = ~numbers.index.isin(reasons), {}
    for label, j in zip(labels, kept, strict=True):
        values, unit = parsed.get(j, (np.full(len(is_kept), np.nan), ""))
        columns[label] = build_column(label, body[j], values[is_kept], marks[j], unit)
    inner = grid.index[~is_filled]
    return Reading(
        frame=pd.DataFrame(
            {n: c.reset_index(drop=True) for n, (c, _) in columns.items()}, copy=False
        ),
        columns=tuple(column for _, column in columns.values()),
        lines=body.index.to_numpy(),
        header_line=header,
        skipped=[(n, format_row(row)) for n, *row in grid.loc[sorted(reasons)].itertuples()],
        skip_reasons=reasons,
        empty_rows=inner[(inner > body.index[0]) & (inner < body.index[-1])].tolist(),
        multiline_rows=grid.index[:-1][np.diff(grid.index) > 1].tolist(),
        separator=separator,
        **source,
    )


def _deduplicate_names(names: list[str]) -> list[str]:
    unique: dict[str, None] = {}
    for name in names:
        label, copy = name, 1
        while label in unique or (copy > 1 and label in names):
            copy += 1
            label = f"{name} ({copy})"
        unique[label] = None
    return list(unique)
