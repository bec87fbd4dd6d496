"""Numerical and censored fits of simulated data, against likelihoods written in mpmath."""

from dataclasses import astuple

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

import lecture_lib
from lecture_lib import (
    Beta,
    BetaBinomial,
    Binomial,
    DataError,
    Exponential,
    Gamma,
    LogNormal,
    NegativeBinomial,
    Normal,
    NormalMixture,
    Poisson,
    StudentT,
    Weibull,
)
from lecture_lib.stats.distributions.interval_data import IntervalData
from lecture_lib.stats.distributions.likelihood import fit_intervals
from lecture_lib.stats.distributions.registry import get_families

pytestmark = pytest.mark.filterwarnings("error")
TRIALS = 12
INF = np.inf

DENSITIES = {
    Normal: lambda x, m, v: mp.npdf(x, m, mp.sqrt(v)),
    Exponential: lambda x, rate: rate * mp.exp(-rate * x),
    Gamma: lambda x, a, b: b**a * x ** (a - 1) * mp.exp(-b * x) / mp.gamma(a),
    Beta: lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b),
    LogNormal: lambda x, m, v: mp.npdf(mp.log(x), m, mp.sqrt(v)) / x,
    Weibull: lambda x, k, s: k / s * (x / s) ** (k - 1) * mp.exp(-((x / s) ** k)),
    StudentT: lambda x, m, s, df: (
        (1 + ((x - m) / s) ** 2 / df) ** (-(df + 1) / 2) / (s * mp.sqrt(df) * mp.beta(df / 2, 0.5))
    ),
    Poisson: lambda k, rate: rate**k * mp.exp(-rate) / mp.factorial(k),
    Binomial: lambda k, p: mp.binomial(TRIALS, k) * p**k * (1 - p) ** (TRIALS - k),
    NegativeBinomial: lambda k, m, r: mp.binomial(k + r - 1, k) * r**r * m**k / (r + m) ** (r + k),
    BetaBinomial: lambda k, a, b: (
        mp.binomial(TRIALS, k) * mp.beta(k + a, TRIALS - k + b) / mp.beta(a, b)
    ),
}


def compute_t_cdf(x, location, scale, df):
    z = (x - location) / scale
    return 0.5 + mp.sign(z) * mp.betainc(0.5, df / 2, 0, z * z / (df + z * z), regularized=True) / 2


CDFS = {
    Normal: lambda x, m, v: mp.ncdf(x, m, mp.sqrt(v)),
    Exponential: lambda x, rate: -mp.expm1(-rate * x),
    Gamma: lambda x, a, b: mp.gammainc(a, 0, b * x, regularized=True),
    Beta: lambda x, a, b: mp.betainc(a, b, 0, x, regularized=True),
    LogNormal: lambda x, m, v: mp.ncdf(mp.log(x), m, mp.sqrt(v)),
    Weibull: lambda x, k, s: -mp.expm1(-((x / s) ** k)),
    StudentT: compute_t_cdf,
}
MODELS = [
    Normal(170, 49),
    Exponential(0.02),
    Gamma(0.6, 3),
    Beta(2, 5),
    LogNormal(-3, 6),
    Weibull(2, 80),
    StudentT(25, 4, 1.5),
    Poisson(4),
    Binomial(TRIALS, 0.4),
    NegativeBinomial(8, 0.5),
    BetaBinomial(TRIALS, 2, 3),
]


@pytest.fixture(autouse=True)
def set_mpmath_precision():
    with mp.workdps(40):
        yield


def get_fixed_parameters(model):
    return dict.fromkeys(model.fixed_parameters, TRIALS)


def compute_probability(family, low, high, parameters):
    if low == high:
        return DENSITIES[family](mp.mpf(low), *parameters)

    def compute_cdf(x):
        if np.isinf(x):
            return int(x > 0)
        if family.is_discrete:
            return mp.fsum(DENSITIES[family](k, *parameters) for k in range(int(x) + 1))
        return CDFS[family](mp.mpf(x), *parameters)

    return compute_cdf(high) - compute_cdf(low - family.is_discrete)


