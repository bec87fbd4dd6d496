"""Densities, tails, quantiles, samples and standard errors, against SciPy and mpmath."""

from dataclasses import asdict, replace

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from lecture_lib import (
    Beta,
    BetaBinomial,
    Binomial,
    Dirichlet,
    Exponential,
    Gamma,
    LogNormal,
    Multinomial,
    NegativeBinomial,
    Normal,
    Poisson,
    StudentT,
    Weibull,
)

pytestmark = pytest.mark.filterwarnings("error")

CONTINUOUS = [
    (Normal(1, 4), stats.norm(1, 2)),
    *[(Gamma(a, 2), stats.gamma(a, scale=0.5)) for a in (0.3, 1, 3, 25, 80)],
    *[(Beta(a, b), stats.beta(a, b)) for a, b in [(0.5, 0.5), (1, 1), (1, 3), (2, 1), (30, 5)]],
    (Exponential(2), stats.expon(scale=0.5)),
    (LogNormal(1, 0.25), stats.lognorm(0.5, scale=np.e)),
    *[(Weibull(k, 30), stats.weibull_min(k, scale=30)) for k in (0.8, 1, 2.5)],
    *[(StudentT(1, 2, df), stats.t(df, 1, 2)) for df in (7, 45, 1e3)],
]
DISCRETE = [
    *[(NegativeBinomial(4, r), stats.nbinom(r, r / (r + 4))) for r in (0.4, 30)],
    *[(BetaBinomial(40, a, b), stats.betabinom(40, a, b)) for a, b in [(0.3, 0.5), (5, 2)]],
    *[(Poisson(rate), stats.poisson(rate)) for rate in (0, 1e-9, 3.87, 45)],
    *[(Binomial(n, p), stats.binom(n, p)) for n in (0, 1, 40) for p in (0, 1e-9, 0.3, 1)],
]
GRID = np.array([-1, 0, 1e-9, 0.2, 0.5, 0.99, 1, 2, 2.5, 7, 19, 20, 39, 40, 41, 60, np.nan])


@pytest.fixture(autouse=True)
def set_mpmath_precision():
    with mp.workdps(60):
        yield


@pytest.mark.parametrize(("model", "oracle"), CONTINUOUS + DISCRETE, ids=lambda m: repr(m)[:30])
def test_family_matches_scipy(model, oracle):
    kind = "pdf" if hasattr(model, "pdf") else "pmf"
    density, log_density = getattr(model, kind), getattr(model, f"log_{kind}")
    logs = getattr(oracle, f"log{kind}")(GRID)
    assert_allclose(log_density(GRID), logs, rtol=1e-12, atol=1e-13)
    assert_allclose(density(GRID), np.exp(logs), rtol=1e-11)
    assert_allclose(model.cdf(GRID), oracle.cdf(GRID), rtol=1e-11)
    assert_allclose(
        model.sf(GRID), oracle.sf(GRID), rtol=1e-11, atol=1e-13 * isinstance(model, BetaBinomial)
    )
    assert_allclose([model.mean, model.variance], [oracle.mean(), oracle.var()])
    assert_array_equal(density([-np.inf, np.inf]), [0, 0])
    assert_array_equal([model.cdf([-np.inf, np.inf]), model.sf([np.inf, -np.inf])], [[0, 1]] * 2)
    assert isinstance(density(1), float)
    assert density(np.ones((2, 3))).shape == (2, 3)

    x = model.sample(2000, np.random.default_rng(0))
    assert abs(x.mean() - model.mean) <= 4 * np.sqrt(model.variance / x.size)
    assert x.var() == pytest.approx(model.variance, rel=0.3, abs=1e-6)
    expected = getattr(oracle, f"log{kind}")(x).sum()
    assert model.log_likelihood(x) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("model", "oracle"), CONTINUOUS, ids=lambda m: repr(m)[:30])
def test_quantile_matches_scipy(model, oracle):
    q = [0, 1e-12, 0.025, 0.5, 0.999, 1]
    assert_allclose(model.quantile(q), oracle.ppf(q), rtol=1e-9)


@pytest.mark.parametrize("size", [30, 1000, 10**6, 10**9, 10**12])
@pytest.mark.parametrize("z", [-3, 0, 1, 8])
def test_density_with_large_parameters_matches_mpmath(size, z):
    n, k, lg = mp.mpf(size), int(size + z * size**0.5), mp.loggamma
    assert_matches_log = lambda actual, log: assert_allclose(actual, float(mp.exp(log)), rtol=1e-8)  # noqa: E731
    assert_matches_log(Poisson(size).pmf(k), k * mp.log(n) - n - lg(k + 1))
    assert_matches_log(Gamma(size, 1).pdf(k), (n - 1) * mp.log(k) - k - lg(n))
    log_binomial = (
        lg(4 * n + 1) - lg(k + 1) - lg(4 * n - k + 1) + (4 * n - k) * mp.log(3) - 4 * n * mp.log(4)
    )
    assert_matches_log(Binomial(4 * size, 0.25).pmf(k), log_binomial)
    assert_matches_log(Multinomial([0.25, 0.75]).pmf([k, 4 * size - k]), log_binomial)
    x = k / (4 * size)
    log_beta = lg(4 * n) - lg(n) - lg(3 * n) + (n - 1) * mp.log(x) + (3 * n - 1) * mp.log1p(-x)
    assert_matches_log(Beta(size, 3 * size).pdf(x), log_beta)
    assert_matches_log(Dirichlet([size, 3 * size]).pdf([x, 1 - x]), log_beta)


