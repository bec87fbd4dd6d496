import re

import pandas as pd
import pytest

from lecture_lib import DataError, load_table
from lecture_lib.data.bundled import TABLES
from lecture_lib.data.reading import read_bytes

NAMES = sorted(path.stem for path in TABLES.glob("*.csv"))
CREDITS = dict(
    re.findall(
        r"^### `(\w+)`\n(.*?)(?=^#|\Z)", (TABLES / "CREDITS.md").read_text("utf-8"), re.M | re.S
    )
)
# The number of rows, and sums that follow from the totals and means given by the sources.
TOTALS = {
    "dickens_word_counts": (58, {"count": 119}),
    "efron_morris_batting": (18, {"first_hits": 215, "rest_hits": 1952, "rest_at_bats": 6970}),
    "federalist_function_words": (85, {"total_words": 187592}),
    "federalist_may": (7, {"blocks": 262, "occurrences * blocks": 172}),
    "flying_bombs": (8, {"squares": 576, "hits * squares": 537}),
    "galton_heights": (934, {"sex == 'male'": 481, "height_in": 934 * 66.745931}),
    "horse_kicks": (5, {"corps_years": 200, "deaths * corps_years": 122}),
    "mendel_peas": (4, {"seeds": 556}),
    "michelson_light": (100, {"speed_km_s - 299000": 100 * 852.4}),
    "new_york_ozone": (116, {"ozone_ppb": 116 * 42.129310}),
    "newcomb_light": (66, {"deviation_ns": 66 * 26.212121}),
    "old_faithful": (272, {"eruption_min": 272 * 3.487783, "waiting_min": 272 * 70.897059}),
    "prater_gasoline": (32, {"yield_fraction": 32 * 0.196594}),
    "quetelet_chests": (16, {"soldiers": 5738, "soldiers_stigler": 5732}),
    "rutherford_geiger": (15, {"intervals": 2608, "particles * intervals": 10097}),
    "saxony_families": (13, {"families": 6115, "boys * families": 38100}),
    "skye_lavas": (23, {"alkali_pct + iron_pct + magnesium_pct == 100": 23}),
    "weldon_dice": (13, {"throws": 26306, "fives_or_sixes * throws": 106602}),
}


def test_credits_list_exactly_the_bundled_tables():
    assert sorted(CREDITS) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_each_table_is_credited_and_has_its_totals(name):
    table = load_table(name)
    rows, sums = TOTALS[name]
    assert len(table) == rows
    for expression, total in sums.items():
        assert table.eval(expression).sum() == pytest.approx(total, abs=1e-3)
    for part in [f"{rows} rows", "Published:", "Figures:", *(f"`{c}`" for c in table.columns[:5])]:
        assert part in CREDITS[name]


@pytest.mark.parametrize("name", NAMES)
def test_reader_agrees_with_pandas_on_each_table(name):
    reading = read_bytes((TABLES / f"{name}.csv").read_bytes(), name)
    pd.testing.assert_frame_equal(reading.frame, load_table(name), check_dtype=False)
    assert len(reading.cautions()) == (name == "galton_heights")  # the family 136A


def test_unknown_name_lists_the_tables():
    with pytest.raises(DataError, match="horse_kicks"):
        load_table("horses")
