"""The Poisson-binomial distribution, and its distance from the Poisson of the same mean."""

import math
from dataclasses import dataclass

import numpy as np

from lecture_lib.stats.distributions import validation
from lecture_lib.stats.distributions.inputs import NumericData
from lecture_lib.stats.distributions.poisson import Poisson
from lecture_lib.stats.distributions.special import Floats, compute_log1p_remainder

GROUP_SIZE = 32


@dataclass(frozen=True)
class LeCam:
    """The result of `le_cam`.

    Attributes
    ----------
    distance : float
        Σₖ |Pr(S = k) − Poisson(k)|, over all k ≥ 0.
    bound : float
        Le Cam's bound on that sum, 2 Σ pᵢ².
    """

    distance: float
    bound: float


def heads_pmf(p: NumericData) -> Floats:
    """Compute the Poisson-binomial pmf: that of the number of heads S among independent coins.

    Parameters
    ----------
    p : array_like
        The probability of heads of each coin.

    Returns
    -------
    ndarray
        Pr(S = 0), …, Pr(S = n), for n coins.

    Raises
    ------
    DataError
        If an entry of `p` is not a number from 0 to 1.

    Examples
    --------
    >>> heads_pmf([0.5, 0.25]).tolist()
    [0.375, 0.5, 0.125]
    """
    biases = validation.validate_probabilities(p, "bias")
    first, trimmed = _convolve_pmfs(_compute_group_pmfs(biases))
    pmf = np.zeros(biases.size + 1)
    pmf[first : first + trimmed.size] = trimmed / trimmed.sum()  # Undo the rounding of each 1 − p.
    return pmf


def _compute_group_pmfs(biases: Floats) -> Floats:
    """Return one pmf for each group of coins, adding a coin at a time to all groups at once."""
    coins = np.append(biases, np.zeros(GROUP_SIZE - biases.size % GROUP_SIZE)).reshape(
        GROUP_SIZE, -1
    )
    pmfs = np.zeros((GROUP_SIZE + 1, coins.shape[1]))
    pmfs[0] = 1
    for tossed, (heads, tails) in enumerate(zip(coins, 1 - coins, strict=True), start=1):
        shifted = pmfs[:tossed] * heads
        pmfs[:tossed] *= tails
        pmfs[1 : tossed + 1] += shifted
    return pmfs.T


def _convolve_pmfs(pmfs: Floats) -> tuple[int, Floats]:
    """Return the first k whose probability has not underflowed, and the pmf from that k on."""
    if len(pmfs) == 1:
        first, trimmed = 0, pmfs[0]
    else:
        half = len(pmfs) // 2
        (i, left), (j, right) = _convolve_pmfs(pmfs[:half]), _convolve_pmfs(pmfs[half:])
        first, trimmed = i + j, np.convolve(left, right)
    nonzero = trimmed.nonzero()[0]
    return first + int(nonzero[0]), trimmed[nonzero[0] : nonzero[-1] + 1]


def le_cam(p: NumericData) -> LeCam:
    """Compare the number of heads among independent coins with the Poisson of rate Σ pᵢ.

    Parameters
    ----------
    p : array_like
        The probability of heads of each coin.

    Returns
    -------
    LeCam
        The `distance` between the two distributions, and Le Cam's `bound` on it.

    Raises
    ------
    DataError
        If an entry of `p` is not a number from 0 to 1.

    Examples
    --------
    >>> result = le_cam([0.1])
    >>> round(result.distance, 4), round(result.bound, 4)
    (0.019, 0.02)
    """
    biases = validation.validate_probabilities(p, "bias")
    rate, bound = float(biases.sum()), 2 * float(np.sum(biases**2))
    # Beyond this many heads, both pmfs underflow.
    last = min(biases.size, int(rate + 40 * math.sqrt(rate)) + 300)
    differences = np.append(heads_pmf(biases)[: last + 1], 0) - Poisson(rate).cell_probabilities(
        last + 1
    )
    if rate < 0.5:
        # The differences at 0 and 1 are of order p², and would cancel in the subtraction.
        # Pr(S = 0) = Π (1 − pᵢ) and Pr(S = 1) = Pr(S = 0) Σ pᵢ / (1 − pᵢ) give them directly.
        odds = biases / (1 - biases)
        differences[0] = math.exp(-rate) * math.expm1(-compute_log1p_remainder(-biases).sum())
        differences[1] = differences[0] * odds.sum() + math.exp(-rate) * np.sum(biases * odds)
    distance = float(np.abs(differences).sum())
    # As the biases shrink the bound becomes tight, and rounding alone can carry the sum past it.
    exceeds_by_rounding = distance > bound and math.isclose(
        distance, bound, abs_tol=validation.SMALLEST_NORMAL
    )
    return LeCam(bound if exceeds_by_rounding else distance, bound)
