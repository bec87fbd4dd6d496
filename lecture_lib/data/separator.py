"""The separator check: a separator must split the header and the rows alike."""

import csv
import re

from lecture_lib.data.notation import format_row, is_sequence, is_value
from lecture_lib.data.options import AmbiguityError


def split_line(line: str, separator: str) -> list[str]:
    """Split one line. The separator " " stands for runs of blanks, and "" for none."""
    line = line.replace("\t", " ").strip() if separator == " " else line
    return next(csv.reader([line[:100_000]], delimiter=separator or "\x1f", skipinitialspace=True))


def detect_separator(head: dict[int, str], decimal: str | None) -> str:
    """Return the separator of the first lines, keyed by line number; "" for one column."""
    lines = {n: line[:2000].strip(" ") for n, line in head.items() if line.strip(" \t,;|")}
    rows = [n for n, line in lines.items() if re.match(r"(?!# |##).*\d", line)][-100:] or [*lines]
    split = {s: [n for n in rows if _yields_value(lines[n], s)] for s in "\t;|, "}
    candidates = [
        s
        for s in split
        if 2 * len(split[s]) >= len(rows) and split[s][-1:] >= rows[len(rows) // 2 :][:1]
    ]
    if not candidates or not rows:  # no column of numbers beside another column
        last = lines[rows[len(rows) // 2]] if rows else "".join(head.values())
        return next((s for s in "\t;|," if len(split_line(last, s)) > 1), "")
    first = next((n for n in lines if all(_yields_value(lines[n], s) for s in candidates)), rows[0])
    header = next((lines[n] for n in reversed(lines) if n < first), "")
    alike = [s for s in candidates if len(split_line(header, s)) > 1] or candidates
    # A comma or a space may stand inside a cell, so each yields to an earlier candidate.
    has_decimal_comma = re.search(r" \d+,\d+( |$)", lines[first])
    if (alike[0] == "," != candidates[0]) or (
        alike == [",", " "] and has_decimal_comma and not header
    ):
        raise _build_query(lines[first], first, *(("separator", s) for s in candidates))
    if alike[0] in ", " and not _separates_columns(alike[0], lines, rows, decimal):
        return ""
    return alike[0]


def _yields_value(line: str, separator: str) -> bool:
    cells = split_line(line, separator)
    return len(cells) > 1 and any(map(is_value, cells[:50]))


def _separates_columns(
    sign: str, lines: dict[int, str], rows: list[int], decimal: str | None
) -> bool:
    """Return whether a comma or a space separates cells, or else stands inside one number."""
    bare = {n: re.sub(r"(?<=\d) ?[^\W\d]+$", "", line) for n, line in lines.items()}  # no unit
    numbers = {n: split_line(s, sign) for n, s in bare.items() if is_value(s) and s[-1] != sign}
    others = [split_line(bare[n], sign) for n in rows if n not in numbers]
    if 2 * len(others) > len(rows) or any(len(c) > 1 and all(map(is_value, c)) for c in others):
        return True
    first, parts = next(iter(numbers)), list(numbers.values())
    header = next((lines[n] for n in reversed(lines) if n < first), "")
    is_alike = len(split_line(header, sign)) == len(parts[0]) > 1
    if is_alike and sign == "," and ", " not in header:  # "Height, m" may name one column
        return True
    if decimal == sign or any(len(cells) == 1 or re.match(r"0\d", cells[1]) for cells in parts):
        return False
    starts, lengths = [cells[0] for cells in parts[:5]], {len(cells[1]) for cells in parts}
    is_decimal = sign == "," and lengths != {3} and "." not in lines[first]
    if (is_alike and is_sequence(starts)) or (is_decimal and decimal == "."):
        return True
    is_constant = len({cells[0] for cells in parts}) == 1 < len(parts)
    is_frequency_table = is_sequence(starts[:2]) and len(lengths) > 1
    if (header or is_constant) and not (is_alike or is_frequency_table):
        return False
    one_number = ("decimal", ",") if is_decimal else ("separator", "")
    raise _build_query(lines[first], first, one_number, ("separator", sign))


def _build_query(text: str, line: int, *options: tuple[str, str]) -> AmbiguityError:
    question = f"The text {text[:60]!r} on line {line} can be split in more than one way."
    cells = (format_row(split_line(text, value * (name == "separator"))) for name, value in options)
    return AmbiguityError(question, *((*o, row) for o, row in zip(options, cells, strict=True)))
