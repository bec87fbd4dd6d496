from dataclasses import astuple

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from lecture_lib import DataError, Normal, NormalMixture, load_table
from lecture_lib.stats.distributions import em

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def waits():
    return load_table("old_faithful")["waiting_min"].to_numpy(float)


def test_fit_matches_general_optimizer(waits):
    def compute_loss(t):
        density = t[0] * stats.norm.pdf(waits, *t[1:3]) + (1 - t[0]) * stats.norm.pdf(waits, *t[3:])
        return -np.log(density).sum()

    bounds = [(0.1, 0.9), (40, 90), (1, 20), (40, 90), (1, 20)]
    optimum = optimize.minimize(compute_loss, [0.5, 50, 5, 80, 5], bounds=bounds, tol=1e-14)
    model = NormalMixture.fit(waits, 2)
    assert_allclose(model.means, optimum.x[[1, 3]], rtol=1e-5)
    assert_allclose(model.variances, optimum.x[[2, 4]] ** 2, rtol=1e-4)
    assert model.log_likelihood(waits) == pytest.approx(-optimum.fun)


@pytest.mark.parametrize("components", [1, 2, 3])
def test_em_steps_increase_likelihood_to_fit(waits, components):
    steps = list(NormalMixture.em_steps(waits, components))
    assert np.diff([step.log_likelihood(waits) for step in steps]).min() > -1e-9
    assert_allclose(sorted(steps[-1].means), NormalMixture.fit(waits, components).means)


def test_fit_with_one_component_is_normal(waits):
    (only,) = NormalMixture.fit(waits, 1).components
    assert_allclose(astuple(only), astuple(Normal.fit(waits)))


@pytest.mark.parametrize(("offset", "unit"), [(1e9, 1), (0, 1e-140), (0, 1e140)])
def test_fit_is_affine_equivariant(waits, offset, unit):
    w, m, v = np.array(astuple(NormalMixture.fit(waits, 2)))
    transformed = NormalMixture.fit(offset + unit * waits[::-1], 2)
    assert_allclose(astuple(transformed), [w, offset + unit * m, unit**2 * v])


def test_fit_finds_small_clusters():
    truth = NormalMixture([0.9, 0.05, 0.05], [0, 15, 30], [1, 4, 1])
    model = NormalMixture.fit(truth.sample(4000, np.random.default_rng(0)), 3)
    assert_allclose(model.means, truth.means, atol=0.4)
    assert_allclose([model.weights, model.variances], [truth.weights, truth.variances], rtol=0.3)


def test_collapsed_component_has_floor_variance():
    x = [1, 2, 3, 4, 50, 50]
    floor = NormalMixture.variance_floor * np.var(x)
    assert_allclose(NormalMixture.fit(x, 2).variances, [1.25, floor])


def test_squarem_reaches_same_fit_in_fewer_steps(monkeypatch):
    x = NormalMixture([0.3, 0.7], [0, 2], [1, 1]).sample(1000, np.random.default_rng(0))
    plain = list(NormalMixture.em_steps(x, 2))
    monkeypatch.setattr(em, "MAX_PLAIN_STEPS", 20)
    extrapolated = list(NormalMixture.em_steps(x, 2))
    assert len(extrapolated) < len(plain) / 5
    assert np.diff([step.log_likelihood(x) for step in extrapolated]).min() > -1e-9
    assert_allclose(astuple(extrapolated[-1]), astuple(plain[-1]), atol=1e-5)


def test_fit_without_convergence_raises(waits, monkeypatch):
    monkeypatch.setattr(em, "MAX_PLAIN_STEPS", 20)
    monkeypatch.setattr(em, "MAX_SQUAREM_STEPS", 2)
    with pytest.raises(DataError, match=r"did not converge to 3.*Fit fewer"):
        NormalMixture.fit(waits, 3)


