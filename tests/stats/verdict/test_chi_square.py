import numpy as np
import pytest
from scipy import stats

from lecture_lib import DataError, Poisson, chi_square, pool

pytestmark = pytest.mark.filterwarnings("error")


def test_chi_square_rutherford_data_matches_scipy():
    counts = [57, 203, 383, 525, 532, 408, 273, 139, 45, 43]
    expected = 2608 * Poisson.fit(range(10), counts, open_ended=True).cell_probabilities(9)
    test = chi_square(counts, expected, fitted=1)
    assert (test.statistic, test.p_value) == pytest.approx(stats.chisquare(counts, expected, 1))
    assert (test.df, round(test.p_value, 3)) == (8, 0.116)


def test_chi_square_impossible_cell_is_ignored_only_if_empty():
    assert chi_square([5, 4, 1], [5, 5, 0]).p_value == 0
    assert chi_square([6, 4, 0], [5, 5, 0]) == chi_square([6, 4], [5, 5])
    assert chi_square([9, 0, 0], [9, 0, 0], fitted=1).p_value == 1


@pytest.mark.parametrize(
    ("observed", "expected", "fitted", "message"),
    [
        ([6, 4], [0.5, 0.5], 0, "total 10 but the expected ones 1"),
        ([6, 4], [5, 4, 1], 0, "2 observed and 3 expected"),
        ([6, 4], [11, -1], 0, "Expected count 2 is -1"),
        ([0.6, 0.4], [0.5, 0.5], 0, "not a whole number"),
        ([0, 0], [0, 0], 0, "total zero"),
        ([6, 4], [5, 5], 1, "at least 3 cells"),
    ],
)
def test_chi_square_invalid_table_names_cause(observed, expected, fitted, message):
    with pytest.raises(DataError, match=message):
        chi_square(observed, expected, fitted)


def test_pool_merges_end_cells():
    counts = np.array([1, 2, 4, 8])
    assert pool(counts).tolist() == [1, 2, 4, 8]
    assert pool(counts, first=1).tolist() == [3, 4, 8]
    assert pool(counts, last=1).tolist() == [1, 14]
    assert pool(counts, 2, 2).tolist() == [15]
    with pytest.raises(DataError, match="last < 4"):
        pool(counts, last=4)


def test_chi_square_total_mismatch_does_not_enter_statistic():
    assert chi_square([500, 500], [499.6, 499.6]).p_value == pytest.approx(1)
    assert chi_square([5e6] * 2, [4_999_000] * 2).p_value == pytest.approx(1)
    with pytest.raises(DataError, match="10,000,000 but the expected ones 9,992,000"):
        chi_square([5e6] * 2, [4_996_000] * 2)