@pytest.mark.parametrize("shape", [17, 30, 1000, 10**6, 10**9])
@pytest.mark.parametrize("z", [-20, -5, -4.01, -3.99, 0, 5, 20])
def test_gamma_and_poisson_tails_match_quadrature(shape, z):
    x = max(shape + z * shape**0.5, 0.01)
    log_term = lambda t: (shape - 1) * mp.log(t) - t - mp.loggamma(shape)  # noqa: E731
    steps = np.array([0, 0.3, 1, 3, 10, 60]) * shape**0.5
    ends = np.unique(np.maximum(x + steps * (1 if z > 0 else -1), 0)).tolist()
    with mp.workdps(30):
        log_peak = log_term(mp.mpf(x))
        tail = float(mp.quad(lambda t: mp.exp(log_term(t) - log_peak), ends) * mp.exp(log_peak))
    gamma, poisson = Gamma(shape, 1), Poisson(x)
    if z > 0:
        assert_allclose([gamma.sf(x), poisson.cdf(shape - 1)], tail, rtol=1e-9)
    else:
        assert_allclose([gamma.cdf(x), poisson.sf(shape - 1)], tail, rtol=1e-9)
        assert_allclose(gamma.quantile(tail), x, rtol=1e-10)


@pytest.mark.parametrize("beta", [1e17, 1e200, 1e300])
def test_beta_with_large_beta_matches_gamma(beta):
    q, model = np.array([1e-9, 0.1, 0.9]), Beta(50, beta)
    x = stats.gamma.ppf(q, 50) / beta
    assert_allclose([model.cdf(x), model.sf(x)], [q, 1 - q], rtol=1e-9)
    assert_allclose(model.quantile([0, *q, 1]), [0, *x, 1], rtol=1e-9)


def test_beta_with_large_shapes_matches_normal():
    q, model = [1e-6, 0.1, 0.9], Beta(1e14, 1e14)
    assert_allclose((model.quantile(q) - 0.5) / model.variance**0.5, stats.norm.ppf(q), rtol=1e-5)


def test_gamma_with_underflowing_product_matches_mpmath():
    model, log_m = Gamma(1e-3, 1e-300), 2 * mp.log(1e-300)
    assert_allclose(model.cdf(1e-300), float(mp.exp(1e-3 * log_m) / mp.gamma(1.001)), rtol=1e-10)
    assert_allclose(model.pdf(1e-300), float(mp.exp(1e-3 * log_m) / mp.gamma(1e-3) * 1e300))


def test_multivariate_families_match_scipy():
    rng = np.random.default_rng(0)
    multinomial, dirichlet = Multinomial([0.2, 0, 0.8]), Dirichlet([0.5, 1, 30])
    rolls, rows = multinomial.sample(500, rng, trials=25), dirichlet.sample(500, rng)
    assert_allclose(multinomial.pmf(rolls), stats.multinomial.pmf(rolls, 25, multinomial.p))
    assert_allclose(dirichlet.pdf(rows), stats.dirichlet.pdf(rows.T, dirichlet.alpha))
    assert_allclose(rolls.mean(axis=0), [5, 0, 20], atol=0.3)
    assert_allclose(rows.mean(axis=0), dirichlet.mean, atol=0.01)
    for model, x in ((multinomial, rolls), (dirichlet, rows)):
        weighted = model.log_likelihood(x[:3], counts=[2, 0, 1])
        assert weighted == pytest.approx(
            2 * model.log_likelihood(x[0]) + model.log_likelihood(x[2])
        )


def test_multivariate_density_outside_support_is_zero():
    rolls = [[0, 0, 0], [1, 1, 0], [-1, 0, 2], [0.5, 0, 1], [np.inf, 0, 1]]
    assert_array_equal(Multinomial([0.2, 0, 0.8]).pmf(rolls), [1, 0, 0, 0, 0])
    rows = [[0, 0.5, 0.5], [1, 0, 0], [-0.1, 0.6, 0.5], [0.3, 0.3, 0.3], [0, 0, 0]]
    assert_allclose(Dirichlet([1, 1, 1]).pdf(rows), [2, 2, 0, 0, 0])
    assert_array_equal(Dirichlet([0.5, 2, 2]).pdf(rows), [np.inf, 0, 0, 0, 0])


def test_log_likelihood_of_impossible_value_is_negative_infinity():
    assert Binomial(20, 1).log_likelihood(19) == -np.inf
    assert Gamma(0.5, 1).log_likelihood([0, -1]) == -np.inf


