"""The normal log-likelihood surface, against sums of SciPy's log densities."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib import Normal
from lecture_lib.demos.likelihood.contours import compute_contours, compute_drop

MEANS, SDS, DROPS = (37, 43), (0.5, 4.5), np.array([0.5, 8, 32])


def compute_reference_drop(x, mean, sd):
    log_densities = stats.norm.logpdf(x, np.asarray(mean)[..., None], np.asarray(sd)[..., None])
    return stats.norm.logpdf(x, x.mean(), x.std()).sum() - log_densities.sum(-1)


@pytest.fixture(params=[10, 40, 200])
def x(request):
    return np.random.default_rng(request.param).normal(40, 2, request.param)


def test_compute_drop_matches_summed_log_densities(x):
    mean, sd = np.meshgrid(np.linspace(*MEANS, 7), np.linspace(*SDS, 7))
    actual = compute_drop(Normal.fit(x), x.size, mean, sd)
    assert actual == pytest.approx(compute_reference_drop(x, mean, sd))


def test_contour_vertices_lie_at_level_or_on_boundary(x):
    mean, sd = compute_contours(Normal.fit(x), x.size, DROPS, MEANS, SDS, ray_count=36)
    to_boundary = np.min([mean - MEANS[0], MEANS[1] - mean, sd - SDS[0], SDS[1] - sd], axis=0)
    residual = DROPS[:, None] - compute_reference_drop(x, mean, sd)
    assert to_boundary.min() >= 0
    assert residual.min() >= -1e-9
    assert ((residual < 0.01) | (to_boundary < 1e-4)).all()


def test_contour_area_equals_area_above_level(x):
    mean, sd = compute_contours(Normal.fit(x), x.size, DROPS, MEANS, SDS, ray_count=96)
    areas = (mean * np.roll(sd, -1, 1) - sd * np.roll(mean, -1, 1)).sum(1) / 2
    grid = (np.arange(150) + 0.5) / 150
    drops = compute_reference_drop(x, *np.meshgrid(37 + 6 * grid, 0.5 + 4 * grid))
    assert areas == pytest.approx([24 * (drops <= d).mean() for d in DROPS], rel=0.01, abs=0.005)
