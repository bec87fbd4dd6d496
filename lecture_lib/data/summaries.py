"""Find summary rows: totals, means and the like, which the arithmetic must confirm.

A data row can equal a statistic of the others by chance. So a confirmed row is left out only if
its label names that statistic or the chance is negligible. If it is merely small, the reader asks.
"""

import re
from decimal import Decimal
from itertools import compress, takewhile
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lecture_lib.data.columns import Floats
from lecture_lib.data.notation import is_value
from lecture_lib.data.options import ReadOptions

NEGLIGIBLE_CHANCE, SMALL_CHANCE = 1e-4, 0.012
BLOCK_ROWS, SEARCHED_ROWS = 12, 10_000
_LABELS = re.compile(
    r"\b(?:(?P<sum>(sub|grand ?)?tota+l[se]?|(zwischen)?sum(me|ma|a)?|somme|(ins)?gesamt\w*|^σ$"
    r"|yhteensä|razem|összesen|celkem|toplam|итого|всего|合[计計]|합계)"
    r"|(?P<mean>mean|average|avg|mittelwert|durchschnitt|^ø|moyenne|m[eé]dia|promedio|gemiddelde"
    r"|keskiarvo|medel(värde)?|g\w+nomsnitt|gennemsnit|średnia|průměr|átlag|ortalama|среднее"
    r"|平均[值値]?|평균)"
    r"|(?P<deviation>^sd$|std|stdev|deviation)|(?P<variance>^var$|variance)|(?P<error>^sem?$)"
    r"|(?P<median>m[eé]dian[ae]?)|(?P<minimum>^min\W*$|minimum)|(?P<maximum>^max\W*$|maximum)"
    r"|(?P<count>^n$|^count)|(?P<range>^range))(?!\w)",
    re.I,
)
_AMBIGUOUS_LABELS = ("minimum", "maximum", "count", "range")
_ROW_SENSITIVE = ("sum", "deviation", "variance", "error", "count")  # one more row changes these
_ATYPICAL = "atypical"  # the label of a row whose text has another form than the other rows'


class _Match(NamedTuple):
    statistic: str
    chance: float  # that a data row would equal the statistic
    is_named: bool  # by the row's label
    is_settled: bool
    is_suspect: bool


def identify_statistic(label: str) -> str:
    """Return the statistic that `label` names, such as "mean" for "Class average", or ""."""
    match = _LABELS.search(label.strip()) if len(label) < 40 else None
    return str(match.lastgroup) if match else ""


@np.errstate(all="ignore")
def find_summary_rows(
    body: pd.DataFrame, numbers: pd.DataFrame, options: ReadOptions
) -> dict[int, str]:
    """Return {line: reason} for the rows that summarize rows above them or below them."""
    labels = _label_rows(body.iloc[:, :3].loc[numbers.index].to_numpy(), numbers)
    found: dict[int, str] = {}
    for _ in range(2):  # the second pass finds a grand total behind subtotals
        for step in (1, -1):
            rows = np.flatnonzero(~numbers.index.isin(found))[::step]
            found |= _scan_rows(numbers.to_numpy()[rows], labels.iloc[rows], body, options)
        if not found:
            break
    named = labels[labels.to_numpy(bool)].loc[lambda label: label != _ATYPICAL]
    for line in named.index.difference([*found])[-BLOCK_ROWS:].tolist():
        data = numbers.drop([*named.index, *found])
        is_distant = (numbers.loc[line] - data.median()).abs() > 2 * (data.max() - data.min())
        is_finer = numbers.loc[[line]].apply(_get_resolution) < data.apply(_get_resolution)
        # An outdated mean is typical of the data. Only its label, at an end of the table, shows it.
        is_outdated = labels[line] == "mean" and line in labels.index[[0, -1]] and len(data) > 9
        if len(data) > 4 and ((is_distant | is_finer).any(axis=None) or is_outdated):
            lines = labels.loc[line:].index.tolist() if line in labels.index[-4:] else [line]
            problem = f"looks like a {labels[line]}, but the arithmetic does not confirm it"
            options.query_lines(body, lines, problem)
            if len(lines) > 1:  # the answer covers the rest of the table
                break
    return found


