"""The grammar of one cell: numbers, censored values and missing values."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from math import inf, isfinite, nan, nextafter

MISSING_MARKERS = frozenset(["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", *"-–—.?"])
_ASCII_FORMS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_NUMBER_PATTERNS = {
    mark: re.compile(
        r"(?P<sign>[-+]?)(?:(?P<before>[$€£¥₹]) ?(?P<late_sign>-?))?"
        rf"(?=[{mark}]?\d)(?P<whole>\d*|[1-9]\d{{0,2}}(?P<group>[{group} '])\d{{3}}"
        rf"(?:(?P=group)\d{{3}})*)(?:[{mark}](?P<fraction>\d*))?"
        r"(?(group)|(?P<exponent>[eE][-+]?\d{1,4})?)(?: ?(?P<after>[%$€£¥₹]))?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_CENSORED_PATTERNS = {  # by the interval's ends: "[" includes a limit, "(" excludes it
    "[*": r"(?:>=|[≥⩾]|at least)(.+)|(.+)(?:\+|(?:or|and|&) (?:more|over|above|up|greater|higher))",
    "*]": r"(?:<=|[≤⩽]|at most|up to)(.+)|(.+)(?:or|and|&) (?:less|fewer|under|below|lower)",
    "(*": r"(?:>|(?:more|greater) than|over|above)(.+)",
    "*)": r"(?:<|(?:less|fewer) than|under|below)(.+)",
    "[]": r"(.*?\d\W?)\s*(?:-|–|to)(.+)",
}
_CENSORED = {ends: re.compile(pattern, re.I) for ends, pattern in _CENSORED_PATTERNS.items()}


def parse_number(cell: str, mark: str) -> tuple[float, str] | None:
    """Return the finite number in `cell` and its percent or currency sign, or None.

    >>> parse_number("−1.234,5 €", ","), parse_number("45.1%", "."), parse_number("1,72", ".")
    ((-1234.5, '€'), (0.451, '%'), None)
    """
    if not cell.isascii():
        # Only wide forms and spaces are normalized: NFKC would also turn 10² into 102.
        cell = "".join(
            unicodedata.normalize("NFKC", c) if c.isspace() or "！" <= c <= "～" else c
            for c in cell.translate(_ASCII_FORMS)
        )
    if not (match := _NUMBER_PATTERNS[mark].fullmatch(cell.strip())):
        return None
    sign, before, late_sign, whole, group, fraction, exponent, after = match.groups("")
    literal = f"{late_sign or sign}{whole.replace(group, '')}.{fraction}{exponent}"
    value = float(Decimal(literal).scaleb(-2) if after == "%" else literal)
    return (value, after or before) if isfinite(value) else None


def parse_interval(cell: str, mark: str) -> tuple[float, float] | None:
    """Return the inclusive ends of a censored value, or None.

    A strict bound moves inward by one floating-point step, so a count "<5" excludes 5.

    >>> parse_interval("5+", "."), parse_interval("≤0,04", ","), parse_interval("10-20", ".")
    ((5.0, inf), (-inf, 0.04), (10.0, 20.0))
    """
    for ends, pattern in _CENSORED.items():
        if len(cell) < 60 and (match := pattern.fullmatch(cell.strip())):
            limits = [(parse_number(text, mark) or [nan])[0] for text in match.groups() if text]
            lower = {"[": limits[0], "(": nextafter(limits[0], inf), "*": -inf}[ends[0]]
            upper = {"]": limits[-1], ")": nextafter(limits[-1], -inf), "*": inf}[ends[1]]
            return (lower, upper) if lower < upper else None
    return None


def parse_value(cell: str, marks: str = ".,") -> float | None:
    """Return the number or censoring limit in `cell`, by the first of `marks` that reads it."""
    for mark in marks:
        if number := parse_number(cell, mark):
            return number[0]
        if interval := parse_interval(cell, mark):
            return min(interval, key=abs)
    return None


@lru_cache(10_000)
def is_value(cell: str) -> bool:
    return parse_value(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING_MARKERS


def is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_value(cell))


def is_sequence(cells: Sequence[str]) -> bool:
    """Return whether `cells` are at least two whole numbers that count up by one."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 16]
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(cells)))


def format_row(row: Iterable[str]) -> str:
    return " | ".join(cell.strip() for cell in row if cell.strip())[:100]
