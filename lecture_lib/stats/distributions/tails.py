"""The tails of the Gamma, which are also those of the Poisson.

With m = rate × x and a whole a, Pr(Gamma(a, 1) ≤ m) = Pr(Poisson(m) ≥ a). Far into that tail
SciPy's `gammainc` underflows, and for a in the millions it loses its digits, so we integrate there.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from lecture_lib.stats.distributions.special import Floats, compute_log1p_remainder, log_poisson

NODES, WEIGHTS = np.polynomial.laguerre.laggauss(20)


@np.errstate(all="ignore")
def log_gamma_cdf(a: ArrayLike, rate: float, x: ArrayLike = 1.0) -> Floats:
    """ln Pr(Gamma(a, rate) ≤ x)."""
    a, x = np.broadcast_arrays(np.asarray(a, float), np.asarray(x, float))
    m = np.asarray(rate * x)
    logs = np.asarray(np.log(np.minimum(special.gammainc(a, m), 1)))
    is_far = _is_far_tail(a, m)
    if is_far.any():
        logs[is_far] = log_poisson(a[is_far], rate, x[is_far]) + np.log(
            _compute_tail_ratio(a[is_far], m[is_far])
        )
    return logs


@np.errstate(all="ignore")
def compute_gamma_sf(a: ArrayLike, rate: float, x: ArrayLike = 1.0) -> Floats:
    """Pr(Gamma(a, rate) > x)."""
    m = np.multiply(rate, x)
    return np.where(m < a, 0.0 - np.expm1(log_gamma_cdf(a, rate, x)), special.gammaincc(a, m))


def compute_poisson_hazard(k: float, rate: float) -> float:
    """Pr(X = k) / Pr(X ≥ k), even where both are too small for a float."""
    a, m = np.array([k]), np.array([rate])
    if _is_far_tail(a, m).all():
        return float(1 / _compute_tail_ratio(a, m)[0])
    return float(np.exp(log_poisson(k, rate)) / special.gammainc(k, rate))


def _is_far_tail(a: Floats, m: Floats) -> NDArray[np.bool_]:
    return np.asarray((m < a - 4 * np.sqrt(a)) | (m < 1e-300 * np.minimum(a, 1)))


def _compute_tail_ratio(a: Floats, m: Floats) -> Floats:
    """Pr(X ≥ a) / Pr(X = a) = a ∫ exp(−at + m(1 − e⁻ᵗ)) dt over t > 0, by Gauss–Laguerre."""
    t = NODES / (a - m)[:, None]
    remainder = np.where(
        t < 1, compute_log1p_remainder(np.expm1(-t)), t + np.expm1(-t)
    )  # e⁻ᵗ − 1 + t
    return np.asarray(np.exp(-m[:, None] * remainder) @ WEIGHTS * (a / (a - m)))
