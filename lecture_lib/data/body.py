"""Checks on the rows below the header: units, notes, a second table and rows of another width."""

import re
import unicodedata

import pandas as pd

from lecture_lib.data.notation import format_row, is_sequence, is_value, is_word
from lecture_lib.data.options import ReadOptions
from lecture_lib.data.summaries import identify_statistic
from lecture_lib.errors import DataError

_NOTE = re.compile(r"\s*(# |```|[^\W\d][\w ]*(: | ?= ?)|\*+ ?\w+ )")
_UNIT = re.compile(
    r"[(\[].*[)\]]|units?|[-:=]+|[%$€£]|°.|[kcmµμn]?[gmsl]|min|h|in|pp[mb]|(?![nN]/[aA])\w{1,4}/\w{1,3}"
)


def get_column_names(
    cells: list[str], body: pd.DataFrame, width: int, separator: str | None, first_row: str
) -> list[str]:
    """Return the names in the header's `cells`, aligned with rows of `width` cells."""
    names = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    # R writes no name above its row labels. The other reading is a number split at its comma.
    labels = body.iloc[:100, 0].tolist()
    if len(names) == width - 1 and len(set(labels)) == len(labels) and body.iat[0, width - 1]:
        is_numbered = is_sequence(labels) and not re.search(r"^\d+,.*\b\d+,\d+(,|$)", first_row)
        if first_row.startswith('"') or separator in ("\t", " ") or is_numbered:
            return ["", *names]
    return names[1:] if separator == " " and names[0] == "#" and len(names) > width else names


def find_notes(body: pd.DataFrame, names: list[str], options: ReadOptions) -> dict[int, str]:
    """Return {line: reason} for units under the header and for notes under the table."""
    notes, lines = {}, body.index[:3].tolist()
    top = [[cell.strip() for cell in row if cell.strip()] for row in body[:3].to_numpy()]
    if len(top) > 2 and top[1][0].startswith('{"ImportId"'):  # a Qualtrics export
        notes = dict.fromkeys(lines[:2], "part of the header")
    elif any(names) and len(top) > 1 and not any(map(is_value, top[0])):
        is_units = 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in top[0]) > len(top[0])
        notes = dict.fromkeys(lines[:is_units], "units")
    for line in body.index[:0:-1][:50].tolist():
        row = body.loc[line].tolist()
        is_note = _NOTE.match(row[0]) and not _NOTE.match(top[0][0])
        if any(map(is_value, row)):
            if is_note and not identify_statistic(row[0]):
                options.query_lines(body, [line], "may be a note")
            break
        text = " ".join(row).split()
        is_prose = len(text) > 3 or (is_value(top[-1][0]) and is_word(" ".join(text)))
        has_quantity = any(cell[:1].isdigit() for cell in row[1:])  # such as "5 oder mehr"
        if is_note or (is_prose and len(names) > 1 and not has_quantity):
            notes[line] = "a note"
    return notes


def find_inner_headers(
    body: pd.DataFrame, names: list[str], numbers: pd.DataFrame, options: ReadOptions
) -> dict[int, str]:
    """Return {line: reason} for comments and repeats of the header. Ask about a second table."""
    has_numbers = numbers.notna().any(axis=1).to_numpy()
    found, lines = {}, numbers.index[has_numbers]
    is_sparse = len(body) < 0.7 * (body.index[-1] - body.index[0])
    rows = body[~has_numbers | (body[0].to_numpy() == (names[0] or None))][:10_000]
    for line, row in zip(rows.index.tolist(), rows.to_numpy(), strict=True):
        if row[0].startswith("# ") or (row[: len(names)].tolist() == names and len(lines)):
            found[line] = "a comment" if row[0].startswith("# ") else "a repeat of the header"
        elif line + 1 in lines and lines[0] < line and not is_sparse:
            # A second header follows a gap and perhaps a title. A first may follow a few details.
            is_apart = line - 1 not in lines and len(body.loc[line - 2 : line]) < 3
            is_first = not any(names) and len(names) > 1 and line < 10
            if (is_apart or is_first) and all(map(is_word, row[numbers.columns])):
                below = "header", line, "the table below it"
                options.query_lines(
                    body, range(line, body.index[-1] + 1), "may head another table", below
                )
    return found


def check_row_widths(
    body: pd.DataFrame, width: int, separator: str | None, ends_in_numbers: bool
) -> None:
    """Refuse a row whose cells may have moved to other columns."""
    is_short = separator == " " and body.iloc[:, width - 1] == ""  # blanks hide an empty cell
    rows = body[(body.iloc[:, width:] != "").any(axis=1) | is_short]
    for line, row in zip(rows.index, rows.to_numpy(), strict=True):
        # A word after a last column of numbers is a remark: a shift would put a number there.
        if not (ends_in_numbers and row[width - 1] and not re.search(r"\d", "".join(row[width:]))):
            raise DataError(
                f"The row {format_row(row)!r} on line {line} does not have the table's {width} "
                f"cells. Put quotes around a cell that holds the separator {separator!r}, correct "
                f"the line, or give skip_lines=[{line}] or another separator= or header=."
            )
