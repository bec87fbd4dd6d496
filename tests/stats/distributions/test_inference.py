"""Covariances and confidence intervals, against closed forms and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from lecture_lib import (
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
from lecture_lib.stats.distributions.inference import (
    compute_confidence_intervals,
    compute_covariance,
    compute_standard_errors,
)
from lecture_lib.stats.distributions.interval_data import IntervalData

pytestmark = pytest.mark.filterwarnings("error")
X = np.array([1.8, 4.1, 2.6, 7.3, 3.2, 0.9, 5.5, 2.2, 3.9, 2.9])


def compute_intervals(family, x, level=0.95, **fixed):
    return compute_confidence_intervals(family.fit(x, **fixed), IntervalData(x), level)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_normal_and_log_normal_intervals_are_t_and_chi_square(level):
    mean = stats.ttest_1samp(X, 0).confidence_interval(level)
    variance = 10 * X.var() / np.array(stats.chi2.interval(level, 9))[::-1]
    for family, x in [(Normal, X), (LogNormal, np.exp(X))]:
        assert_allclose(list(compute_intervals(family, x, level).values()), [mean, variance])


def test_exponential_interval_is_chi_square():
    expected = np.array(stats.chi2.interval(0.95, 20)) / (2 * X.sum())
    assert_allclose(compute_intervals(Exponential, X)["rate"], expected)


@pytest.mark.parametrize("heads", [[0, 0], [1, 0], [3, 4], [5, 5]])
def test_binomial_interval_is_clopper_pearson(heads):
    expected = stats.binomtest(sum(heads), 10).proportion_ci()
    assert_allclose(compute_intervals(Binomial, heads, trials=5)["p"], expected, rtol=1e-9)


def test_poisson_interval_is_garwood():
    assert_allclose(compute_intervals(Poisson, [0] * 4)["rate"], [0, -np.log(0.025) / 4])
    data = IntervalData([-0.5, 0.5], [0.5, 1.5], counts=[17, 3])
    low, high = compute_confidence_intervals(Poisson(1), data)["rate"]
    assert_allclose([stats.poisson.sf(2, 20 * low), stats.poisson.cdf(3, 20 * high)], 0.025)


@pytest.mark.parametrize(
    ("model", "make_oracle"),
    [
        (Normal(5, 4), lambda m, v: stats.norm(m, v**0.5)),
        (Gamma(2, 0.5), lambda a, b: stats.gamma(a, scale=1 / b)),
        (Weibull(1.5, 5), lambda k, s: stats.weibull_min(k, scale=s)),
        (NegativeBinomial(4, 1), lambda m, r: stats.nbinom(r, r / (r + m))),
        (BetaBinomial(9, 1, 2), lambda a, b: stats.betabinom(9, a, b)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_profile_interval_of_censored_data_ends_at_chi_square_deviance(model, make_oracle):
    x = model.sample(40, np.random.default_rng(0))
    lower, upper = np.minimum(x, 7), np.where(x < 7, x, np.inf)
    fit = model.fit_censored(lower, upper, trials=9)

    def compute_loss(parameters):
        oracle = make_oracle(*parameters)
        logs = (oracle.logpmf if model.is_discrete else oracle.logpdf)(x[x < 7])
        return -logs.sum() - np.sum(x >= 7) * oracle.logsf(7 - model.is_discrete)

    estimates = list(fit.estimates.values())
    intervals = compute_confidence_intervals(model, IntervalData(lower, upper), 0.9)
    for index, (low, high) in enumerate(intervals.values()):
        assert low < estimates[index] < high
        for end in (low, high):
            profile = optimize.minimize_scalar(
                lambda u, index=index, end=end: compute_loss(np.insert(np.exp([u]), index, end)),
                bounds=np.log(estimates[1 - index]) + np.array([-2, 2]),
            )
            deviance = 2 * (profile.fun - compute_loss(estimates))
            assert deviance == pytest.approx(stats.chi2.ppf(0.9, 1), abs=1e-3)


def test_profile_interval_that_includes_limiting_family_is_unbounded():
    k = [0, 1, 1, 2, 2, 3, 4, 6]
    assert compute_intervals(NegativeBinomial, k)["size"][1] == np.inf
    assert [high for _, high in compute_intervals(BetaBinomial, k, trials=9).values()] == [
        np.inf
    ] * 2
    assert compute_intervals(StudentT, [*X, 12])["df"][1] == np.inf


@pytest.mark.parametrize(
    "model", [StudentT(3, 2, 4), NormalMixture([0.4, 0.6], [0, 5], [1, 2])], ids=repr
)
def test_profile_interval_of_large_sample_approaches_wald_interval(model):
    data = IntervalData(model.quantile((np.arange(300) + 0.5) / 300), counts=[10**4] * 300)
    errors = compute_standard_errors(model, data)
    for name, (low, high) in compute_confidence_intervals(model, data).items():
        assert high - low == pytest.approx(2 * 1.96 * errors[name], rel=1e-3)


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_gamma_covariance_is_inverse_information(unit):
    model = Gamma.fit(X)
    a, b = model.shape, model.rate
    information = X.size * np.array([[special.polygamma(1, a), -1 / b], [-1 / b, a / b**2]])
    actual = compute_covariance(Gamma.fit(X * unit), IntervalData(X * unit))
    assert_allclose(actual * np.outer([1, unit], [1, unit]), np.linalg.inv(information), rtol=1e-6)


def test_censored_exponential_standard_error_counts_only_events():
    data = IntervalData([1e-200, 3e-200, 4e-200], [1e-200, 3e-200, np.inf])
    actual = compute_standard_errors(Exponential(1e200), data)
    assert actual["rate"] == pytest.approx(0.25e200 / 2**0.5)


@pytest.mark.parametrize(
    ("model", "make_oracle"),
    [
        (NegativeBinomial(4, 0.5), lambda m, r: stats.nbinom(r, r / (r + m))),
        (NegativeBinomial(3000, 2), lambda m, r: stats.nbinom(r, r / (r + m))),
        (BetaBinomial(12, 34, 31), lambda a, b: stats.betabinom(12, a, b)),
        (Weibull(2, 3), lambda k, s: stats.weibull_min(k, scale=s)),
        (StudentT(1, 2, 5), lambda m, s, df: stats.t(df, m, s)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_standard_errors_invert_expected_information(model, make_oracle):
    estimates = np.array(list(model.estimates.values()))
    oracle = make_oracle(*estimates)
    name = "logpmf" if model.is_discrete else "logpdf"
    z = np.linspace(-7, 7, 300)
    x = np.arange(oracle.isf(1e-13) + 1) if model.is_discrete else oracle.ppf(special.ndtr(z))
    weights = oracle.pmf(x) if model.is_discrete else stats.norm.pdf(z) * (z[1] - z[0])
    logs = [
        [
            getattr(make_oracle(*estimates + sign * step), name)(x)
            for step in 1e-5 * np.diag(estimates)
        ]
        for sign in (1, -1)
    ]
    scores = np.subtract(*logs) / (2e-5 * estimates[:, None])
    expected = np.sqrt(np.diag(np.linalg.inv(50 * scores * weights @ scores.T)))
    assert_allclose(list(model.standard_errors(50).values()), expected, rtol=1e-4)


@pytest.mark.parametrize("level", [0, 1, 95, "0.95"])
def test_confidence_intervals_reject_invalid_level(level):
    with pytest.raises(DataError, match="level"):
        compute_intervals(Normal, X, level)


@pytest.mark.parametrize("model", [Gamma(0.2, 1), Weibull(3, 2)], ids=repr)
def test_interval_of_compressed_values_matches_uncompressed(model, monkeypatch):
    x = model.sample(30_000, np.random.default_rng(0))
    actual = compute_intervals(type(model), x)
    monkeypatch.setattr(IntervalData, "compress_values", lambda self: self)
    for name, (low, high) in compute_intervals(type(model), x).items():
        assert_allclose(actual[name], [low, high], rtol=0, atol=0.005 * (high - low))
