import numpy as np
import pytest
from scipy import stats

from lecture_lib import Normal, assess
from lecture_lib.stats.verdict.anderson_darling import (
    compute_anderson_darling_p_value,
    compute_weighted_chi_square_sf,
)
from lecture_lib.stats.verdict.binning import fit_to_bins


@pytest.mark.parametrize("df", [1, 2, 7])
def test_weighted_chi_square_sf_equal_weights_matches_chi_square(df):
    for x in [0, *np.geomspace(1e-9, 1e9, 60)]:
        actual = compute_weighted_chi_square_sf(np.full(df, 3.0), 3 * x)
        assert actual == pytest.approx(stats.chi2.sf(x, df), abs=1e-7)


def test_weighted_chi_square_sf_paired_weights_matches_exponential_sum():
    actual = compute_weighted_chi_square_sf(np.array([1, 1, 0.5, 0.5]), 6)
    assert actual == pytest.approx(2 * np.exp(-3) - np.exp(-6), abs=1e-7)


def test_anderson_darling_one_degree_of_freedom_matches_pearson():
    observed, probabilities = np.array([30, 40, 30]), np.array([0.25, 0.5, 0.25])
    actual = compute_anderson_darling_p_value(observed, probabilities, np.array([[-1.0], [0], [1]]))
    assert actual == pytest.approx(
        stats.chisquare(observed, 100 * probabilities, ddof=1).pvalue, abs=1e-7
    )


def test_anderson_darling_normal_samples_rank_as_in_classical_test():
    rng = np.random.default_rng(0)
    samples = rng.normal(size=(60, 300))
    p_values = [assess(Normal, x).p_value for x in samples]
    z = stats.norm.cdf(np.sort(stats.zscore(samples, axis=1), axis=1))
    classical = -300 - np.mean(np.arange(1, 600, 2) * np.log(z * (1 - z[:, ::-1])), axis=1)
    assert stats.spearmanr(p_values, classical).statistic < -0.9


def test_fit_to_bins_matches_scipy_censored_fit():
    edges, counts = np.array([-np.inf, 0, 1, 2, 3, np.inf]), np.array([40, 300, 420, 190, 50])
    intervals = np.repeat(np.column_stack([edges[:-1], edges[1:]]), counts, axis=0)
    mean, sd = stats.norm.fit(stats.CensoredData(interval=intervals))
    actual = fit_to_bins(Normal(0, 4), edges, counts.astype(float))
    assert (actual.mean, actual.sd) == pytest.approx((mean, sd), abs=0.002)
