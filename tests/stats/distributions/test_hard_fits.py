"""Numerically hard data, against the likelihood equations solved by mpmath."""

import math
from dataclasses import astuple

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_lib import Beta, Binomial, DataError, Dirichlet, Gamma, Multinomial, Normal, Poisson

pytestmark = pytest.mark.filterwarnings("error")
SHAPES = [1e-3, 0.05, 1, 19, 300, 1e4, 1e6, 1e9, 1e14]


@pytest.fixture(autouse=True)
def set_mpmath_precision():
    with mp.workdps(60):
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def to_mpf(x):
    return [mp.mpf(value) for value in np.asarray(x).tolist()]


def compute_mean(terms):
    return mp.fsum(terms) / len(terms)


def compute_variance(terms):
    center = compute_mean(terms)
    return compute_mean([(x - center) ** 2 for x in terms])


def assert_close(actual, expected, rtol=1e-9):
    assert_allclose(actual, [float(x) for x in expected], rtol=rtol)


def get_censored_fraction(x, limit):
    """Two or more ties at the last float of the support stand for values beyond it."""
    count = sum(value == limit for value in x)
    return (
        mp.mpf(count) / len(x)
        if count >= 2 and abs(compute_mean(x) - limit) > 1e4 * math.ulp(limit)
        else 0
    )


def solve_gamma(x):
    log_ratio = mp.log(compute_mean(x)) - compute_mean([mp.log(value) for value in x])
    censored = get_censored_fraction(x, 5e-324)
    shape = mp.findroot(
        lambda a: (mp.log(a) - mp.digamma(a) - censored / a) / log_ratio - 1,
        (0.5 * (1 - censored) / log_ratio, 1 / log_ratio),
        "anderson",
    )
    return shape, shape / compute_mean(x)


def solve_dirichlet(columns, start, censored=None):
    """Newton's method on α. The likelihood is concave, so a root is the maximum."""
    logs = [compute_mean([mp.log(x) for x in column]) for column in columns]
    censored = censored or [get_censored_fraction(np.array(x, float), 5e-324) for x in columns]
    alpha = to_mpf(start)
    for _ in range(4):
        total = mp.fsum(alpha)
        parts = list(zip(alpha, logs, censored, strict=True))
        score = [mp.digamma(total) - mp.digamma(a) + t - f / a for a, t, f in parts]
        w = [1 / (mp.psi(1, a) - f / a**2) for a, _, f in parts]
        shift = mp.fdot(score, w) / (1 / mp.psi(1, total) - mp.fsum(w))
        alpha = [a + (g + shift) * v for a, g, v in zip(alpha, score, w, strict=True)]
    return alpha


def assert_beta_fit_matches_mpmath(x):
    model, x = Beta.fit(x), to_mpf(x)
    actual = [model.alpha, model.beta]
    censored = [get_censored_fraction(x, limit) for limit in (5e-324, 1 - 2**-53)]
    assert_close(actual, solve_dirichlet([x, [1 - value for value in x]], actual, censored))


@pytest.mark.parametrize("offset", [0, 1e9, -1e12, 1e14])
@pytest.mark.parametrize("unit", [1e-150, 1, 1e150])
def test_normal_fit_with_offset_and_unit_matches_mpmath(offset, unit, rng):
    x = (offset + rng.normal(size=200)) * unit
    model = Normal.fit(x)
    assert_close(
        [model.mean, model.variance], [compute_mean(to_mpf(x)), compute_variance(to_mpf(x))], 1e-13
    )


def test_normal_fit_with_overflowing_squares_has_finite_variance():
    assert Normal.fit([0, 1e155], counts=[9999, 1]).variance == pytest.approx(0.9999e306)


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([1e200, 3e200], "large"),
        ([-1.7e308, 1.7e308, 1.7e308], "large"),
        ([1.7e308, 1.6e308], "large"),
        ([1e-160, 3e-160], "small"),
        ([5e-324, 0], "small"),
    ],
)
def test_normal_fit_rejects_unrepresentable_variance(x, cause):
    with pytest.raises(DataError, match=f"variance of these data is too {cause}.*units"):
        Normal.fit(x)