def assert_is_maximum(model, lower, upper, rtol, counts=None):
    """Require a negative definite Hessian, and a Newton step within `rtol` of each estimate."""
    rows, inverse = np.unique(np.c_[lower, upper].astype(float), axis=0, return_inverse=True)
    totals, estimates = np.bincount(inverse.ravel(), counts), list(model.estimates.values())

    def compute_log_likelihood(changes):
        parameters = [x * (1 + mp.mpf(dx)) for x, dx in zip(estimates, changes, strict=True)]
        logs = [mp.log(compute_probability(type(model), *row, parameters)) for row in rows.tolist()]
        return mp.fdot(logs, totals.tolist())

    f, h = compute_log_likelihood, 2.0**-40
    steps = h * np.eye(len(estimates))
    gradient = [float((f(u) - f(-u)) / (2 * h)) for u in steps]
    center, shifted = f(0 * steps[0]), [f(u) for u in steps]
    pairs = list(zip(steps, shifted, strict=True))
    hessian = [[float((f(u + v) - fu - fv + center) / h**2) for u, fu in pairs] for v, fv in pairs]
    assert np.linalg.eigvalsh(hessian).max() < 0
    assert np.abs(np.linalg.solve(hessian, gradient)).max() < rtol


def test_registry_lists_every_exported_univariate_family():
    assert set(get_families()) == {*DENSITIES, NormalMixture}
    assert all(getattr(lecture_lib, family.__name__) is family for family in get_families())


@pytest.mark.parametrize(
    ("model", "rtol"),
    [
        *[(Exponential(rate), 1e-12) for rate in (1e-290, 2, 1e290)],
        *[(LogNormal(m, v), 1e-12) for m, v in [(3, 1), (-600, 400), (20, 1e-8)]],
        *[(Weibull(k, s), 1e-12) for k, s in [(0.02, 1), (1, 1e-290), (3, 1e290), (1e4, 7)]],
        *[(StudentT(*p), 1e-6) for p in [(1e6, 1, 2), (1e-200, 1e-200, 0.5), (1e200, 1e200, 1)]],
        *[
            (NegativeBinomial(m, r), 1e-6)
            for m, r in [(0.5, 0.1), (30, 20), (1e9, 0.3), (1e6, 1e5)]
        ],
        *[(BetaBinomial(TRIALS, a, b), 1e-6) for a, b in [(0.05, 0.1), (0.2, 4), (5, 4)]],
    ],
    ids=repr,
)
def test_fit_maximizes_mpmath_likelihood(model, rtol):
    x = model.sample(50, np.random.default_rng(0))
    with mp.workdps(60):
        assert_is_maximum(model.fit(x, **get_fixed_parameters(model)), x, x, rtol)


@pytest.mark.parametrize("size", [100, 3000])
def test_negative_binomial_fit_near_poisson_maximizes_mpmath_likelihood(size):
    k = np.arange(25)
    counts = np.round(1e10 * NegativeBinomial(3, size).pmf(k))
    assert_is_maximum(NegativeBinomial.fit(k, counts), k, k, 1e-4, counts)


@pytest.mark.parametrize("family", [Weibull, StudentT, NegativeBinomial])
def test_fit_with_outlier_maximizes_mpmath_likelihood(family):
    x, counts = [1, 2, 3, 4, 5, 6, 7, 1e9], [50, 300, 600, 800, 600, 300, 50, 1]
    assert_is_maximum(family.fit(x, counts), x, x, 1e-6, counts)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_fit_censored_with_all_kinds_of_interval_maximizes_mpmath_likelihood(model):
    x = np.sort(model.sample(30, np.random.default_rng(1))).astype(float)
    lower, upper = x.copy(), x.copy()
    lower[:3], upper[:3] = -INF, x[3]
    lower[10:18], upper[10:18] = x[10], x[17]
    lower[-3:], upper[-3:] = x[-4], INF
    fit = model.fit_censored(lower, upper, **get_fixed_parameters(model))
    assert_is_maximum(fit, lower, upper, 1e-6)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_fit_censored_with_equal_ends_equals_fit(model):
    x, fixed = model.sample(40, np.random.default_rng(2)), get_fixed_parameters(model)
    counts = np.arange(40) % 3
    weighted = model.fit(x, counts=counts, **fixed)
    assert model.fit_censored(x, x, counts, **fixed) == weighted
    assert_allclose(astuple(model.fit(np.repeat(x, counts), **fixed)), astuple(weighted), rtol=1e-8)


