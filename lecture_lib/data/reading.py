"""Read a user's table from a path, an upload or pasted text.

No row is dropped and no value changed on a guess. Where two readings give different numbers, an
AmbiguityError shows both and names the option that selects each.
"""

import os
import re
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from lecture_lib.data import limits
from lecture_lib.data.delimited import CONVERSION_ADVICE, decode_text, split_text
from lecture_lib.data.options import ReadOptions
from lecture_lib.data.report import Reading
from lecture_lib.data.table import build_reading
from lecture_lib.data.workbook import read_sheet
from lecture_lib.errors import DataError

_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei|avi)": "an image",
    rb"\xd0\xcf\x11\xe0": "an old Office file (xls), or a workbook with a password",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": "a compressed archive",
    rb"\{\\rtf": "rich text (RTF)",
    rb"PAR1\x15|SQLite format|\$FL2|<stata_dta>|\x93NUMPY": "another program's data file",
}


class ReadingWarning(UserWarning):
    """A line or a cell was left out, or was read in a way that you should check.

    Examples
    --------
    >>> with warnings.catch_warnings(action="ignore", category=ReadingWarning):
    ...     warnings.warn("This is not shown.", ReadingWarning)
    """


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: bool | int | None = None,
    sheet: str | None = None,
    skip_lines: Collection[int] = (),
    keep_lines: Collection[int] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, text or xlsx file. Options that you omit are inferred from the file.

    Parameters
    ----------
    path : str or path-like
        The file. Its content decides the format, not its name.
    encoding : str, optional
        Any encoding that Python knows, such as "cp1250".
    decimal : {".", ","}, optional
        The decimal mark.
    separator : str, optional
        One character; " " for runs of blanks; "" for a single column.
    header : int or bool, optional
        The line of the column names, from 1; True if they look like numbers; False for none.
    sheet : str, optional
        The name of a workbook's sheet.
    skip_lines, keep_lines : list of int, optional
        Lines to leave out, and lines to keep as data, counted from 1.

    Returns
    -------
    pandas.DataFrame
        Empty cells are NaN, and a word among numbers stays text. A `ReadingWarning` names such
        words and every line left out.

    Raises
    ------
    DataError
        If the file cannot be read, or can be read in two ways that give different numbers.

    Examples
    --------
    >>> from lecture_lib.data.bundled import TABLES
    >>> read_table(TABLES / "old_faithful.csv")["eruption_min"].head(3).tolist()
    [3.6, 1.8, 3.333]
    """
    options = ReadOptions(encoding, decimal, separator, header, sheet, skip_lines, keep_lines)
    reading = read_bytes(load_file(path), Path(path).name, **vars(options))
    if cautions := reading.cautions():
        warnings.warn(" ".join([f"{reading.name}:", *cautions]), ReadingWarning, stacklevel=2)
    return reading.frame


def load_file(path: str | os.PathLike[str]) -> bytes:
    """Return a file's bytes, for `read_bytes`. A file past the size limit is not opened."""
    file = Path(os.path.expanduser(path))
    try:
        if not file.is_file():
            raise DataError(
                f"There is no file {str(path)!r}{', only a directory' * file.is_dir()}. Check the "
                f"spelling; a relative path starts from {str(Path.cwd())!r}."
            )
        limits.check_limit(file.stat().st_size, limits.FILE_BYTES, "bytes")
        return file.read_bytes()
    except OSError as error:
        raise DataError(
            f"{str(path)!r} cannot be opened: {error.strerror}. Check the path and your right to "
            "read it, and close the file in other programs."
        ) from None


def read_bytes(data: bytes | memoryview, name: str, **options: Any) -> Reading:
    """Read the content of a file.

    Parameters
    ----------
    data : bytes
        The content, such as an upload.
    name : str
        The file's name, for messages.
    **options
        The options of `read_table`.

    Returns
    -------
    Reading

    Raises
    ------
    DataError
        As `read_table` does.

    Examples
    --------
    >>> read_bytes(b"x;y\\n1,5;2", "a.csv").frame["x"].tolist()
    [1.5]
    """
    parsed = ReadOptions(**options)
    limits.check_limit(len(data), limits.FILE_BYTES, "bytes")
    data = bytes(data)
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data, re.DOTALL):
            raise DataError(f"{name} is {kind}. {CONVERSION_ADVICE}")
    if data.startswith(b"PK\x03\x04"):
        grid, marks, sheet, others = read_sheet(data, parsed)
        return build_reading(
            grid, None, {}, parsed, marks, name=name, sheet=sheet, other_sheets=others
        )
    if parsed.sheet is not None:
        raise DataError(f"{name} is no workbook, so it has no sheet {parsed.sheet!r}. Omit sheet=.")
    text, encoding = decode_text(data, parsed.encoding)
    return build_reading(*split_text(text, parsed), parsed, name=name, encoding=encoding)


def read_text(text: str, **options: Any) -> Reading:
    """Read pasted text.

    Parameters
    ----------
    text : str
        Rows of cells.
    **options
        The options of `read_table`. `encoding` and `sheet` have no effect.

    Returns
    -------
    Reading

    Raises
    ------
    DataError
        As `read_table` does.

    Examples
    --------
    >>> read_text("1,72\\n1,65").frame["column 1"].tolist()
    [1.72, 1.65]
    """
    limits.check_limit(len(text), limits.FILE_BYTES, "characters")
    parsed = ReadOptions(**options)
    return build_reading(*split_text(text, parsed), parsed, name="the pasted text")
