"""The panel without its widget: a source and some choices go in, and a page comes out."""

from base64 import b64encode
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from lecture_lib.data.options import AmbiguityError
from lecture_lib.data.report import Reading, format_count
from lecture_lib.errors import DataError
from lecture_lib.own_data import markup
from lecture_lib.own_data.choices import READING_FIELDS, Choices, format_field
from lecture_lib.own_data.fitting import Fit, fit_rows, split_groups, write_script
from lecture_lib.own_data.sources import EXAMPLES, Example, Source
from lecture_lib.plotting.fit import picture
from lecture_lib.stats.verdict.assessment import Assessment
from lecture_lib.stats.verdict.comparison import Comparison


@dataclass
class Section:
    """The result for one group. `heading` and `error` are plain text, the rest is HTML."""

    heading: str
    error: str = ""
    estimates: str = ""
    pictures: list[dict[str, str]] = field(default_factory=list)
    verdict: str = ""


@dataclass
class Page:
    """What the panel shows, in its order. Errors and code are plain text, the rest is HTML."""

    reading_error: str = ""
    answers: list[dict[str, Any]] = field(default_factory=list)  # buttons for an ambiguous file
    raw_preview: str = ""
    report: str = ""
    skipped: list[dict[str, Any]] = field(default_factory=list)  # buttons to put lines back
    fitting_error: str = ""
    overview: str = ""
    sections: list[Section] = field(default_factory=list)
    code: str = ""


class Analysis:
    """One table and the choices made for it. Each change starts a new page and never raises."""

    def __init__(self, source: Source) -> None:
        self.source: Source | None = None
        self.fits: dict[str, Fit] = {}
        self.open_source(source)

    def open_source(self, source: Source) -> None:
        """Read a source afresh. Choices made for another would misread it, so they are dropped."""
        if isinstance(source, Example):
            self.choices = EXAMPLES[source.title][1]
        elif source != self.source:
            self.choices = Choices()
        self.source = source
        self.reading: Reading | None = None
        self._update_page()

    def set_fields(self, **fields: str) -> None:
        """Change some of the choices."""
        self.choices = replace(self.choices, **fields)
        if fields.keys() & READING_FIELDS:
            self.reading = None
        self._update_page()

    def clear_source(self, reason: str) -> None:
        """Discard the table and show `reason`, because the next table did not arrive."""
        self.source = self.reading = None
        self.choices, self.page, self.fits = Choices(), Page(reading_error=reason), {}

    def _update_page(self) -> None:
        if self.source is None:
            return
        self.page, self.fits = Page(), {}
        try:
            self.reading = self.reading or self._read_source(self.source)
            self.choices = _select_columns(self.choices, self.reading)
            self.page.report = markup.format_report(self.reading)
            self.page.skipped = _make_keep_buttons(self.reading, self.choices)
            self._fit_values(self.source, self.reading)
        except (Exception, KeyboardInterrupt) as error:
            if self.page.report:
                self.page.fitting_error = format_error(error)
            else:
                self.page.reading_error = format_error(error)

    def _read_source(self, source: Source) -> Reading:
        options = self.choices.parse_reading_options()
        try:
            return source.read_table(options)
        except AmbiguityError as error:
            self.page.answers = [
                {"label": text[0].upper() + text[1:], "fields": {name: format_field(name, value)}}
                for name, value, text in error.alternatives
            ]
            self.page.raw_preview = markup.format_raw_preview(source.read_lines(options))
            raise DataError(f"{error.question} Which is meant?") from None

    def _fit_values(self, source: Source, reading: Reading) -> None:
        choices = self.choices
        if not choices.values:
            self.page.overview = markup.format_paragraph("Choose the column of values to fit.")
            return
        groups, fits, sections = split_groups(reading, choices), {}, []
        for group, rows in groups.items():
            heading = f"{choices.group}: {group}" if choices.group else ""
            try:
                fits[group] = fit_rows(rows, choices)
                sections.append(_build_section(heading, fits[group], choices))
            except DataError as error:
                sections.append(Section(heading, str(error)))
        if not fits:
            raise DataError(sections[0].error)
        overview = "".join(
            map(markup.format_paragraph, _list_table_notes(reading, choices, groups))
        )
        if choices.group:
            best = {group: _list_best_fits(fit.result)[0] for group, fit in fits.items()}
            overview += markup.format_group_summary(best)
        code = write_script(source, choices, list(fits.values()), len(fits) < len(groups))
        self.page = replace(self.page, overview=overview, sections=sections, code=code)
        self.fits = fits