def test_fit_censored_of_counts_includes_both_ends():
    counts = [229, 211, 93, 35, 7, 1]
    expected = 0.9291204256960179  # mpmath, with the last row as "5 or more".
    for lower, upper in [
        (range(6), [0, 1, 2, 3, 4, INF]),
        ([-INF, 0.5, 1.5, 2.5, 3.5, np.nextafter(4, 5)], [0.99, 1.5, 2.5, 3.5, 4.5, INF]),
    ]:
        assert Poisson.fit_censored(lower, upper, counts).rate == pytest.approx(expected, rel=1e-8)


def test_fit_censored_with_bound_in_every_interval_is_degenerate():
    assert Poisson.fit_censored([0, -INF], [0, 4]) == Poisson(0)
    assert Binomial.fit_censored([3, 5], [INF, 5], trials=5) == Binomial(5, 1)


@pytest.mark.parametrize("unit", [1e-120, 1e120])
def test_fit_censored_is_scale_equivariant(unit):
    lower, upper = np.array([[0, 1, 2, 2.5, 4], [1, 2, 2, 3, INF]])
    for family, powers in [(Normal, [1, 2]), (Gamma, [0, -1]), (Weibull, [0, 1])]:
        expected = astuple(family.fit_censored(lower, upper)) * unit ** np.array(powers)
        assert_allclose(astuple(family.fit_censored(lower * unit, upper * unit)), expected, 1e-7)


def test_fit_censored_with_narrow_intervals_matches_exact_fit():
    x = Gamma(3, 2).sample(50, np.random.default_rng(0))
    assert_allclose(astuple(Gamma.fit_censored(x - 1e-13, x + 1e-13)), astuple(Gamma.fit(x)), 1e-7)


def test_fit_censored_with_underflowing_interval_maximizes_mpmath_likelihood():
    lower, counts = np.array([-1e4, -2, -1, 0, 1]), [1, 2000, 8000, 8000, 2000]
    fit = Normal.fit_censored(lower, lower + 1, counts)
    assert fit.cdf(lower[0] + 1) == 0
    assert_is_maximum(fit, lower, lower + 1, 1e-6, counts)


def test_log_likelihood_of_far_open_interval_matches_mpmath():
    expected = float(mp.log(mp.gammainc(500, 0, 2, regularized=True)))
    assert IntervalData([500], [INF]).compute_log_likelihood(Poisson(2)) == pytest.approx(expected)
    actual = IntervalData([100], [INF]).compute_log_likelihood(Normal(0, 1))
    assert actual == pytest.approx(float(mp.log(mp.ncdf(-100))))


def test_mixture_fit_censored_matches_general_optimizer():
    x = NormalMixture([0.4, 0.6], [0, 6], [1, 2]).sample(200, np.random.default_rng(0))
    is_censored = x < 0

    def compute_loss(t):
        weights, normals = [t[0], 1 - t[0]], stats.norm(t[1:3], np.sqrt(t[3:]))
        exact = np.log(normals.pdf(x[~is_censored, None]) @ weights).sum()
        return -exact - is_censored.sum() * np.log(normals.cdf(0) @ weights)

    bounds = [(0.1, 0.9), (-2, 2), (4, 8), (0.1, 9), (0.1, 9)]
    expected = optimize.minimize(compute_loss, [0.4, 0, 6, 1, 2], bounds=bounds, tol=1e-14).x
    fit = NormalMixture.fit_censored(np.where(is_censored, -INF, x), x.clip(0), components=2)
    assert_allclose(list(fit.estimates.values()), expected, atol=1e-4)


