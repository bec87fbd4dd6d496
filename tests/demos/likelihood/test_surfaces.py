"""The contour map and the 3-D surface, and what lesson C says of them."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib.demos import likelihood as demos
from lecture_lib.demos.likelihood.surfaces import MEAN_AXIS, SD_AXIS, SIZES


def simulate_chests(n, seed):
    return np.random.default_rng(seed).normal(40, 2, n)


@pytest.mark.parametrize(("mean", "sd", "n", "seed"), [(38.5, 3, 20, 0), (42.5, 0.8, 200, 7)])
def test_contour_map_readout_matches_scipy(mean, sd, n, seed):
    x = simulate_chests(n, seed)
    fit = stats.norm.fit(x)
    drop = stats.norm.logpdf(x, *fit).sum() - stats.norm.logpdf(x, mean, sd).sum()
    readout = demos.contour_map(mean=mean, sd=sd, n=n, seed=seed).frame().readout
    assert f"peaks at μ = {fit[0]:.2f}, σ = {fit[1]:.2f}" in readout
    assert f"it is {drop:,.2f} below" in readout


def test_contour_map_limits_contain_mle_of_every_sample():
    streams = np.array([simulate_chests(SIZES[-1], seed) for seed in range(1000)])
    for n in SIZES:
        for values, axis in ((streams[:, :n].mean(1), MEAN_AXIS), (streams[:, :n].std(1), SD_AXIS)):
            assert axis.limits[0] < values.min() and values.max() < axis.limits[1]


def test_hill_costs_of_halving_and_doubling_sd_match_scipy():
    x = simulate_chests(100, 0)
    best, halved, doubled = (stats.norm.logpdf(x, x.mean(), f * x.std()).sum() for f in (1, 0.5, 2))
    readout = demos.hill(n=100).frame().readout
    assert f"costs {best - halved:.1f} in" in readout
    assert f"costs {best - doubled:.1f}." in readout


def test_hill_has_one_path_for_each_colour():
    explorer = demos.hill()
    surface = explorer.renderer.build_figure(explorer.get_indices())[0].axes[0].collections[0]
    assert len(np.unique(surface.get_facecolor(), axis=0)) == len(surface.get_paths()) <= 27
