"""Every container of numbers gives the same fit, and every invalid input is named."""

import datetime
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest

from lecture_lib import (
    Beta,
    BetaBinomial,
    Binomial,
    DataError,
    Dirichlet,
    Exponential,
    Gamma,
    LogNormal,
    Multinomial,
    NegativeBinomial,
    Normal,
    NormalMixture,
    Poisson,
    StudentT,
    Weibull,
    le_cam,
)

pytestmark = pytest.mark.filterwarnings("error")

binomial = partial(Binomial.fit, trials=10)
mixture = partial(NormalMixture.fit, components=1)
CONTINUOUS = [
    Normal.fit,
    Gamma.fit,
    Gamma.fit_moments,
    Beta.fit,
    Beta.fit_moments,
    mixture,
    LogNormal.fit,
    Weibull.fit,
]
OTHER_FITS = [
    Exponential.fit,
    StudentT.fit,
    NegativeBinomial.fit,
    partial(BetaBinomial.fit, trials=10),
]
CONTAINERS = {
    "tuple": tuple,
    "range": lambda x: range(x[0], x[-1] + 1),
    "generator": lambda x: (value for value in x),
    "dict values": lambda x: dict(enumerate(x)).values(),
    "int8": np.int8,
    "float32": np.float32,
    "masked": np.ma.masked_array,
    "one-column table": pd.DataFrame,
    "index": pd.Index,
    "series": lambda x: pd.Series(x, index=[9, 3, 7, 1]),
    "decimals": lambda x: [Decimal(value) for value in x],
    "fractions": lambda x: [Fraction(value) for value in x],
    **{t: partial(pd.Series, dtype=t) for t in ("Int64", "Float64", "object", "category", "str")},
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_fit_is_independent_of_container(container):
    x, convert = [1, 2, 3, 4], CONTAINERS[container]
    for fit in (
        Normal.fit,
        Poisson.fit,
        binomial,
        Multinomial.fit,
        Gamma.fit,
        mixture,
        Weibull.fit,
        Exponential.fit,
    ):
        assert fit(convert(x)) == fit(x)
    assert Normal.fit(x, counts=convert(x)) == Normal.fit(x, counts=x)


def test_dirichlet_fit_accepts_data_frame():
    rows = [[0.2, 0.8], [0.5, 0.5], [0.4, 0.6]]
    assert Dirichlet.fit(pd.DataFrame(rows, dtype="Float64")) == Dirichlet.fit(rows)


def test_binomial_fit_accepts_booleans():
    assert Binomial.fit(pd.Series([True, False, True, True], dtype="boolean"), 1).p == 0.75


def test_fit_does_not_mutate_input():
    x = np.array([0.5, 0.5001, 0.5003])
    for fit in CONTINUOUS:
        fit(x)
    assert x.tolist() == [0.5, 0.5001, 0.5003]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, None, 1], "2 is missing"),
        ([1, pd.NA, pd.NA], "2 is missing.*In all, 2"),
        (pd.Series([1, None], dtype="Int64"), "2 is missing"),
        (pd.Series([True, None], dtype="boolean"), "2 is missing"),
        (np.ma.masked_array([1, 1, 1], [0, 0, 1]), "3 is missing"),
        ([1, -np.inf], "2 is -inf, which is infinite"),
        ([1, 10**400], "2 is too large"),
        (pd.Series([1, "1", "n/a"]), "3 is the text 'n/a'"),
        (["1,72", "1,65"], "1 is the text '1,72'.*read_table"),
        (pd.Series(pd.to_datetime(["2020-01-01"])), "1 is 2020-01-01.*a date"),
        (pd.Series(pd.to_timedelta([1, 2], unit="s")), "1 is .*a date or a time"),
        ([1, datetime.date(2020, 1, 1)], "2 is 2020-01-01, a date"),
        ([1j, 2], "complex"),
        ([[1, 2], [3, 4]], r"shape \(2, 2\), but one column"),
        ([[1, 2], [3]], "row 1 holds 2 and row 2 holds 1"),
        ("123", "not str"),
        (None, "not NoneType"),
        ({1, 2}, "not set"),
        (Counter("abca"), r"not Counter.*values\(\)"),
        (len, "not a number"),
    ],
)
def test_fit_rejects_non_numeric_value(data, message):
    for call in (*CONTINUOUS, *OTHER_FITS, Poisson.fit, binomial, Multinomial.fit, le_cam):
        with pytest.raises(DataError, match=message):
            call(data)