def test_open_cell_has_tail_probability():
    cells = np.append(stats.poisson.pmf([0, 1], 1.5), stats.poisson.sf(1, 1.5))
    assert_allclose(Poisson(1.5).cell_probabilities(2), cells)
    assert_allclose(Binomial(2, 0.5).cell_probabilities(3), [0.25, 0.5, 0.25, 0])
    assert_array_equal(Poisson(0).cell_probabilities(0), [1])
    actual = Poisson(1.5).log_likelihood([2, 0, 1], [4, 5, 6], open_ended=True)
    assert actual == pytest.approx(np.log(cells) @ [5, 6, 4])
    log_tail = float(mp.log(mp.gammainc(500, 0, 1, regularized=True)))
    assert Poisson(1).log_likelihood(500, open_ended=True) == pytest.approx(log_tail)


@pytest.mark.parametrize(
    "model",
    [
        Normal(1, 4),
        Poisson(3),
        Binomial(9, 0.2),
        Gamma(3, 2),
        Beta(2, 5),
        Exponential(2),
        LogNormal(1, 2),
        Weibull(2, 3),
    ],
)
def test_standard_errors_match_simulation(model):
    rng = np.random.default_rng(1)
    known = {"trials": 9} if isinstance(model, Binomial) else {}
    fits = [asdict(model.fit(model.sample(400, rng), **known)) for _ in range(400)]
    for name, error in model.standard_errors(400).items():
        assert np.std([fit[name] for fit in fits]) == pytest.approx(error, rel=0.12)


@pytest.mark.parametrize("a", [1e-3, 0.5, 19, 21, 1e9])
@pytest.mark.parametrize("b", [1e-3, 3, 1e12])
def test_standard_errors_invert_the_fisher_information(a, b):
    x, y = mp.mpf(a), mp.mpf(b)
    shared_term = mp.psi(1, x + y)
    information = {
        Gamma(a, b): [[mp.psi(1, x), -1 / y], [-1 / y, x / y**2]],
        Beta(a, b): [
            [mp.psi(1, x) - shared_term, -shared_term],
            [-shared_term, mp.psi(1, y) - shared_term],
        ],
    }
    for model, matrix in information.items():
        inverse = (7 * mp.matrix(matrix)) ** -1
        expected = [float(mp.sqrt(inverse[i, i])) for i in (0, 1)]
        assert_allclose(list(model.standard_errors(7).values()), expected, rtol=1e-9)


def test_replace_validates_parameters():
    assert replace(Dirichlet([1, 2]), alpha=[3, 4]) == Dirichlet([3, 4])
    with pytest.raises(ValueError, match="variance"):
        replace(Normal(0, 1), variance=-1)


@pytest.mark.parametrize("size", [1e-4, 3, 1e7, 1e14])
@pytest.mark.parametrize("mean", [1e-6, 5, 1e9])
def test_mixed_count_pmf_with_extreme_parameters_matches_mpmath(mean, size):
    k, r, m, lg = int(mean + mean**0.5) + 1, mp.mpf(size), mp.mpf(mean), mp.loggamma
    expected = lg(k + r) - lg(r) - lg(k + 1) + r * mp.log(r / (r + m)) + k * mp.log(m / (r + m))
    assert_allclose(NegativeBinomial(mean, size).pmf(k), float(mp.exp(expected)), rtol=1e-8)
    expected = mp.binomial(4 * k, k) * mp.beta(k + r, 3 * k + 3 * r) / mp.beta(r, 3 * r)
    assert_allclose(BetaBinomial(4 * k, size, 3 * size).pmf(k), float(expected), rtol=1e-8)


def test_family_near_its_limit_matches_limiting_family():
    k = np.arange(30)
    for model, limit in [
        (NegativeBinomial(3, 1e15), Poisson(3)),
        (BetaBinomial(30, 1e15, 3e15), Binomial(30, 0.25)),
        (StudentT(5, 2, 1e15), Normal(5, 4)),
    ]:
        assert type(limit) is model.limiting_family
        assert_allclose([model.cdf(k), model.sf(k)], [limit.cdf(k), limit.sf(k)], rtol=1e-9)
        assert model.log_likelihood(k) == pytest.approx(limit.log_likelihood(k), rel=1e-11)


@pytest.mark.parametrize("shape", [0.2, 900, 1100, 1e9])
def test_weibull_variance_matches_mpmath(shape):
    r = 1 / mp.mpf(shape)
    expected = 9 * (mp.gamma(1 + 2 * r) - mp.gamma(1 + r) ** 2)
    assert_allclose(Weibull(shape, 3).variance, float(expected), rtol=1e-9)


def test_student_t_with_heavy_tails_has_no_finite_moments():
    assert_array_equal([StudentT(3, 1, df).mean for df in (1, 2)], [np.nan, 3])
    assert_array_equal([StudentT(3, 1, df).variance for df in (1, 2)], [np.nan, np.inf])
    assert StudentT(0, 1, 1).log_pdf(1e200) == pytest.approx(-np.log(np.pi) - 400 * np.log(10))
