"""The maximum-entropy die, against a general constrained optimiser."""

import numpy as np
import pytest
from scipy import optimize, stats

from lecture_lib.demos.alternatives import loaded_die
from lecture_lib.demos.alternatives.entropy import FACES, maximize_entropy
from tests.support.prose import parse_decimals


@pytest.mark.parametrize("mean", [1.5, 2.2, 3.5, 4.5, 5.5])
def test_maximize_entropy_matches_constrained_optimiser(mean):
    expected = optimize.minimize(
        lambda p: p @ np.log(p),
        np.full(6, 1 / 6),
        bounds=[(1e-9, 1)] * 6,
        constraints={"type": "eq", "fun": lambda p: [p.sum() - 1, p @ FACES - mean]},
        tol=1e-13,
    )
    assert maximize_entropy(mean) == pytest.approx(expected.x, abs=1e-5)
    entropy = parse_decimals(loaded_die().frame(mean=mean).readout)[-2]
    assert entropy == pytest.approx(stats.entropy(expected.x), abs=6e-4)


def test_maximize_entropy_every_slider_value_meets_constraints():
    for mean in loaded_die().controls["mean"].values:
        p = maximize_entropy(mean)
        assert (p >= 0).all()
        assert (p.sum(), p @ FACES) == pytest.approx((1, mean), rel=1e-12)


def test_loaded_die_excludes_faces_only_at_extreme_mean():
    explorer = loaded_die()
    assert min(parse_decimals(explorer.frame(mean=5.5).readout)) > 0
    assert parse_decimals(explorer.frame(mean=6).readout)[:7] == [0, 0, 0, 0, 0, 1, 0]
