"""The panel's reports as HTML. Every piece of text passes through `escape_html`."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd

from lecture_lib.data.report import Reading, format_count
from lecture_lib.formatting import escape_html, format_minus_signs
from lecture_lib.stats.verdict.assessment import Assessment

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_CHARACTERS = 3, 8, 30
MAX_SKIPPED_BUTTONS = 50


def format_paragraph(text: str) -> str:
    return f"<p>{escape_html(text)}</p>"


def format_heading(text: str) -> str:
    return f"<h3>{escape_html(text)}</h3>"


def format_code(source: str) -> str:
    return f'<pre tabindex="0"><code>{escape_html(source)}</code></pre>'


def format_report(reading: Reading) -> str:
    """Describe the table, then show its first and last rows. Skipped lines have buttons."""
    of_columns = [sentence for column in reading.columns for sentence in column.sentences()]
    cautions = reading.cautions()
    listed = {*of_columns, *cautions}
    form = " ".join(sentence for sentence in reading.sentences() if sentence not in listed)
    columns = _format_bullets(of_columns)
    cautions = cautions[0 < len(reading.skipped) <= MAX_SKIPPED_BUTTONS :]
    if len(of_columns) > PREVIEW_COLUMNS:
        columns = f"<details><summary>What each column holds</summary>{columns}</details>"
    return (
        format_paragraph(form)
        + _format_bullets(cautions, "ll-cautions")
        + columns
        + _format_preview(reading)
    )


def format_estimates(fit: Assessment) -> str:
    """Tabulate the estimates with their standard errors and confidence intervals."""
    intervals = fit.compute_confidence_intervals()
    rows = []
    for name, estimate in fit.estimates.items():
        error = fit.standard_errors[name]
        shown, low, high = (_format_number(x, error) for x in (estimate, *intervals[name]))
        rows.append(
            [name, shown, _format_number(error, error) if error else "none", f"{low} to {high}"]
        )
    caption = f"The {fit.family}, fitted to {format_count(fit.n, 'value')} (AIC {fit.aic:z,.1f})"
    title = "95% interval" if intervals.reliable else "95% interval (unreliable: model rejected)"
    names = ["Parameter", "Estimate", "Standard error", title]
    return _format_table(format_minus_signs(caption), names, rows)


def format_group_summary(fits: dict[str, Assessment]) -> str:
    """Tabulate one fit for each group, so that the groups can be compared at a glance."""
    rows = []
    for group, fit in fits.items():
        errors = fit.standard_errors
        estimates = (
            f"{name} {_format_number(x, errors[name])}" for name, x in fit.estimates.items()
        )
        rows.append([group, f"{fit.n:,}", fit.family, ", ".join(estimates), fit.outcome])
    return _format_table("The groups", ["Group", "n", "Family", "Estimates", "Test"], rows)


def _format_number(value: float, error: float | None) -> str:
    """Round `value` to the second digit of the standard `error`, but keep two digits of its own."""
    if not (error and value and math.isfinite(error) and math.isfinite(value)):
        return format_minus_signs(f"{value:z.4g}".replace("inf", "∞"))
    magnitude = math.floor(math.log10(abs(value)))
    last = max(min(math.floor(math.log10(error)), magnitude) - 1, magnitude - 14)
    if -9 <= last <= 6:
        return format_minus_signs(f"{round(value, -last):z.{max(0, -last)}f}")
    return format_minus_signs(f"{value:.{magnitude - last}e}")


def format_raw_preview(lines: Sequence[str]) -> str:
    """Show the first and last `lines` of a file that is not yet read."""
    rows = ([str(i + 1), lines[i][:100]] if i >= 0 else ["⋮", ""] for i in _sample_ends(len(lines)))
    return _format_table("The first and last lines of the file", ["Line", "Text"], rows)


def _format_preview(reading: Reading) -> str:
    frame = reading.frame.iloc[:, :PREVIEW_COLUMNS]
    caption = "The first and last rows, as read"
    if len(reading.columns) > PREVIEW_COLUMNS:
        caption += f", in the first {PREVIEW_COLUMNS} columns"
    rows = (
        [str(reading.lines[i]), *map(_format_cell, frame.iloc[i])] if i >= 0 else ["⋮"]
        for i in _sample_ends(reading.rows)
    )
    return _format_table(caption, ["Line", *map(_format_cell, frame.columns)], rows)


def _sample_ends(row_count: int) -> list[int]:
    """Return the indices of the first and last rows, with -1 for the gap between them."""
    if row_count <= 2 * PREVIEW_ROWS + 1:
        return list(range(row_count))
    return [*range(PREVIEW_ROWS), -1, *range(row_count - PREVIEW_ROWS, row_count)]


def _format_cell(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell[:PREVIEW_CHARACTERS] + "…" * (len(cell) > PREVIEW_CHARACTERS)
    return "" if pd.isna(cell) else f"{cell:.15g}"


def _format_bullets(sentences: Iterable[str], css_class: str = "ll-notes") -> str:
    items = "".join(f"<li>{escape_html(sentence)}</li>" for sentence in sentences)
    return f'<ul class="{css_class}">{items}</ul>' if items else ""


def _format_table(caption: str, names: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{escape_html(name)}</th>' for name in names)
    body = "".join(f"<tr>{''.join(f'<td>{escape_html(c)}</td>' for c in row)}</tr>" for row in rows)
    return (
        f"<table><caption>{escape_html(caption)}</caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
