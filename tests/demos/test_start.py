"""The explorer of the opening notebook."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib.demos import start as demos


@pytest.mark.parametrize(("n", "seed"), [(20, 0), (20, 4), (5000, 1)])
def test_first_fit_readout_matches_scipy(n, seed):
    mean, sd = stats.norm.fit(np.random.default_rng(seed).normal(size=n))
    readout = demos.first_fit(n=n, seed=seed).frame().readout.replace("−", "-")
    assert f"mean {mean:z.2f} and standard deviation {sd:.2f}" in readout


def test_first_fit_bar_above_axes_gets_arrowhead():
    def compute_max_density(seed):
        sample = np.random.default_rng(seed).normal(size=20)
        return np.histogram(sample, 17, (-4.25, 4.25), density=True)[0].max()

    seed, explorer = max(range(100), key=compute_max_density), demos.first_fit()
    ax = explorer.renderer.build_figure(explorer.get_indices(n=20, seed=seed))[0].axes[0]
    assert compute_max_density(seed) > ax.get_ylim()[1]
    assert "^" in [line.get_marker() for line in ax.lines]
