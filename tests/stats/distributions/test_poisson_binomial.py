import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from lecture_lib import heads_pmf, le_cam

pytestmark = pytest.mark.filterwarnings("error")


def compute_exact_distance(p):
    with mp.workdps(400):
        pmf = [mp.mpf(1)]
        for bias in map(mp.mpf, p):
            pmf = [a * (1 - bias) + b * bias for a, b in zip([*pmf, 0], [0, *pmf], strict=True)]
        rate = mp.fsum(p)
        poisson = [mp.exp(-rate) * rate**k / mp.factorial(k) for k in range(len(pmf))]
        differences = [abs(a - b) for a, b in zip(pmf, poisson, strict=True)]
        return float(mp.fsum(differences) + 1 - mp.fsum(poisson))


@pytest.mark.parametrize("size", [1, 2, 31, 32, 33, 100])
@pytest.mark.parametrize("max_bias", [1e-100, 1e-15, 1e-6, 0.009, 0.4, 1])
def test_le_cam_distance_matches_mpmath(size, max_bias):
    p = np.random.default_rng(size).uniform(0, max_bias, size).tolist()
    assert_allclose(le_cam(p).distance, compute_exact_distance(p), rtol=1e-10)


@pytest.mark.parametrize("p", [[], [1], [1] * 70, [1, 0, 1e-12], [1 - 1e-16], [0.499], [0.5]])
def test_le_cam_with_boundary_biases_matches_mpmath(p):
    assert_allclose(le_cam(p).distance, compute_exact_distance(p), rtol=1e-12)


@pytest.mark.parametrize("max_bias", [0.004, 1])
def test_heads_pmf_matches_scipy(max_bias):
    p = np.random.default_rng(0).uniform(0, max_bias, 700)
    assert_allclose(heads_pmf(p), stats.poisson_binom.pmf(np.arange(701), p), 1e-11, 1e-290)


@pytest.mark.parametrize("p", [1e-12, 4e-5, 0.3])
def test_le_cam_with_many_coins_matches_mpmath(p):
    n = 100_000
    with mp.workdps(50):
        bias, rate, differences = mp.mpf(p), n * mp.mpf(p), 0
        half_width = 12 * math.sqrt(rate) + 20
        for k in range(max(int(rate - half_width), 0), int(rate + half_width)):
            coins = mp.binomial(n, k) * bias**k * (1 - bias) ** (n - k)
            differences += abs(coins - mp.exp(-rate) * rate**k / mp.factorial(k))
    assert_allclose(le_cam(np.full(n, p)).distance, float(differences), rtol=1e-8)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.floats(0, 1), max_size=80), st.sampled_from([1, 0.01, 1e-9, 1e-20, 1e-160]))
def test_le_cam_distance_is_within_bound(p, scale):
    result = le_cam(np.array(p) * scale)
    assert 0 <= result.distance <= min(result.bound, 2)


def test_le_cam_distance_exceeds_half_the_bound():
    assert le_cam([0.1]).distance > 0.1**2
