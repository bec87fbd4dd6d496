"""Fit the chosen columns, and write the Python that does the same."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Literal

import numpy as np
import pandas as pd

from lecture_lib.data.report import Reading
from lecture_lib.data.values import (
    frequency_table,
    parse_column,
    parse_frequency_rows,
    usable_numbers,
)
from lecture_lib.errors import DataError
from lecture_lib.own_data.choices import COMPARE, FAMILIES_BY_NAME, Choices
from lecture_lib.own_data.sources import Source, format_keywords
from lecture_lib.stats.verdict.assessment import Assessment, assess
from lecture_lib.stats.verdict.comparison import Comparison, compare

MAX_GROUPS = 12

# For each form of data: the statement that extracts it, and the arguments of `assess`.
Form = Literal["exact", "censored", "tallied", "tallied intervals"]
_EXTRACTIONS: dict[Form, tuple[str, str]] = {
    "exact": ("values = usable_numbers({values})", "values"),
    "censored": ("lower, upper = extract_intervals({values})", "lower, upper=upper"),
    "tallied": (
        "values, counts, open_ended = frequency_table({values}, {counts})",
        "values, counts, open_ended=open_ended",
    ),
    "tallied intervals": (
        "lower, upper = extract_intervals({values})\ncounts = usable_numbers({counts})",
        "lower, counts, upper=upper",
    ),
}


@dataclass(frozen=True)
class Fit:
    """The result for one group of rows, and how the rows entered it."""

    result: Assessment | Comparison
    form: Form
    unusable_count: int
    censored_count: int


def split_groups(reading: Reading, choices: Choices) -> dict[str, pd.DataFrame]:
    """Return each group's rows, indexed by line. With no group column, the one key is ""."""
    columns = [name for name in (choices.values, choices.counts, choices.group) if name]
    if len(set(columns)) < len(columns):
        raise DataError("The same column is chosen twice. Values, counts and groups need one each.")
    table = reading.frame.set_axis(reading.lines)
    if not choices.group:
        return {"": table}
    groups = table.groupby(choices.group, sort=False)
    if not 0 < groups.ngroups <= MAX_GROUPS:
        raise DataError(
            f"Column {choices.group!r} has {groups.ngroups:,} different values. Group by a column "
            f"with 1 to {MAX_GROUPS}, such as sex or class."
        )
    return {f"{key:.15g}" if isinstance(key, float) else str(key): rows for key, rows in groups}


def fit_rows(rows: pd.DataFrame, choices: Choices) -> Fit:
    """Assess the chosen family, or compare them all. Messages give lines of the file."""
    options, column, counts = choices.parse_fitting_options(), rows[choices.values], None
    with _report_lines(rows.index):
        if choices.counts:
            lower, upper, _ = parse_frequency_rows(column, rows[choices.counts])
        else:
            lower, upper = parse_column(column)
        is_usable, is_censored = ~np.isnan(lower), lower < upper
        form: Form = "censored" if is_censored.any() else "exact"
        values = lower[is_usable]
        if choices.counts and (upper[is_censored] == np.inf).all() and is_censored.sum() < 2:
            form = "tallied"
            values, counts, options["open_ended"] = frequency_table(column, rows[choices.counts])
        elif choices.counts:
            form, counts = "tallied intervals", usable_numbers(rows[choices.counts])
    if form in ("censored", "tallied intervals"):
        options["upper"] = upper[is_usable]
    lines = rows.index[is_usable]
    result: Assessment | Comparison
    with _report_lines(lines):
        if choices.family == COMPARE:
            result = compare(values, counts, **options)
            left_out = {name: _insert_line(text, lines) for name, text in result.left_out.items()}
            result = replace(result, left_out=left_out)
        else:
            result = assess(FAMILIES_BY_NAME[choices.family], values, counts, **options)
    return Fit(result, form, int((~is_usable).sum()), int(is_censored.sum()))


def _insert_line(message: str, lines: pd.Index) -> str:
    """Replace the position that starts `message`, such as "Value 3", with its line in the file."""

    def replace_position(match: re.Match[str]) -> str:
        line = lines[int(match[2].replace(",", "")) - 1]
        return f"Line {line}" if match[1] == "Row" else f"The {match[1].lower()} on line {line}"

    return re.sub(
        r"^([A-Z][a-z]+) ([\d,]+)(?: of the table)?(?= is| has)", replace_position, message
    )


@contextmanager
def _report_lines(lines: pd.Index) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(_insert_line(str(error), lines)) from None


def write_script(source: Source, choices: Choices, fits: list[Fit], has_errors: bool) -> str:
    """Return Python that repeats the `fits`. Users' text enters it only through repr."""
    forms = {fit.form for fit in fits}
    form = next(form for form in reversed(_EXTRACTIONS) if form in forms)  # the most general
    template, arguments = _EXTRACTIONS[form]
    names = ["own_data", *source.names, *re.findall(r"= (\w+)\(", template)]
    rows = "rows" if choices.group else "table"
    arguments += format_keywords(choices.parse_fitting_options())
    steps = [
        template.format(values=f"{rows}[{choices.values!r}]", counts=f"{rows}[{choices.counts!r}]")
    ]
    if choices.family == COMPARE:
        names.append("compare")
        steps += [
            f"result = compare({arguments})",
            "display(result)",
            "for fit in result.as_counts[:1] + result.as_measurements[:1]:",
            "    print(fit.family, fit.compute_confidence_intervals())",
        ]
    else:
        names += [choices.family, "assess"]
        steps += [
            f"result = assess({choices.family}, {arguments})",
            "print(result.estimates, result.standard_errors)",
            "print(result.compute_confidence_intervals())",
            "print(result.verdict)",
        ]
    body = "\n".join([*steps, f"display(own_data.picture(result, {choices.values!r}))"])
    if has_errors:
        names.append("DataError")
        body = f"try:\n{indent(body, '    ')}\nexcept DataError as error:\n    print(error)"
    if choices.group:
        loop = f"for group, rows in table.groupby({choices.group!r}, sort=False):"
        body = f"{loop}\n    print(group)\n{indent(body, '    ')}"
    imports = [f"from lecture_lib import {', '.join(sorted(names))}", *source.imports]
    reading = f"table = {source.format_call(choices.parse_reading_options())}"
    return "\n".join(["from IPython.display import display", *imports, "", reading, body])
