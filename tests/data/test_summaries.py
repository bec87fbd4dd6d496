"""A row is left out as a summary only if the arithmetic confirms it."""

import statistics

import numpy as np
import pytest

from lecture_lib.data.options import AmbiguityError
from lecture_lib.data.reading import read_text

HEIGHTS = np.random.default_rng(3).normal(170, 6, 24).round(1).tolist()
SCORES = np.random.default_rng(4).integers(1, 6, 24).tolist()


def format_rows(values):
    return [f"P{n},{value}" for n, value in enumerate(values)]


def read_values(rows, header="name,x", **options):
    return read_text("\n".join([header, *rows]), **options).frame["x"].tolist()


@pytest.mark.parametrize("values", [HEIGHTS, SCORES])
@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize(
    "summaries",
    [
        {"Total": sum},
        {"Yhteensä": sum},
        {"": sum},
        {"Class average": statistics.mean},
        {"Keskiarvo": statistics.mean},
        {"平均": statistics.mean, "標準偏差": statistics.stdev},
        {"Median": statistics.median},
        {"Min": min, "Max": max},
        {"n": len, "Mean": statistics.mean, "SD": statistics.pstdev, "Min": min, "Max": max},
        {"Σ": sum, "Var": statistics.variance},
    ],
    ids="-".join,
)
def test_confirmed_summary_is_skipped_in_any_language(values, is_first, summaries):
    block = [f"{label},{round(compute(values), 2)}" for label, compute in summaries.items()]
    rows = block + format_rows(values) if is_first else format_rows(values) + block
    assert read_values(rows) == values


@pytest.mark.parametrize("values", [HEIGHTS, SCORES])
@pytest.mark.parametrize("label", ["Subtotal", "Välisumma"])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("has_total", [False, True])
def test_subtotals_below_or_above_their_groups_are_skipped(values, label, step, has_total):
    rows = []
    for start in (0, 8, 16):
        group = values[start : start + 8]
        rows += [*format_rows(group), f"{label},{sum(group):.5g}"]
    rows += [f"Grand total,{sum(values):.5g}"] * has_total
    assert read_values(rows[::step]) == values[::step]


def test_summary_of_several_columns_ignores_row_numbers():
    rows = [f"{n},{h},{s}" for n, (h, s) in enumerate(zip(HEIGHTS, SCORES, strict=True), 1)]
    total = f"Total,{statistics.mean(HEIGHTS):.1f},{sum(SCORES)}"
    assert read_values([*rows, total], "id,x,y") == HEIGHTS


@pytest.mark.parametrize(
    "rows",
    [
        ["Excellent,14", "Good,31", "Poor,6", "Average,22"],
        ["Basic,280", "Plus,95", "Maximum,12"],
        ["Shell,316", "BP,210", "Eni,102", "Total,237"],
        [*format_rows(HEIGHTS), "Max,171.3"],
        [*format_rows(SCORES), "Zoe,3"],
        format_rows(sorted([*HEIGHTS, max(HEIGHTS)])),
        format_rows(range(200)),
        format_rows([1000, 2000, 7000, 5000, 3000, 6000, 4000]),
    ],
)
def test_unconfirmed_or_coincident_row_is_data(rows):
    assert len(read_values(rows)) == len(rows)


@pytest.mark.parametrize(
    "block",
    [
        [f"Zoe,{statistics.mean(HEIGHTS):.1f}"],
        [f"Max,{max(HEIGHTS)}"],
        [f"Total,{sum(HEIGHTS) + 170:.1f}"],
        [f"Yhteensä,{sum(HEIGHTS) + 170:.1f}", "Keskiarvo,171.31"],
        [f"Mean,{statistics.mean(HEIGHTS):.2f}", "Skewness,0.31"],
        [f"Pienin,{min(HEIGHTS)}", f"Suurin,{max(HEIGHTS)}"],
    ],
)
def test_doubtful_summary_raises_with_both_readings(block):
    rows = format_rows(HEIGHTS) + block
    with pytest.raises(AmbiguityError, match="line 26") as error:
        read_values(rows)
    skip, keep, *_ = ({option: value} for option, value, _ in error.value.alternatives)
    assert read_values(rows, **skip) == HEIGHTS
    assert len(read_values(rows, **keep)) == len(rows)


WHOLE_HEIGHTS = [round(height) for height in HEIGHTS]
WHOLE_MEAN = round(statistics.mean(WHOLE_HEIGHTS))


@pytest.mark.parametrize("values", [HEIGHTS, WHOLE_HEIGHTS])
@pytest.mark.parametrize("label", ["Keskiarvo", "Średnia", "Среднее", "平均"])
def test_whole_number_mean_with_known_label_is_skipped(values, label):
    row = f"{label},{statistics.mean(values):.0f}"
    assert read_values([*format_rows(values), row]) == values


@pytest.mark.parametrize(
    ("values", "block"),
    [
        (HEIGHTS, [f"P24,{statistics.mean(HEIGHTS):.0f}"]),  # fewer decimals than the data
        (WHOLE_HEIGHTS, [f"Meðaltal,{WHOLE_MEAN}"]),  # the only label without a digit
        (WHOLE_HEIGHTS, [f"S1,{WHOLE_MEAN}", f"S2,{sum(WHOLE_HEIGHTS)}"]),
        (WHOLE_HEIGHTS, [f"Mean,{WHOLE_MEAN + 2}"]),  # outdated
        (WHOLE_HEIGHTS[:3], [f"Samtals,{sum(WHOLE_HEIGHTS[:3])}"]),
    ],
)
def test_rounded_or_outdated_summary_raises(values, block):
    with pytest.raises(AmbiguityError, match=f"line {len(values) + 2}") as error:
        read_values(format_rows(values) + block)
    option, lines, _ = error.value.alternatives[0]
    assert read_values(format_rows(values) + block, **{option: lines}) == values