@pytest.mark.parametrize("base", [2**52, 2**53, 2**60, 2**63 - 1, 10**30])
def test_fit_of_large_integers_keeps_variance(base):
    x = [base, base + 1, base + 5]
    assert Normal.fit(x).variance == pytest.approx(14 / 3, rel=1e-14)
    assert Gamma.fit(x).shape == pytest.approx(base**2 * 3 / 14, rel=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("unit", [1e-290, 1, 1e290])
def test_gamma_fit_matches_mpmath(shape, unit, rng):
    x = np.maximum(Gamma(shape, shape).sample(30, rng) * unit, 5e-324)
    model, moments, x = Gamma.fit(x), Gamma.fit_moments(x), to_mpf(x)
    assert_close([model.shape, model.rate], solve_gamma(x))
    assert_close(
        [moments.shape, moments.rate],
        [compute_mean(x) ** 2 / compute_variance(x), compute_mean(x) / compute_variance(x)],
    )


@pytest.mark.parametrize(
    "x",
    [
        [1e-300, 1e300],
        [5e-324, 1.0],
        [1e-300, 2e-300, 7e-300],
        [1.7e308, 1.6e308, 1.5e308],
        [1, 1 + 1e-14, 1 + 3e-14],
    ],
)
def test_gamma_fit_at_float_limits_matches_mpmath(x):
    model = Gamma.fit(x)
    assert_close([model.shape, model.rate], solve_gamma(to_mpf(x)))


def test_gamma_fit_with_one_outlier_solves_likelihood_equation():
    model = Gamma.fit([1e-30, 1], counts=[1, 10**9])
    spread = mp.log((10**9 + mp.mpf(1e-30)) / (10**9 + 1)) - mp.log(1e-30) / (10**9 + 1)
    assert_close([float(spread)], [mp.log(model.shape) - mp.digamma(model.shape)])


def test_gamma_fit_rejects_unrepresentable_rate():
    with pytest.raises(DataError, match="rate of these data is too large"):
        Gamma.fit([1e-300, 1.000001e-300])


@pytest.mark.parametrize("alpha", SHAPES)
@pytest.mark.parametrize("beta", [0.02, 1, 300, 1e9, 1e14])
def test_beta_fit_matches_mpmath(alpha, beta, rng):
    x = Beta(alpha, beta).sample(200, rng)
    assert_beta_fit_matches_mpmath(x)
    moments, x = Beta.fit_moments(x), to_mpf(x)
    total = compute_mean(x) * (1 - compute_mean(x)) / compute_variance(x) - 1
    assert_close(
        [moments.alpha, moments.beta], [total * compute_mean(x), total * (1 - compute_mean(x))]
    )


@pytest.mark.parametrize(
    "x",
    [
        [1e-300, 2e-300, 7e-300],
        [1e-300, 1e-100],
        [5e-324, 1 - 2**-53],
        [1e-12, 1.000001e-12, 1.000003e-12],
        [1 - 1e-14, 1 - 2e-14, 1 - 7e-14],
        [0.3, 0.3 + 1e-14],
    ],
)
def test_beta_fit_at_float_limits_matches_mpmath(x):
    with mp.workdps(400):
        assert_beta_fit_matches_mpmath(x)


@pytest.mark.parametrize(
    "alpha", [[0.01] * 3, [1e-3, 1, 1e3], [2, 3], [1e9, 2e9, 5e8], [0.5, 1e9, 1e9], [0.3] * 25]
)
def test_dirichlet_fit_matches_mpmath(alpha, rng):
    rows = Dirichlet(alpha).sample(40, rng)
    columns = list(
        zip(*[[x / mp.fsum(row) for x in row] for row in map(to_mpf, rows)], strict=True)
    )
    actual = Dirichlet.fit(rows).alpha
    assert_close(actual, solve_dirichlet(columns, actual))
    total = (
        mp.fsum(compute_mean(x) * (1 - compute_mean(x)) for x in columns)
        / mp.fsum(map(compute_variance, columns))
        - 1
    )
    assert_close(Dirichlet.fit_moments(rows).alpha, [total * compute_mean(x) for x in columns])


@pytest.mark.parametrize("part", [0.25, 5e-324])
def test_dirichlet_fit_with_constant_column_matches_mpmath(part):
    rows = np.array([[part, x, 1 - part - x] for x in (0.5, 0.125, 0.375)])
    actual = Dirichlet.fit(rows).alpha
    assert_close(actual, solve_dirichlet([to_mpf(column) for column in rows.T], actual))


@pytest.mark.parametrize(
    ("k", "counts"),
    [
        ([0, 1], [10**15, 1]),
        ([0, 1], [1, 10**15]),
        ([0, 1, 2, 500], [50, 30, 10, 1]),
        ([3, 40], [1, 10**6]),
        ([0, 1, 10**15], [5, 5, 1]),
        ([9990, 10_000, 10_050], [3, 4, 5]),
        ([10**8 - 10**5, 10**8], [50, 1]),
    ],
)
def test_poisson_fit_with_open_bin_has_zero_score(k, counts):
    def compute_score(rate):
        closed = mp.fsum(n * (x - rate) for x, n in zip(k[:-1], counts, strict=False))
        return closed + counts[-1] * k[-1] / mp.hyp1f1(1, k[-1] + 1, rate, maxterms=10**6)

    rate = mp.mpf(Poisson.fit(k, counts, open_ended=True).rate)
    assert compute_score(rate * (1 - 1e-12)) > 0 > compute_score(rate * (1 + 1e-12))


def test_poisson_fit_with_open_bin_ignores_row_layout():
    rate = Poisson.fit([0, 1, 2], [5, 3, 2], open_ended=True).rate
    assert Poisson.fit([2, 0, 2, 1], [1, 5, 1, 3], open_ended=True).rate == pytest.approx(rate)
    assert Poisson.fit([0] * 5 + [1] * 3 + [2] * 2, open_ended=True).rate == pytest.approx(rate)


def test_poisson_fit_with_empty_open_bin_is_mean():
    assert Poisson.fit([0, 1, 2], [3, 1, 0], open_ended=True) == Poisson(0.25)
    assert Poisson.fit([0, 1], [3, 0], open_ended=True) == Poisson(0)


def test_fit_of_large_counts_does_not_overflow():
    large = np.full(4, 2**62)
    assert Poisson.fit(large).rate == 2**62
    assert Poisson.fit([1, 2, 3, 4], counts=large).rate == 2.5
    assert Poisson.fit([1.5e308, 1.7e308]).rate == pytest.approx(1.6e308)
    assert Binomial.fit(large, trials=2**64).p == 0.25
    assert Binomial.fit([1e307] * 40, trials=10**308).p == pytest.approx(0.1)
    assert Binomial.fit(np.uint8([200, 100]), np.uint8(200), counts=np.uint8([200, 200])).p == 0.75
    assert Multinomial.fit(large).p == (0.25,) * 4
    assert Multinomial.fit([1, 2], smoothing=1e308).p == (0.5, 0.5)


def test_smoothing_adds_to_the_totals():
    assert Binomial.fit(0, 1_825_000, smoothing=1).p == 1 / 1_825_002
    assert Binomial.fit([3, 4], 10, counts=[2, 1], smoothing=0.5).p == 10.5 / 31
    assert Multinomial.fit([0, 0], smoothing=1).p == (0.5, 0.5)


@pytest.mark.parametrize(
    "model",
    [
        *[Dirichlet([alpha] * 3) for alpha in (0.001, 0.01, 0.05, 0.1)],
        Dirichlet([0.09, 0.002, 0.03, 0.01]),
        Dirichlet([0.002, 5, 5]),
        Beta(0.05, 0.05),
        Beta(0.002, 0.02),
        Beta(30, 0.03),
        Gamma(0.001, 1),
    ],
    ids=repr,
)
def test_fit_of_sample_with_small_shapes_recovers_shapes(model, rng):
    actual = model.fit(model.sample(20_000, rng))
    count = 1 if isinstance(model, Gamma) else 2  # The rate has a standard error of 22% here.
    assert_allclose(astuple(actual)[:count], astuple(model)[:count], rtol=0.07)
