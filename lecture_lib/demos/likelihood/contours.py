"""The normal log-likelihood as a surface over (μ, σ), from the MLE and n alone."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib import Normal
from lecture_lib.stats.distributions.special import Floats

BISECTION_STEPS = 16  # to within 1/65,536 of the distance to the boundary: far below a pixel
POINTS_PER_EDGE = 512


def compute_drop(mle: Normal, n: int, mean: ArrayLike, sd: ArrayLike) -> Floats:
    """Return ℓ(μ̂, σ̂) − ℓ(`mean`, `sd`) for any `n` observations whose fit is `mle`.

    >>> float(compute_drop(Normal(0, 1), 100, mean=0.2, sd=1).round(6))
    2.0
    """
    variance = np.square(sd)
    mean_square = mle.variance + np.square(np.subtract(mean, mle.mean))
    return np.asarray(n / 2 * (np.log(variance / mle.variance) + mean_square / variance - 1))


def compute_contours(
    mle: Normal,
    n: int,
    drops: Floats,
    mean_limits: tuple[float, float],
    sd_limits: tuple[float, float],
    ray_count: int,
) -> tuple[Floats, Floats]:
    """Return μ and σ along the contour of each of `drops`, a row each, clipped to the limits.

    The log-likelihood decreases along every ray from the MLE, which must be within the limits,
    so each contour is found by bisection along rays. Besides `ray_count` evenly spaced ones, a ray
    goes to each corner and to each point at which a contour meets the boundary.
    """
    perimeter = np.linspace(0, 4, 4 * POINTS_PER_EDGE + 1)
    dx = np.interp(perimeter, range(5), np.take(mean_limits, [0, 1, 1, 0, 0])) - mle.mean
    dy = np.interp(perimeter, range(5), np.take(sd_limits, [0, 0, 1, 1, 0])) - mle.sd
    bands = np.searchsorted(np.sort(drops), compute_drop(mle, n, mle.mean + dx, mle.sd + dy))
    has_ray = (perimeter[:-1] % 1 == 0) | (np.diff(bands) != 0)
    even_angles = (np.arange(ray_count) + 0.5) * 2 * np.pi / ray_count - np.pi
    angles = np.sort(np.append(even_angles, np.arctan2(dy[:-1][has_ray], dx[:-1][has_ray])))

    cos, sin = np.cos(angles), np.sin(angles)
    step = 1 / np.maximum(
        cos / np.where(cos > 0, dx.max(), dx.min()), sin / np.where(sin > 0, dy.max(), dy.min())
    )
    radii = np.zeros((drops.size, angles.size))
    for _ in range(BISECTION_STEPS):
        step = step / 2
        candidates = radii + step
        candidate_drops = compute_drop(
            mle, n, mle.mean + candidates * cos, mle.sd + candidates * sin
        )
        radii = np.where(candidate_drops <= drops[:, None], candidates, radii)
    return mle.mean + radii * cos, mle.sd + radii * sin
