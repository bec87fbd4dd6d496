import numpy as np
import pytest
from scipy import stats

from lecture_lib import Binomial, Normal, Poisson, assess
from lecture_lib.stats.verdict.pictures import histogram, qq_points, rootogram


@pytest.mark.parametrize("n", [30, 401, 100_000])
def test_qq_points_large_sample_keeps_both_ends(n):
    x = np.sort(np.random.default_rng(0).normal(size=n))
    theory, sample = qq_points(assess(Normal, x))
    assert min(n, 100) <= sample.size <= 400
    assert (sample[0], sample[-1]) == (x[0], x[-1])
    levels = (np.searchsorted(x, sample) + 0.5) / n
    assert theory == pytest.approx(stats.norm.ppf(levels, x.mean(), x.std()))


def test_rootogram_open_bar_holds_whole_tail():
    counts = [229, 211, 93, 35, 7, 1]
    bars = rootogram(assess(Poisson, range(6), counts, open_ended=True))
    model = stats.poisson(0.929120)
    assert bars.open_ended
    assert bars.edges.tolist() == [k - 0.5 for k in range(7)]
    assert bars.observed.tolist() == counts
    assert bars.expected / 576 == pytest.approx([*model.pmf(range(5)), model.sf(4)], rel=1e-5)


def test_rootogram_large_counts_are_grouped():
    k = np.random.default_rng(0).poisson(1e6, 5000)
    bars = rootogram(assess(Poisson, k))
    assert 25 <= bars.observed.size <= 50
    assert bars.observed.tolist() == np.histogram(k, bars.edges)[0].tolist()
    assert bars.expected == pytest.approx(5000 * np.diff(stats.poisson.cdf(bars.edges, k.mean())))


def test_rootogram_binomial_ends_at_trials():
    assert rootogram(assess(Binomial, [2, 3, 3], trials=3)).edges[-1] == 3.5


@pytest.mark.parametrize("sd", [2, 70])
def test_histogram_edges_fall_midway_between_grid_points(sd):
    x = 0.7 + 2.54 * np.round(np.random.default_rng(0).normal(0, sd, 5000))
    bars = histogram(assess(Normal, x))
    assert (bars.edges - 0.7) / 2.54 % 1 == pytest.approx(0.5)
    assert np.diff(bars.edges) == pytest.approx(bars.edges[1] - bars.edges[0])
    assert bars.observed.tolist() == np.histogram(x, bars.edges)[0].tolist()
    assert bars.observed.sum() == 5000


def test_pictures_wrong_kind_of_family_raises_type_error():
    with pytest.raises(TypeError, match="rootogram"):
        qq_points(assess(Poisson, [1, 2]))
    with pytest.raises(TypeError, match="histogram"):
        rootogram(assess(Normal, [1, 2]))