@pytest.mark.parametrize("fit", CONTINUOUS)
@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no observations"),
        (pd.Series([], dtype=object), "no observations"),
        ([0.4], "only one observation"),
        ([0.1] * 1000, "All values are equal to 0.1,"),
        ([0.3, 0.1 + 0.2], "equal to 0.3, apart from rounding"),
        ([0.1, 1.1 - 1], "apart from rounding"),
        ([0.3e-100, (0.1 + 0.2) * 1e-100], "All values are equal"),
    ],
)
def test_fit_rejects_empty_or_constant_data(fit, data, message):
    with pytest.raises(DataError, match=message):
        fit(data)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([1, 2], "3 for the values and 2 for the counts"),
        ([1, -2, 1], "Count 2 is -2, which is negative"),
        ([1, 1, 0.5], "Count 3 is 0.5, which is not a whole number"),
        ([1, None, 1], "Count 2 is missing"),
        ([0, 0, 0], "counts total zero"),
        ([1e308] * 3, "counts total more"),
    ],
)
def test_fit_rejects_invalid_counts(counts, message):
    for fit in (Normal.fit, Poisson.fit, binomial, Gamma.fit, Beta.fit, Poisson(1).log_likelihood):
        with pytest.raises(DataError, match=message):
            fit([1, 2, 3], counts=counts)


def test_fit_ignores_value_with_zero_count():
    assert Gamma.fit([0, 1, 2], [0, 3, 4]) == Gamma.fit([1, 2], [3, 4])
    assert Normal.fit([1e300, 1, 2], [0, 3, 4]) == Normal.fit([1, 2], [3, 4])
    assert Poisson(0).log_likelihood([0, 1], [5, 0]) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Normal.fit([1, 2, 3], [0, 5, 0]), "All values are equal to 2"),
        (lambda: Normal.fit([2**60, 2**60]), "All values are equal"),
        (lambda: Poisson.fit([1, -1]), "Value 2 is -1, which is negative"),
        (lambda: Poisson.fit([3.0000000000000004]), "3.0000000000000004, which is not a whole"),
        (lambda: Poisson.fit([0, 9], [0, 4], open_ended=True), 'open bin "9 or more"'),
        (lambda: Poisson.fit([0, 0], open_ended=True), 'open bin "0 or more"'),
        (lambda: Binomial.fit([3, 11], 10), "Value 2 is 11, which is more heads than the 10"),
        (lambda: Binomial.fit(2**60 + 1, 2**60), "more heads"),
        (lambda: Binomial.fit(2**53 + 1, 2**53), "more heads"),
        (lambda: Binomial.fit(0.6, 10), "0.6, which is not a whole number"),
        (lambda: Binomial.fit(0, 0), "trials must be at least 1"),
        (lambda: Binomial.fit(1, 2.5), "trials must be a whole number"),
        (lambda: Binomial.fit([1, 2], [5, 6]), "trials must be one finite number"),
        (lambda: Binomial.fit(1, 2, smoothing=-1), "smoothing must be at least 0"),
        (lambda: Multinomial.fit([]), "no observations"),
        (lambda: Multinomial.fit([0.2, 0.8]), "Count 1 is 0.2, which is not a whole number"),
        (lambda: Gamma.fit([5, 1, -2], [0, 1, 1]), "Value 3 is -2, which is negative"),
        (lambda: Beta.fit([22, 35]), "Value 1 is 22.*percentages, divide by 100"),
        (lambda: Beta.fit([0.5, 1]), "Value 2 is 1, and .* exactly 0 or 1"),
        (lambda: Beta.fit([0.5, -0.1]), "Value 2 is -0.1, which is negative"),
        (lambda: Beta.fit([1e-300, 1.0000001e-300]), "too large or too small"),
        (lambda: Beta.fit_moments([1e-300, 1.0000001e-300]), "too (large|small)"),
        (lambda: Dirichlet.fit([]), "no observations"),
        (lambda: Dirichlet.fit([0.2, 0.8]), "only one row"),
        (lambda: Dirichlet.fit([[1], [1]]), "one part"),
        (lambda: Dirichlet.fit(np.ones((2, 2, 2))), "shape"),
        (lambda: Dirichlet.fit([[20, 80], [30, 70]]), "sums to 100.*percentages"),
        (lambda: Dirichlet.fit([[0.2, 0.8], [1.1, -0.1]]), "Row 2, part 2 is -0.1"),
        (lambda: Dirichlet.fit([[0.2, 0.8], [0.3, None]]), "Row 2, part 2 is missing"),
        (lambda: Dirichlet.fit([[0.3, 0.7], [0.1 + 0.2, 0.7]]), "All rows are equal"),
        (lambda: le_cam([0.1, 30]), "Bias 2 is 30.*percentages"),
        (lambda: le_cam([-0.1]), "Bias 1 is -0.1, which is negative"),
        (lambda: le_cam({0.1}), "The biases must be a list"),
        (lambda: Exponential.fit(np.array([1, -2.0])), "Value 2 is -2, which is negative"),
        (lambda: Exponential.fit(np.array([1, np.nan])), "Value 2 is missing"),
        (lambda: Exponential.fit(np.array([1, np.inf])), "Value 2 is inf"),
        (lambda: Exponential.fit(np.zeros(3)), "All values are 0"),
        (lambda: LogNormal.fit([1, 0]), "Value 2 is 0.*fit_censored"),
        (lambda: Weibull.fit([1, -1]), "Value 2 is -1.*Weibull data must be above 0"),
        (lambda: NegativeBinomial.fit([1, 9.5]), "9.5, which is not a whole number"),
        (lambda: BetaBinomial.fit([1, 13], 12), "Value 2 is 13, which is more heads"),
        (lambda: BetaBinomial(10**7, 1, 1).cdf(3), "at most 1,000,000"),
        (lambda: StudentT(0, 1, 0), "df must be above 0"),
        (lambda: Normal(0, 0), "variance must be above 0"),
        (lambda: Normal(np.nan, 1), "mean must be one finite number"),
        (lambda: Normal("0", 1), "mean must be one finite number"),
        (lambda: Poisson(-1), "rate must be at least 0"),
        (lambda: Binomial(5, 60), "p must be from 0 to 1"),
        (lambda: Multinomial([0.5, 0.4]), "sums to 0.9"),
        (lambda: Multinomial([0.5, 0.5]).pmf([1, 2, 3]), "2 categories.*has 3"),
        (lambda: Gamma(1, np.inf), "rate must be one finite number"),
        (lambda: Beta(0, 1), "alpha must be above 0"),
        (lambda: Dirichlet([1]), "two or more"),
        (lambda: Dirichlet([1, 0]), "Alpha 2 is 0"),
        (lambda: Normal(0, 1).quantile(95), "0.95 for 95%"),
        (lambda: Normal(0, 1).standard_errors(0), "n must be above 0"),
    ],
)
def test_error_message_names_cause(call, message):
    with pytest.raises(DataError, match=message):
        call()