def _label_rows(cells: Any, numbers: pd.DataFrame) -> pd.Series:
    """Return the statistic that each row's first `cells` or its position suggest, or ""."""
    labels, values = np.full(len(cells), "", object), numbers.to_numpy()
    ends = [*cells[:BLOCK_ROWS], *cells[BLOCK_ROWS:][-BLOCK_ROWS:]]
    forms = [[(cell == "", any(map(str.isdigit, cell))) for cell in row] for row in ends]
    for i in (0, -1) if len(forms) > 6 else ():
        labels[i] = _ATYPICAL * (forms.count(forms[i]) == 1)
    follows_gap = np.diff(numbers.index, prepend=numbers.index[:1]) > 1
    labels[-3:][follows_gap[-3:] & (follows_gap.sum() == 1) & (len(cells) > 6)] = "summary"
    # A total may have no label, or be outdated and only near the sum of the other rows.
    is_blank = cells[:, 0] == ""
    is_near = (np.abs(values / (np.nansum(values, axis=0) - values) - 1) < 0.15).any(axis=1)
    labels[(is_blank & (is_blank.sum() == 1)) | (is_near & (len(cells) > 12))] = "sum"
    for i in {*range(len(cells))[:SEARCHED_ROWS], *range(len(cells))[-BLOCK_ROWS:]}:
        labels[i] = next(filter(None, map(identify_statistic, cells[i])), labels[i])
    return pd.Series(labels, numbers.index, object)


def _scan_rows(
    values: Floats, labels: pd.Series, body: pd.DataFrame, options: ReadOptions
) -> dict[int, str]:
    """Return the summaries if they end the table or all of its groups. Ask about others."""
    found: dict[int, str] = {}
    firsts, start = [], 0
    while located := _find_block(values, labels.to_numpy(), start):
        index, block = located
        firsts.append(block[0])
        found |= zip(
            labels.index[index:][:BLOCK_ROWS].tolist(),
            (f"the {m.statistic}" for m in block),
            strict=False,
        )
        start = index + len(block)
    is_settled = [match.is_settled for match in firsts]
    rest = labels.index[start:][:BLOCK_ROWS].tolist()
    is_certain = all(is_settled) or prod(match.chance for match in firsts) < NEGLIGIBLE_CHANCE**2
    if is_certain and len(rest) <= (3 if len(firsts) > 1 else 0):  # grand totals may remain
        return found
    problem = f"equals {next(iter(found.values()), '')} of other rows, so it may be a summary"
    if len(firsts) == 1 and len(rest) < BLOCK_ROWS and (is_settled[0] or not rest):
        # The rows after it may be statistics that the reader does not know.
        partial = "skip_lines", [*options.skip_lines, *found], "leaving out only the confirmed rows"
        options.query_lines(body, [*found, *rest], problem, *([partial] if rest else []))
    elif any(is_settled):
        label = body[0][next(iter(found))]  # other groups' summaries have the same label
        alike = body.index[body[0] == label].tolist()
        is_rare = 3 * len(alike) < len(body) and not is_value(label)
        options.query_lines(body, sorted({*found, *(alike if is_rare else [])}), problem)
    return {}


def _find_block(values: Floats, labels: Any, start: int) -> tuple[int, list[_Match]] | None:
    """Return the index of a run of rows that may summarize the rows from `start` to it."""
    subtotals = _list_subtotal_candidates(values, labels, start)
    ends = range(start + 2, len(values))[-(BLOCK_ROWS if len(values) < 10**5 else 3) :]
    for index in [*ends, *subtotals]:
        data, categories = values[start:index], labels[start:index]
        names = [n if n and n not in categories else "" for n in labels[index : index + BLOCK_ROWS]]
        matches = (_match_row(values[i], name, data) for i, name in enumerate(names, index))
        if not (block := list(filter(None, takewhile(bool, matches)))):
            continue
        # "Max" alone may be a name, and an unlabelled extreme a tie. Together they are neither.
        first, *others = block
        if first.is_named and any(match.is_named for match in others):
            first = first._replace(is_settled=True)
        unlikely = {match.statistic for match in block[:2] if match.chance < SMALL_CHANCE}
        precedes_summary = first.statistic == "mean" and any(
            match.is_suspect and match.statistic in _ROW_SENSITIVE for match in others[:1]
        )
        is_suspect = first.is_suspect or precedes_summary or unlikely == {"minimum", "maximum"}
        if is_suspect and index + len(block) == len(values):
            return index, [first, *others]
        is_subtotal = first.statistic in ("sum", "mean") and index in subtotals
        if first.is_settled or (first.is_suspect and is_subtotal and index < len(values) - 2):
            return index, [first, *takewhile(lambda match: match.is_named, others)]
    return None


