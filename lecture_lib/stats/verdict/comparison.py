"""Model selection: assess every family that the data allow, and rank them by AIC."""

from dataclasses import dataclass

import numpy as np

from lecture_lib.errors import DataError
from lecture_lib.formatting import (
    NO_MATHJAX_CLASSES,
    escape_html,
    format_minus_signs,
    format_p_value,
)
from lecture_lib.stats.distributions.inputs import NumericData
from lecture_lib.stats.distributions.registry import get_families
from lecture_lib.stats.verdict.assessment import Assessment, assess_prepared, prepare_data
from lecture_lib.stats.verdict.messages import (
    describe_conditions,
    describe_distance,
    describe_power,
    join_words,
)

FAMILIES = tuple(sorted(get_families(), key=lambda family: not family.is_discrete))
COLUMN_NAMES = ("Family", "Estimates", "AIC", "ΔAIC", "Goodness of fit")
NEGLIGIBLE_AIC_DIFFERENCE = 2


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of `compare`. A notebook shows it as a table.

    There are two rankings, because the AIC of a density depends on the unit and cannot be compared
    with that of a mass function.

    Attributes
    ----------
    as_counts, as_measurements : tuple of Assessment
        The discrete and the continuous families, lowest AIC first.
    left_out : dict of str to str
        For each family that is in neither ranking, the reason.
    verdict : str
        Which families fit, in a few sentences.

    Examples
    --------
    >>> compare([1.2, 0.4, 2.9, 1.1]).as_counts
    ()
    """

    as_counts: tuple[Assessment, ...]
    as_measurements: tuple[Assessment, ...]
    left_out: dict[str, str]
    verdict: str

    def __repr__(self) -> str:
        lines = []
        for caption, rows in self._list_tables():
            widths = [max(map(len, column)) for column in zip(COLUMN_NAMES, *rows, strict=True)]
            padded = (map(str.ljust, row, widths) for row in [COLUMN_NAMES, *rows])
            lines += [caption, *("  ".join(row).rstrip() for row in padded), ""]
        return "\n".join([*lines, self.verdict])

    def _repr_html_(self) -> str:
        body = f"{self.format_html_tables()}<p>{escape_html(self.verdict)}</p>"
        return f'<div class="{NO_MATHJAX_CLASSES}">{body}</div>'

    def format_html_tables(self) -> str:
        """Format the rankings and the families left out as HTML, without the verdict.

        Returns
        -------
        str
            One table for each ranking, and a folded list of the families left out.

        Examples
        --------
        >>> compare([1, 4, 2, 2]).format_html_tables().count("<table>")
        2
        """
        parts = []
        for caption, rows in self._list_tables():
            body = "".join(_format_html_row(row, "td") for row in rows)
            parts.append(
                f'<table><caption style="caption-side:top;text-align:left">{caption}</caption>'
                f"<thead>{_format_html_row(COLUMN_NAMES, 'th')}</thead>"
                f"<tbody>{body}</tbody></table>"
            )
        items = "".join(
            f"<li>{name} left out: {escape_html(reason)}</li>"
            for name, reason in self.left_out.items()
        )
        summary = f"<summary>Families left out: {len(self.left_out)}</summary>"
        return "".join(parts) + (f"<details>{summary}<ul>{items}</ul></details>" if items else "")

    def _list_tables(self) -> list[tuple[str, list[tuple[str, ...]]]]:
        rankings = {"counts": self.as_counts, "measurements": self.as_measurements}
        return [
            (
                f"As {kind}, lowest AIC first (n = {ranking[0].n:,})",
                [_format_cells(result, ranking[0].aic) for result in ranking],
            )
            for kind, ranking in rankings.items()
            if ranking
        ]


def compare(
    values: NumericData,
    counts: NumericData | None = None,
    *,
    upper: NumericData | None = None,
    open_ended: bool = False,
    trials: int | None = None,
    components: int | None = None,
    step: float | None = None,
) -> Comparison:
    """Assess every family that the data allow, and rank the families by AIC.

    Parameters
    ----------
    values : array_like
        The observations or, with `upper`, the lower end of each.
    counts : array_like, optional
        The frequency of each value.
    upper : array_like, optional
        For censored data, the upper end of each observation, as in `assess`.
    open_ended : bool, default False
        Whether the largest value means "this or more".
    trials : int, optional
        The number of trials. Without it `Binomial` and `BetaBinomial` are left out.
    components : int, optional
        The number of components. Without it `NormalMixture` is left out.
    step : float, optional
        The step that the values were rounded to. By default it is detected.

    Returns
    -------
    Comparison
        One ranking of the families for counts and one of those for measurements.

    Raises
    ------
    DataError
        If the data are invalid, or no family can be fitted to them.

    Examples
    --------
    >>> compare([0, 1, 2, 3, 4], [109, 65, 22, 3, 1]).as_counts[0].model
    Poisson(rate=0.61)
    """
    prepared = prepare_data(values, counts, upper, open_ended, step)
    results, left_out = [], {}
    ends = prepared.sample.censored[:2]
    has_fractional_limit = not np.allclose(ends, np.round(ends), rtol=1e-15, atol=1e-300)
    for family in FAMILIES:
        if family.is_discrete and has_fractional_limit:
            left_out[family.__name__] = "A censoring limit is not a whole number."
            continue
        try:
            results.append(assess_prepared(family, prepared, trials=trials, components=components))
        except DataError as error:
            left_out[family.__name__] = str(error)
    if not results:
        raise DataError(left_out["Poisson" if open_ended else "Normal"])
    results.sort(key=lambda result: result.aic)
    as_counts = tuple(result for result in results if result.model.is_discrete)
    as_measurements = tuple(result for result in results if not result.model.is_discrete)
    sentences = _summarize_ranking(as_counts or as_measurements)
    if as_counts and as_measurements:
        sentences = ["If the values are counts:", *sentences, "If they are rounded measurements:"]
        sentences += _summarize_ranking(as_measurements)
    if any(result.outcome == "consistent" for result in results):
        sentences += describe_power(prepared.sample)
    return Comparison(as_counts, as_measurements, left_out, " ".join(sentences))


def _summarize_ranking(ranking: tuple[Assessment, ...]) -> list[str]:
    templates = {
        "consistent": "The data are consistent with {}.",
        "too few": "There are too few data to tell for {}.",
        "not tested": "The censored values overlap too much to test {}.",
        "rejected": "None fits; the data reject {}.",
    }
    outcome = next(key for key in templates if any(each.outcome == key for each in ranking))
    matching = [result for result in ranking if result.outcome == outcome]
    sentences = [templates[outcome].format(join_words([_name_family(each) for each in matching]))]
    best, *others = ranking
    if others and matching == [best]:
        sentences.append("It also has the lowest AIC.")
    elif others:
        is_overruled = best.outcome == "rejected" and outcome != "rejected"
        remark = ", but the test rejects it" if is_overruled else ""
        sentences.append(f"The {best.family} has the lowest AIC{remark}.")
    limit = best.aic + NEGLIGIBLE_AIC_DIFFERENCE
    if close := [f"the {result.family}" for result in others if result.aic < limit]:
        sentences.append(f"Its lead over {join_words(close)} is under 2, too small to choose by.")
    return sentences + describe_distance(best.diagnosis, best.n)


def _name_family(result: Assessment) -> str:
    conditions = describe_conditions(result.test)
    return f"the {result.family} ({conditions})" if conditions else f"the {result.family}"


def _format_cells(result: Assessment, lowest_aic: float) -> tuple[str, ...]:
    estimates = ", ".join(f"{name} {_format_estimate(x)}" for name, x in result.estimates.items())
    p_value = "" if result.p_value is None else f" ({format_p_value(result.p_value)})"
    numbers = (estimates, f"{result.aic:z,.1f}", f"{result.aic - lowest_aic:,.1f}")
    return (result.family, *map(format_minus_signs, numbers), result.outcome + p_value)


def _format_estimate(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:z.4g}"


def _format_html_row(cells: tuple[str, ...], tag: str) -> str:
    alignments = ("left", "left", "right", "right", "left")
    formatted = (
        f'<{tag} style="text-align:{alignment}">{escape_html(cell)}</{tag}>'
        for cell, alignment in zip(cells, alignments, strict=True)
    )
    return f"<tr>{''.join(formatted)}</tr>"