def test_fields_are_builtin_types():
    assert repr(Binomial(np.float64(5), np.float32(0.5))) == "Binomial(trials=5, p=0.5)"
    assert repr(Dirichlet(np.array([1, 2]))) == "Dirichlet(alpha=(1.0, 2.0))"
    assert len({Multinomial(np.array([0.5, 0.5])), Multinomial([0.5, 0.5])}) == 1


UNIVARIATE = [Normal(0, 1), Gamma(2, 1), Poisson(2), Binomial(5, 0.5), NormalMixture([1], [0], [1])]
MULTIVARIATE = [Dirichlet([1, 2]), Multinomial([0.5, 0.5])]
FUNCTIONS = [
    getattr(model, name)
    for model in UNIVARIATE + MULTIVARIATE
    for name in ("pdf", "log_pdf", "pmf", "log_pmf", "cdf", "sf", "quantile")
    if hasattr(model, name)
]


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        (np.ma.masked_array([0.0, 1.0], [0, 1]), "Value 2 is missing"),
        (np.ma.masked, "Value 1 is missing"),
        (pd.NA, "Value 1 is missing"),
        ([1, None], "Value 2 is missing"),
        (pd.Series([1, None], dtype="Float64"), "Value 2 is missing"),
        (pd.DataFrame([[1, None]], dtype="Int64"), "value 2 is missing"),
        ("tall", "not str"),
        (None, "not NoneType"),
        ([1, "tall"], "Value 2 is the text 'tall'"),
        (np.array([1j, 0]), "complex"),
        (np.array(["2020-01-01"] * 2, "datetime64[D]"), "a date"),
        (10**400, "too large"),
        ([[1, 0], [1]], "differ in length"),
    ],
)
def test_distribution_function_rejects_non_numeric_argument(argument, message):
    for function in FUNCTIONS:
        with pytest.raises(DataError, match=message):
            function(argument)


@pytest.mark.parametrize("container", CONTAINERS)
def test_pdf_is_independent_of_container(container):
    actual = Normal(0, 1).pdf(CONTAINERS[container]([1, 2, 3, 4]))
    np.testing.assert_array_equal(np.ravel(actual), Normal(0, 1).pdf([1, 2, 3, 4]))


@pytest.mark.parametrize("one", [True, np.int8(1), np.array(1.0), Fraction(1), Decimal(1)])
def test_pdf_of_scalar_is_scalar(one):
    actual = Normal(1, 1).pdf(one)
    assert isinstance(actual, float)
    assert actual == pytest.approx((2 * np.pi) ** -0.5)


@pytest.mark.parametrize(
    ("size", "rng", "message"),
    [
        (3, 0, "rng must be a numpy.random.Generator, but it is 0"),
        (3, None, "rng must be"),
        (-1, np.random.default_rng(0), "size must be at least 0"),
        ((2, 2.5), np.random.default_rng(0), "size must be a whole number"),
        ("3", np.random.default_rng(0), "size must be one finite number"),
    ],
)
def test_sample_rejects_invalid_argument(size, rng, message):
    for model in UNIVARIATE + MULTIVARIATE:
        with pytest.raises(DataError, match=message):
            model.sample(size, rng, *[5] * isinstance(model, Multinomial))


@pytest.mark.parametrize(
    "sample",
    [
        Binomial(10**20, 0.5).sample,
        Poisson(1e16).sample,
        partial(Multinomial([1]).sample, trials=10**20),
    ],
)
def test_sample_rejects_count_above_limit(sample):
    with pytest.raises(DataError, match=r"`sample` needs it to be at most.*Normal"):
        sample(3, np.random.default_rng(0))