def test_distribution_functions_match_scipy():
    model, x = NormalMixture([0.25, 0.75, 0], [0, 4, 9], [1, 4, 1]), np.array([-1, 2, 6.5])
    parts = np.c_[0.25 * stats.norm.pdf(x), 0.75 * stats.norm.pdf(x, 4, 2), 0 * x]
    below = 0.25 * stats.norm.cdf(x) + 0.75 * stats.norm.cdf(x, 4, 2)
    assert_allclose(model.pdf(x), parts.sum(axis=1))
    assert_allclose(model.responsibilities(x), parts / parts.sum(axis=1, keepdims=True))
    assert_allclose(model.responsibilities(1e4), [[0, 1, 0]])
    assert_allclose([model.cdf(x), model.sf(x)], [below, 1 - below])
    assert_allclose(model.quantile([0, *below, 1]), [-np.inf, *x, np.inf])
    assert (model.mean, model.variance) == (3, 6.25)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NormalMixture.em_steps([1, 2, 2], 3), "3 components to 2 different values"),
        (lambda: NormalMixture.fit([1, 2], 0), "components must be at least 1"),
        (lambda: NormalMixture([1], [0, 1], [1]), "1 weights, 2 means"),
        (lambda: NormalMixture([1], [0], [0]), "Variance 1 is 0"),
        (lambda: NormalMixture([2, 3], [0, 1], [1, 1]), "Weight 1 is 2"),
    ],
)
def test_invalid_argument_raises(call, message):
    with pytest.raises(DataError, match=message):
        call()


@pytest.mark.parametrize("outlier", [999, 99999, -1e9, 1e20, 1e140])
def test_fit_with_outlier_separates_other_clusters(outlier):
    model = NormalMixture.fit([9, 10, 11] * 20 + [19, 20, 21] * 20 + [outlier], 3)
    assert_allclose(model.means, sorted([10, 20, outlier]))
    assert_allclose(np.array(model.variances)[np.array(model.weights) > 0.1], [2 / 3, 2 / 3])


@pytest.mark.parametrize("distance", [1e3, 1e5, 1e9, 1e14])
def test_fit_of_distant_clusters_keeps_their_variances(distance):
    model = NormalMixture.fit([-1, 0, 1, distance - 1, distance, distance + 1], 2)
    assert_allclose(model.variances, [2 / 3, 2 / 3], rtol=0.01 if distance > 1e9 else 1e-6)


@pytest.mark.parametrize(
    "truth",
    [
        NormalMixture([0.1, 0.1, 0.8], [10, 20, 1e5], [1, 1, 1e6]),
        NormalMixture([0.45, 0.5, 0.05], [0, 0.01, 1e3], [1e-6, 1e-6, 1]),
        NormalMixture([0.8, 0.2], [0, 1], [1, 100]),
    ],
)
def test_fit_of_components_with_unequal_scales_reaches_true_likelihood(truth):
    x = truth.sample(500, np.random.default_rng(0))
    assert NormalMixture.fit(x, len(truth.weights)).log_likelihood(x) > truth.log_likelihood(x)


def test_values_equal_up_to_rounding_share_one_floor():
    x = [0.3, 0.1 + 0.2, 10, 11, 12]
    assert_allclose(NormalMixture.fit(x, 2).variances, [1e-6 * np.var(x), 2 / 3])


def test_fit_with_counts_matches_repeated_values(waits):
    values, counts = np.unique(waits, return_counts=True)
    actual = NormalMixture.fit(values, 2, counts)
    assert_allclose(astuple(actual), astuple(NormalMixture.fit(waits, 2)))


def test_em_steps_from_start_match_textbook_update(waits):
    start = NormalMixture([0.5, 0.5], [60, 70], [100, 200])
    first, second, *_ = NormalMixture.em_steps(waits, 2, start)
    joint = stats.norm.pdf(waits[:, None], start.means, np.sqrt(start.variances))
    responsibilities = joint / joint.sum(axis=1, keepdims=True)
    assert_allclose(astuple(first), astuple(start))
    assert_allclose(second.weights, responsibilities.mean(axis=0))
    assert_allclose(second.means, waits @ responsibilities / responsibilities.sum(axis=0))


def test_em_on_large_unimodal_sample_stops_early(monkeypatch):
    monkeypatch.setattr(em, "MAX_PLAIN_EVALUATIONS", 1)
    rng = np.random.default_rng(0)
    unimodal = rng.normal(size=10_000)
    assert len(list(NormalMixture.em_steps(unimodal, 2))) == 1 + 20 + 40
    with pytest.raises(DataError, match="Fit fewer"):
        NormalMixture.fit(unimodal, 2)
    overlapping = NormalMixture([0.3, 0.7], [0, 2], [1, 1]).sample(10_000, rng)
    assert_allclose(NormalMixture.fit(overlapping, 2).means, [0, 2], atol=0.3)