def _list_best_fits(result: Assessment | Comparison) -> list[Assessment]:
    """Return the first of each ranking, but not of one that is all rejected if the other is not."""
    if isinstance(result, Assessment):
        return [result]
    rankings = [ranking for ranking in (result.as_counts, result.as_measurements) if ranking]
    passing = [ranking for ranking in rankings if any(fit.outcome != "rejected" for fit in ranking)]
    return [ranking[0] for ranking in passing or rankings]


def _build_section(heading: str, fit: Fit, choices: Choices) -> Section:
    result, best = fit.result, _list_best_fits(fit.result)
    estimates = "".join(map(markup.format_paragraph, _list_row_notes(fit, choices)))
    drawn, verdicts = [result], [result.verdict]
    if isinstance(result, Comparison):
        estimates += result.format_html_tables()
        verdicts += [each.verdict for each in best if each.outcome == "rejected"]
        drawn = [
            replace(result, as_measurements=())
            if each.model.is_discrete
            else replace(result, as_counts=())
            for each in best
        ]
    frames = [picture(each, choices.values).renderer.frame({}, density=2) for each in drawn]
    return Section(
        heading,
        estimates=estimates + "".join(map(markup.format_estimates, best)),
        pictures=[{"png": b64encode(frame.png).decode(), "alt": frame.readout} for frame in frames],
        verdict="".join(map(markup.format_paragraph, verdicts)),
    )


def format_error(error: BaseException) -> str:
    """Return the panel's message for `error`."""
    if isinstance(error, DataError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "The work was interrupted. Change a choice or read the table again."
    return f"This failed unexpectedly ({type(error).__name__}: {error}). Try other choices or data."


def _make_keep_buttons(reading: Reading, choices: Choices) -> list[dict[str, Any]]:
    """Return, for each skipped line, its description and the fields that put it back."""
    options, buttons = choices.parse_reading_options(), []
    for line, text in reading.skipped[: markup.MAX_SKIPPED_BUTTONS]:
        lines = {
            "keep_lines": {*options.get("keep_lines", ()), line},
            "skip_lines": {*options.get("skip_lines", ())} - {line},
        }
        buttons.append(
            {
                "text": f"Left out line {line} ({reading.skip_reasons[line]}): {text}",
                "label": f"Put line {line} back",
                "fields": {name: format_field(name, value) for name, value in lines.items()},
            }
        )
    return buttons


def _select_columns(choices: Choices, reading: Reading) -> Choices:
    """Keep the chosen columns if the table has them. Choose one only where there is no doubt."""
    names = [column.name for column in reading.columns]
    if choices.values in names and {choices.counts, choices.group} <= {"", *names}:
        return choices
    candidates = [column.name for column in reading.columns if column.kind == "numbers"] or names
    return replace(
        choices, values=candidates[0] if len(candidates) == 1 else "", counts="", group=""
    )


def _list_row_notes(fit: Fit, choices: Choices) -> list[str]:
    """List the rows that the fit left out or took as intervals."""
    notes = {
        f"The fit leaves out {format_count(fit.unusable_count, 'row')} where {choices.values!r} is "
        "empty or holds no number.": fit.unusable_count,
        f"The fit takes {format_count(fit.censored_count, 'row')} as censored: a bound or a range "
        "counts by the probability of its interval.": fit.censored_count,
    }
    return [note for note, count in notes.items() if count]


def _list_table_notes(
    reading: Reading, choices: Choices, groups: dict[str, pd.DataFrame]
) -> list[str]:
    notes = []
    if ungrouped_count := reading.rows - sum(map(len, groups.values())):
        rows = format_count(ungrouped_count, "row")
        notes.append(f"No group holds the {rows} where {choices.group!r} is empty.")
    if not choices.counts and len(reading.columns) > 1 and _resembles_frequency_table(reading):
        notes.append(
            "Each row was taken as one observation. If this is a frequency table, "
            "choose its values and also its counts."
        )
    return notes


def _resembles_frequency_table(reading: Reading) -> bool:
    """Return whether the table is short and starts 0, 1, 2 or so, as a frequency table does."""
    start = reading.frame.iloc[:3, 0].tolist()
    return reading.rows <= 50 and any(start == [k, k + 1, k + 2] for k in range(50))