def test_fit_of_truncated_exponential_uses_excess_over_threshold():
    data = IntervalData([3, 4, 8], truncation=(2, INF))
    assert fit_intervals(Exponential, data).rate == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NegativeBinomial.fit([2, 3, 3, 4]), "Fit the Poisson"),
        (lambda: NegativeBinomial.fit([0, 2]), "Fit the Poisson"),
        (lambda: NegativeBinomial.fit([0, 0]), "Fit the Poisson"),
        (lambda: NegativeBinomial.fit_censored([2, 3, 3, 4], [2, 3, 3, INF]), "Fit the Poisson"),
        (lambda: BetaBinomial.fit([5, 6, 6, 7], 12), "Fit the Binomial"),
        (lambda: BetaBinomial.fit([0, 1, 1], 1), "Fit the Binomial"),
        (lambda: BetaBinomial.fit_censored([5, 6, 7], [5, 6, 9], trials=12), "Fit the Binomial"),
        (lambda: BetaBinomial.fit([0, 12, 12], 12), "Every value is 0 or 12"),
        (lambda: StudentT.fit(range(30)), "Fit the Normal"),
        (lambda: StudentT.fit(range(3000)), "Fit the Normal"),
        (lambda: StudentT.fit_censored(range(30), range(1, 31)), "Fit the Normal"),
        (lambda: StudentT.fit([0] * 20 + [-3, 1, 7]), "no best fit.*Tied values"),
        (lambda: Normal.fit_censored([0, 1], [1, 2]), "One value lies in every interval"),
        (lambda: Weibull.fit_censored([1, 2], [INF, INF]), "One value lies in every interval"),
        (lambda: Exponential.fit_censored([0, 0], [1, 2]), "One value lies in every interval"),
        (lambda: Poisson.fit_censored([1, 2], [INF, INF]), "One value lies in every interval"),
        (lambda: Poisson.fit_censored([0], [INF]), "One value lies in every interval"),
        (lambda: Normal.fit_censored([-INF, 2], [1, INF]), "no best fit"),
    ],
)
def test_fit_without_maximum_names_cause(call, message):
    with pytest.raises(DataError, match=message):
        call()


@pytest.mark.parametrize(
    ("family", "lower", "upper", "message"),
    [
        (Normal, [1, 3], [2, 2], "Interval 2 is 3 to 2, which is empty"),
        (Normal, [1, INF], [2, INF], "Interval 2 is inf to inf"),
        (Normal, [1, 3], [2, None], "Upper end 2 is missing.*np.inf"),
        (Normal, [1, 3], [2], "2 for `lower` and 1 for `upper`"),
        (Normal, [], [], "no observations"),
        (Gamma, [1, -INF], [2, 0], "Interval 2 is -inf to 0, which the family rules out"),
        (Gamma, [1, 0, 3], [2, 0, 4], "Value 2 is 0"),
        (Gamma, [-INF, -1], [2, -1], "Value 2 is -1"),
        (Poisson, [1, 2.2], [1, 2.8], "Interval 2 is 2.2 to 2.8.*whole numbers"),
        (Poisson, [1, 2.5, 4], [1, 2.5, INF], "Value 2 is 2.5"),
        (Binomial, [1, 3], [2, 4], "Give `trials`"),
    ],
)
def test_fit_censored_rejects_invalid_interval(family, lower, upper, message):
    with pytest.raises(DataError, match=message):
        family.fit_censored(lower, upper)


def test_student_t_fit_of_two_clusters_beats_normal():
    rng = np.random.default_rng(0)
    x = np.append(rng.normal(size=40), rng.normal(15, 1, 20))
    assert stats.kurtosis(x) < 0
    assert StudentT.fit(x).log_likelihood(x) == pytest.approx(
        stats.t.logpdf(x, *stats.t.fit(x)).sum()
    )