def _list_subtotal_candidates(values: Floats, labels: Any, start: int) -> list[int]:
    """Return the first rows that are labelled as, or equal, the running sum or mean."""
    window = values[start : start + SEARCHED_ROWS // 2]
    sums = np.nancumsum(window, axis=0) - np.nan_to_num(window)
    means = sums / (np.cumsum(~np.isnan(window), axis=0) - 1)
    units = np.minimum([_get_resolution(column[:3]) for column in window.T], 1)
    is_mean = (np.abs(window - means) < units / 15) & ~np.isclose((window / units + 0.5) % 1, 0.5)
    is_equal = (np.isclose(window, sums) | is_mean).any(axis=1) & (np.arange(len(window)) > 2)
    is_labelled = np.isin(labels[start : start + len(window)], ["sum", "mean"])
    return [start + 1 + int(i) for i in np.flatnonzero((is_equal | is_labelled)[1:])[:10]]


def _get_resolution(values: Any) -> float:
    """Return the unit of the finest digit among the first `values`, such as 0.1 or 1000."""
    numbers = (Decimal(f"{v:.12g}").normalize() for v in np.asarray(values)[:200] if abs(v) > 0)
    return float(10.0 ** min((int(number.as_tuple().exponent) for number in numbers), default=0))


def _match_row(row: Floats, label: str, data: Floats) -> _Match | None:
    """Return a statistic of `data` that every number in `row` equals, to its last decimal."""
    found, is_finer = [], False
    for value, cells in zip(row, data.T, strict=True):
        if np.isnan(value) or not len(column := cells[~np.isnan(cells)]):
            continue
        unit, finest, count = _get_resolution([value]), _get_resolution(column), len(column)
        tolerance = 0.5001 * max(min(unit, 1), 1e-9 * abs(value))
        mean, variances = column.mean(), column.var() * np.array([1, count / max(count - 1, 1)])
        targets = [mean * count, mean, variances**0.5, variances, (variances / count) ** 0.5]
        targets += [np.median(column), column.min(), column.max(), count, np.ptp(column)]
        is_equal = [np.abs(value - target).min() <= tolerance for target in targets]
        if not (equal := list(compress(_LABELS.groupindex, is_equal))):
            return None
        # The density is Student's t with two degrees of freedom, whose tails suit most data.
        spread = max(variances[0] ** 0.5, finest)
        density = (1 + ((value - mean) / spread) ** 2) ** -1.5 / (2.5 * spread)
        # A value with fewer decimals than the data also needs the chance of being so round.
        roundness = np.mean(np.isclose((column[:200] / unit + 0.5) % 1, 0.5)) if unit <= 1 else 0
        width = max(min(unit, finest), 2 * tolerance * (1 if label else roundness))
        chance = max(width * density, np.mean(column == value) - 1 / count)
        is_typical = abs(value - mean) <= targets[-1] + 1 and unit >= finest
        is_tie = is_typical and equal[0] not in ("sum", "mean")
        found.append((label not in equal, is_tie, chance, label if label in equal else equal[0]))
        is_finer |= unit < finest
    is_unnamed, is_tie, chance, statistic = min(found, default=(True, True, 1, ""))
    is_named, is_marked = not is_unnamed, label not in ("", _ATYPICAL) or is_finer
    threshold = min(len(data), 24) / 500 if is_marked else NEGLIGIBLE_CHANCE * (len(data) > 4)
    # In a short table "Average" may be a rating, and in any table "Max" may be a name.
    is_settled = (chance < threshold and not is_tie) or (
        is_named and (statistic == "sum" or (len(data) > 5 and statistic not in _AMBIGUOUS_LABELS))
    )
    # Columns with few distinct values, such as ratings, often agree, so they add no evidence.
    joint_chance = min(chance, prod(c for _, _, c, name in found if name == "mean" and c < 0.15))
    limit = SMALL_CHANCE * (10 if label else 1) * (len(data) > 3 - (statistic == "sum"))
    is_suspect = not is_tie and (is_marked or joint_chance < limit)
    return _Match(statistic, chance, is_named, is_settled, is_settled or is_named or is_suspect)
