"""The simulated sampling distribution of Pearson's statistic, against SciPy."""

import re

import numpy as np
import pytest
from scipy import stats

from lecture_lib.demos import poisson as demos
from lecture_lib.demos.poisson.fitting import TABLES
from lecture_lib.demos.poisson.simulation import simulate_tables

RUTHERFORD = TABLES["Rutherford's particles"]


@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize("name", TABLES)
def test_simulated_statistics_follow_chi_square_distribution(name, refit):
    table = TABLES[name]
    observed, expected, statistics = simulate_tables(table, refit, 0)
    reference = stats.chi2(observed.shape[1] - 1 - refit)
    assert (observed.sum(axis=1) == table.size).all()
    assert statistics == pytest.approx(stats.chisquare(observed, expected, axis=1).statistic)
    assert statistics.mean() == pytest.approx(reference.mean(), abs=0.25)
    assert stats.ks_1samp(statistics, reference.cdf).statistic < 0.04


@pytest.mark.parametrize(("table_count", "refit"), [(10, True), (2000, True), (2000, False)])
def test_shaded_area_and_readout_equal_tail_proportion(table_count, refit):
    explorer = demos.simulate_chi_square(table_count=table_count, refit=refit)
    figure, readout = explorer.renderer.build_figure(explorer.get_indices())
    real = RUTHERFORD.test.statistic
    tail_count = (simulate_tables(RUTHERFORD, refit, 0)[2][:table_count] >= real).sum()
    bars = np.array(figure.axes[1].patches[1].get_path().to_polygons())
    assert bars[..., 0].min() >= real - 1e-9
    assert np.ptp(bars, axis=1).prod(axis=1).sum() == pytest.approx(tail_count / table_count)
    assert readout.startswith(f"{tail_count} of {table_count:,} ")
    assert readout.endswith(f"p = {stats.chi2.sf(real, 9 - refit):.3f}.")


def test_rutherford_estimate_settles_near_twelve_percent():
    explorer = demos.simulate_chi_square(table_count=2000)
    for seed in range(5):
        percent = float(re.search(r"\(([\d.]+)%", explorer.frame(seed=seed).readout)[1])
        assert percent == pytest.approx(12, abs=2)
