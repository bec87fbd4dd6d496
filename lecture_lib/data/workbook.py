"""Read one sheet of an xlsx workbook with `pandas.read_excel`."""

import io
import warnings
import zipfile
from typing import Any

import pandas as pd

from lecture_lib.data import limits
from lecture_lib.data.decimals import detect_decimal_marks
from lecture_lib.data.notation import is_value
from lecture_lib.data.options import ReadOptions
from lecture_lib.errors import DataError


def read_sheet(
    data: bytes, options: ReadOptions
) -> tuple[pd.DataFrame, list[str], str, tuple[str, ...]]:
    """Return the cells as text, indexed by line; their decimal marks; and the sheets' names."""
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        limits.check_limit(size, limits.UNPACKED_BYTES, "bytes in the unpacked workbook")
        with warnings.catch_warnings(action="ignore"):  # about styles, which affect no value
            file = pd.ExcelFile(io.BytesIO(data), engine="openpyxl")
            name, grid = _choose_sheet(file, options.sheet)
    except DataError:
        raise
    except Exception as error:  # openpyxl has no one exception type for a damaged file
        raise DataError(
            "The file is a zip archive but no readable xlsx workbook: it is damaged, or of another "
            "kind, such as ods, Numbers or Word. Save the table as xlsx or CSV, and read that."
        ) from error
    grid.index += 1
    # A stored number has no decimal mark, so it takes that of its column's text cells.
    texts = [[cell if isinstance(cell, str) else "" for cell in grid[j]] for j in grid]
    marks = detect_decimal_marks(texts, grid.index, "", options.decimal)
    columns = {j: [_format_cell(cell, m) for cell in grid[j]] for j, m in enumerate(marks)}
    others = tuple(str(other) for other in file.sheet_names if other != name)
    return pd.DataFrame(columns, grid.index, dtype=object), marks, name, others


def _choose_sheet(file: Any, name: str | None) -> tuple[str, pd.DataFrame]:
    """Read the sheet `name`, or the first visible one with numbers in three rows."""
    if name is not None and name not in file.sheet_names:
        raise DataError(f"The workbook has no sheet {name!r}. Choose from {file.sheet_names}.")
    candidates = []
    for sheet in file.book.worksheets:
        if sheet.title == name or (name is None and sheet.sheet_state == "visible"):
            _check_extent(sheet)
            grid = pd.read_excel(file, sheet.title, header=None, dtype=object, na_filter=False)
            row_count = grid[:1000].map(str).map(is_value).any(axis=1).sum()
            candidates.append((row_count, len(grid), sheet.title, grid))
            if row_count >= 3:
                break
    return max(candidates, key=lambda candidate: candidate[:2])[2:]


def _check_extent(sheet: Any) -> None:
    """Measure a sheet that declares a large size or none: formatting alone can inflate it."""
    if not 1 < (sheet.max_row or 0) * (sheet.max_column or 0) <= limits.SHEET_CELLS:
        sheet.reset_dimensions()
        width = 0
        for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if filled := [j for j, cell in enumerate(row, 1) if cell is not None]:
                width = max(width, filled[-1])
                extent = f"cells up to row {line:,} and column {width:,}"
                limits.check_limit(line * width, limits.SHEET_CELLS, extent)


def _format_cell(cell: object, mark: str) -> str:
    if isinstance(cell, float):
        return "#ERROR" if pd.isna(cell) else str(cell).replace(".", mark)
    return str(cell).removesuffix(" 00:00:00").replace("\0", "")
