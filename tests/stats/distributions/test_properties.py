"""What must hold for any data."""

from dataclasses import astuple, replace
from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lecture_lib import Beta, Binomial, DataError, Dirichlet, Gamma, Multinomial, Normal, Poisson

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

integers = st.lists(st.integers(1, 99), min_size=2, max_size=20).filter(lambda x: len(set(x)) > 1)
proportions = integers.map(lambda x: np.array(x) / 100)
rows = st.lists(st.tuples(*[st.integers(1, 99)] * 3), min_size=2, max_size=9).map(
    lambda x: np.array(x) / np.sum(x, axis=1, keepdims=True)
)
FACTORS = (0.999, 1.001)


@seeded
@given(integers, proportions)
def test_univariate_fit_is_local_maximum(k, x):
    for model, data, names, options in [
        (Normal.fit(x), x, ["mean", "variance"], {}),
        (Poisson.fit(k), k, ["rate"], {}),
        (Poisson.fit(k, open_ended=True), k, ["rate"], {"open_ended": True}),
        (Binomial.fit(k, 100), k, ["p"], {}),
        (Gamma.fit(x), x, ["shape", "rate"], {}),
        (Beta.fit(x), x, ["alpha", "beta"], {}),
    ]:
        maximum = model.log_likelihood(data, **options)
        for factor in FACTORS:
            for scaled_names in [*([name] for name in names), names]:
                perturbed = replace(
                    model, **{name: getattr(model, name) * factor for name in scaled_names}
                )
                assert perturbed.log_likelihood(data, **options) < maximum


@seeded
@given(integers, rows)
def test_multivariate_fit_is_local_maximum(counts, x):
    assume(np.ptp(x, axis=0).max() > 1e-9)
    multinomial, model = Multinomial.fit(counts), Dirichlet.fit(x)
    for factor in FACTORS:
        p = np.array([multinomial.p[0] * factor, *multinomial.p[1:]])
        assert Multinomial(p / p.sum()).log_likelihood(counts) < multinomial.log_likelihood(counts)
        for scale in [*factor ** np.eye(3), factor]:
            perturbed = Dirichlet(np.array(model.alpha) * scale)
            assert perturbed.log_likelihood(x) < model.log_likelihood(x)


@seeded
@given(proportions, st.integers(-300, 300))
def test_fit_is_scale_equivariant(x, power):
    unit = 10.0**power
    for fit in (Gamma.fit, Gamma.fit_moments):
        assert_allclose(astuple(fit(x * unit)), [fit(x).shape, fit(x).rate / unit], rtol=1e-9)
    unscaled, root = Normal.fit(x), unit**0.5
    assert_allclose(
        astuple(Normal.fit(-x * root)), [-unscaled.mean * root, unscaled.variance * unit]
    )


@seeded
@given(proportions)
def test_beta_fit_is_symmetric_and_matches_dirichlet(x):
    for name in ("fit", "fit_moments"):
        fitted = astuple(getattr(Beta, name)(x))
        assert_allclose(astuple(getattr(Beta, name)(1 - x)), fitted[::-1], rtol=1e-9)
        assert_allclose(getattr(Dirichlet, name)(np.c_[x, 1 - x]).alpha, fitted, rtol=1e-9)


@seeded
@given(st.dictionaries(st.integers(1, 99), st.integers(0, 6), min_size=3))
def test_fit_with_counts_matches_repeated_values(table):
    k, counts = np.array(list(table)), list(table.values())
    assume(np.count_nonzero(counts) > 1)
    continuous = (Normal.fit, Gamma.fit, Gamma.fit_moments, Beta.fit, Beta.fit_moments)
    discrete = (Poisson.fit, partial(Binomial.fit, trials=99, smoothing=1))
    for fit, x in [*((f, k / 100) for f in continuous), *((f, k) for f in discrete)]:
        model, repeats = fit(x, counts=counts), np.repeat(x, counts)
        assert_allclose(astuple(model), astuple(fit(repeats)), rtol=1e-9)
        assert model.log_likelihood(x, counts) == pytest.approx(model.log_likelihood(repeats))


@settings(seeded, max_examples=200)
@given(
    st.lists(st.floats(), max_size=4)
    | st.lists(st.floats(0, 1), max_size=4)
    | st.lists(st.integers(0, 10**40), max_size=4)
)
def test_fit_of_any_numbers_has_finite_likelihood_or_raises(x):
    fits = [Normal.fit, Gamma.fit, Gamma.fit_moments, Beta.fit, Beta.fit_moments, Poisson.fit]
    for fit in [*fits, partial(Poisson.fit, open_ended=True)]:
        try:
            model = fit(x)
        except DataError:
            continue
        assert not np.isnan(model.log_likelihood(x))
        assert np.isfinite(model.log_likelihood(x)) or max(map(abs, x)) > 1e300
