"""Decode a text file and split it into a grid with `pandas.read_csv`."""

import io
import re
from dataclasses import replace
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes

from lecture_lib.data import limits
from lecture_lib.data.notation import is_word
from lecture_lib.data.options import ReadOptions
from lecture_lib.data.separator import detect_separator, split_line
from lecture_lib.errors import DataError

CONVERSION_ADVICE = "Save the table as CSV or xlsx, and read that."
_ENCODINGS = ["ascii", "utf_8", "cp1252", "utf_16"]


def decode_text(data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and the name of its encoding."""
    if encoding:
        try:
            return data.decode(encoding), encoding
        except (LookupError, UnicodeError) as error:
            raise DataError(
                f"The file cannot be read with encoding={encoding!r} ({error}). "
                "Name another encoding, or none."
            ) from None
    # The library's score is likeness to prose, which ranks "5 €" below its mojibake. A sample of
    # one character gives every valid encoding the same score, so UTF-8 wins whenever it is valid.
    match = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise DataError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. If it is text, name its "
            f'encoding, such as encoding="cp1250". Otherwise: {CONVERSION_ADVICE}'
        )
    name = match.encoding.replace("ascii", "utf_8").upper().replace("_", "-")
    return str(match), name.replace("CP", "Windows-")


def normalize_text(text: str) -> str:
    """Return `text` with \\n line ends and no final one. Refuse what is no delimited table."""
    start = text[:4096].lstrip("\ufeff")
    if len(re.findall("[\1-\x08\x0e-\x19]|\0\0\0", start)) > 2 + len(start) / 8:
        raise DataError(f"The file holds binary data, not text. {CONVERSION_ADVICE}")
    if markup := re.match(r'\s*(?:(\{\s*"|\[\s*[\[{"]|\[[-\d.,\s]+,)|<[?!]|<html|<table)', start):
        raise DataError(f"This is {'JSON' if markup[1] else 'HTML or XML'}. {CONVERSION_ADVICE}")
    # Removing NUL also makes UTF-16 without a byte-order mark readable, as far as Latin-1 goes.
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").replace("\0", "")).rstrip("\n")


def split_text(text: str, options: ReadOptions) -> tuple[pd.DataFrame, str, dict[int, str]]:
    """Return the cells as text, indexed by line; the separator; and the first lines."""
    text, separator = normalize_text(text), options.separator
    line_count = text.count("\n") + 1
    limits.check_limit(line_count, limits.ROWS, "lines")
    if hint := re.match(r'"?sep=([ -~\t])"?[,;\t]*(?=\n)', text, re.I):
        text, separator = text[hint.end() :], hint[1] if separator is None else separator
    head = dict(enumerate(text.split("\n", 500)[:500], 1))
    limits.check_limit(max(map(len, head.values())), limits.LINE, "characters on one line")
    if separator is None:
        separator = detect_separator(head, options.decimal)
    row = split_line(text, separator) if line_count == 1 else []
    if len(row) > 2 and not any(map(is_word, row)):  # a list typed on one line
        return split_text("\n".join(row), replace(options, separator=""))
    width = max(1, *(len(split_line(line, separator)) for line in head.values()))
    # An empty line 0 makes the index count from 1, and keeps pandas from inferring row labels.
    grid = _parse_csv("\n" + text, separator, width)[1:]
    if len(grid) < line_count:  # a quoted cell has line breaks
        breaks = pd.Series(["".join(row).count("\n") for row in grid.to_numpy().tolist()])
        grid.index += (breaks.cumsum() - breaks).to_numpy(int)
    return grid, separator, head


def _parse_csv(text: str, separator: str, width: int) -> pd.DataFrame:
    """Return every cell as text, widening the grid until the longest row fits."""
    limits.check_limit(width, limits.COLUMNS, "columns")
    limits.check_limit(width * text.count("\n"), limits.CELLS, "cells")
    # dtype=object shares equal cells through a hash table, which only repays its time in memory
    # if the table is wide.
    as_text: dict[str, Any] = (
        {"dtype": object} if width > 4 else {"converters": dict.fromkeys(range(width), str)}
    )
    try:
        grid: pd.DataFrame = pd.read_csv(
            io.BytesIO(text.encode(errors="replace")),
            sep={"": "\x1f", " ": r"\s+"}.get(separator, separator),
            names=range(width),
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **as_text,
        )
    except pd.errors.ParserError as error:
        if wider := re.search(r"saw (\d+)", str(error)):
            return _parse_csv(text, separator, max(int(wider[1]), 2 * width))
        line = text.count("\n", 0, text.replace('""', "  ").rfind('"'))
        raise DataError(f'The quote (") on line {line} never closes. Close or remove it.') from None
    return grid.astype(object)
