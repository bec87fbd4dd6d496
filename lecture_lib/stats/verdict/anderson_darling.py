"""The Anderson–Darling test on bin counts, with estimated parameters."""

import numpy as np

from lecture_lib.stats.distributions.special import Floats


def compute_anderson_darling_p_value(
    observed: Floats, probabilities: Floats, scores: Floats, split_counts: Floats | float = 0
) -> float:
    """Return the p-value of A² for the `observed` bin counts, at the fit to those counts.

    A² tends to Σ λᵢ χ²₁, with λ the eigenvalues of the covariance that estimation leaves in the
    weighted cumulative residuals. `split_counts` observations lie on each inner edge and count
    half on either side, which lowers that covariance.
    """
    n, roots = observed.sum(), np.sqrt(probabilities)
    below, above = np.cumsum(probabilities)[:-1], np.cumsum(probabilities[::-1])[-2::-1]
    root_weights = np.sqrt((probabilities[:-1] + probabilities[1:]) / 2 / below / above)
    statistic = n * np.sum((root_weights * np.cumsum(observed / n - probabilities)[:-1]) ** 2)

    cumulative = root_weights[:, None] * np.tri(below.size, probabilities.size) * roots
    estimated = orthonormalize_columns(probabilities, scores)
    residual = cumulative - cumulative @ estimated @ estimated.T
    # A bin cannot share more observations with its neighbour than the model expects in it.
    limit = np.minimum(probabilities[:-1], probabilities[1:])
    split = np.diff(residual / roots) * np.sqrt(np.minimum(split_counts / n, limit) / 4)
    eigenvalues = np.linalg.eigvalsh(residual @ residual.T - split @ split.T)
    return compute_weighted_chi_square_sf(np.maximum(eigenvalues, 0), statistic)


def compute_weighted_chi_square_sf(weights: Floats, x: float) -> float:
    """Return Pr(Σ wᵢ χ²₁ > x) to eight decimals, by Talbot's inversion of the Laplace transform."""
    if x <= 0:
        return 1.0
    node_count = 32
    angle = np.pi * (np.arange(node_count) + 0.5) / node_count
    cotangent = 1 / np.tan(angle)
    s = 0.4 * node_count * angle * (cotangent + 1j)
    derivative = 1 + 1j * (angle + (angle * cotangent - 1) * cotangent)
    log_transform = -np.log1p(2 * np.outer(s, weights / x)).sum(axis=1) / 2
    cdf = 0.4 * np.sum(np.exp(s + log_transform) / s * derivative).real
    return float(np.clip(round(1 - cdf, 8), 0, 1))


def orthonormalize_columns(probabilities: Floats, *columns: Floats) -> Floats:
    """Apply Gram–Schmidt to a constant and then `columns`, weighted by `probabilities`."""
    matrix = np.column_stack([np.ones_like(probabilities), *columns])
    q, r = np.linalg.qr(np.sqrt(probabilities)[:, None] * matrix)
    return np.asarray(q * np.copysign(1, np.diag(r)))
