"""Functions that keep their digits where the textbook formula subtracts nearly equal numbers.

The mass functions, and the Gamma, Beta and Dirichlet densities, are products of Poisson terms, so
`log_poisson` makes them all accurate for large counts and shapes (Catherine Loader, 2000).
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.float64]

# From here on, the terms of Stirling's series used below are exact to rounding.
ASYMPTOTIC_THRESHOLD = 20.0
# Below this, five terms of the series for d − ln(1 + d) are exact to rounding.
TAYLOR_THRESHOLD = 1e-3


@np.errstate(all="ignore")
def compute_log1p_remainder(d: ArrayLike) -> Floats:
    """d − ln(1 + d), which is about d²/2 for small d."""
    d = np.asarray(d, float)
    series: Floats = d / 6
    for power in (5, 4, 3, 2):  # Horner's rule, in place: this runs over whole samples.
        series -= 1 / power
        series *= d
        series *= -1
    series *= d
    return np.asarray(np.where(np.abs(d) < TAYLOR_THRESHOLD, series, d - np.log1p(d)))


def compute_stirling_remainder(a: ArrayLike) -> Floats:
    """ln a! − (a ln a − a), which is about ½ ln 2πa for large a."""
    a = np.asarray(a, float)
    r: Floats = 1 / np.maximum(a, ASYMPTOTIC_THRESHOLD)
    series = r * (1 / 12 - r * r * (1 / 360 - r * r * (1 / 1260 - r * r * (1 / 1680))))
    exact = special.gammaln(a + 1) - special.xlogy(a, a) + a
    return np.asarray(
        np.where(a < ASYMPTOTIC_THRESHOLD, exact, (np.log(2 * np.pi) - np.log(r)) / 2 + series)
    )


def compute_digamma_remainder(a: ArrayLike) -> Floats:
    """ln a − ψ(a), which is about 1/(2a) for large a."""
    a = np.asarray(a, float)
    r: Floats = 1 / np.maximum(a, ASYMPTOTIC_THRESHOLD)
    s = r * r
    series = r / 2 + s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
    return np.where(a < ASYMPTOTIC_THRESHOLD, np.log(a) - special.digamma(a), series)


def compute_trigamma_remainder(a: ArrayLike) -> Floats:
    """a ψ′(a) − 1, which is about 1/(2a) for large a."""
    a = np.asarray(a, float)
    r: Floats = 1 / np.maximum(a, ASYMPTOTIC_THRESHOLD)
    s = r * r
    series = r / 2 + s * (1 / 6 - s * (1 / 30 - s * (1 / 42 - s * (1 / 30 - s * 5 / 66))))
    return np.where(a < ASYMPTOTIC_THRESHOLD, 1 / a + a * special.zeta(2, a + 1) - 1, series)


def solve_digamma(y: Floats, censored: Floats) -> Floats:
    """Solve ψ(a) + censored / a = y for a > 0, by Newton's method from Minka's initial value."""
    a = np.where(
        y >= -2.22, np.exp(y) + 0.5, (censored - 1) / (np.minimum(y, -2.22) + np.euler_gamma)
    )
    for _ in range(6):
        a = a - (special.digamma(a) + censored / a - y) / (special.zeta(2, a) - censored / a / a)
    return a


def is_count(k: Floats) -> NDArray[np.bool_]:
    """Test which entries of k are one of 0, 1, 2, …"""
    return np.asarray((k >= 0) & (k == np.floor(k)) & np.isfinite(k))


@np.errstate(all="ignore")
def log_poisson(k: ArrayLike, rate: ArrayLike, exposure: ArrayLike = 1.0) -> Floats:
    """ln(mᵏ e⁻ᵐ / k!) for any real k ≥ 0, where m = rate × exposure is allowed to underflow."""
    k, mean = np.asarray(k, float), np.multiply(rate, exposure)
    d = (mean - k) / k
    direct = mean - k - k * (np.log(rate) + np.log(exposure) - np.log(k))
    deviance = np.where((d > -0.99) & (d < 1e300), k * compute_log1p_remainder(d), direct)
    deviance = np.where((k == 0) | np.isinf(mean), mean, deviance)
    return 0.0 - deviance - compute_stirling_remainder(k)


@np.errstate(all="ignore")
def log_gamma_pdf(a: ArrayLike, rate: float, x: ArrayLike) -> Floats:
    """ln of the Gamma(a, rate) density, which is a / x times a Poisson term."""
    a, x = np.asarray(a, float), np.asarray(x, float)
    logs = log_poisson(a, rate, x) + np.log(a) - np.log(x)
    at_zero = special.xlogy(a - 1, 0) + np.log(rate)
    return np.where((x < 0) | np.isinf(x), -np.inf, np.where(x == 0, at_zero, logs))


@np.errstate(all="ignore")
def log_negative_binomial(k: ArrayLike, mean: float, size: float) -> Floats:
    """ln of the negative binomial pmf, which is size / (size + k) times a binomial term."""
    k = np.asarray(k, float)
    n, total = size + k, size + mean
    logs = log_poisson(size, n, size / total) + log_poisson(k, n, mean / total)
    logs += compute_stirling_remainder(n) - np.log1p(k / size)
    return np.where(k == 0, -size * np.log1p(mean / size), logs)
