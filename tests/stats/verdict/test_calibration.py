"""A quick sample of what benchmarks/calibration.py measures in full."""

import numpy as np
import pytest

from lecture_lib import Binomial, Gamma, Normal, Poisson, assess
from tests.support.calibration import CASES, CalibrationCase


def test_rejection_rate_small_samples_holds_level():
    rng = np.random.default_rng(1)
    results = [case.assess_sample(50, rng) for case in CASES for _ in range(8)]
    outcomes = [result.outcome for result in results if result]
    assert 0.02 <= outcomes.count("rejected") / len(outcomes) <= 0.08
    assert outcomes.count("too few") / len(outcomes) < 0.02


@pytest.mark.parametrize(
    "case",
    [
        CalibrationCase(Normal(170, 26), step=2.54, offset=0.7),
        CalibrationCase(Gamma(2, 1), step=0.7),
        CalibrationCase(Poisson(4), open_from=6),
        CalibrationCase(Binomial(12, 0.1)),
    ],
    ids=str,
)
def test_rejection_rate_large_rounded_samples_holds_level(case):
    # Drawing the table itself is quicker than rounding 100,000 values.
    rng = np.random.default_rng(2)
    step = case.step or 1
    points = case.offset + step * np.arange(isinstance(case.model, Gamma), 100)
    points = points[: case.open_from and case.open_from + 1]
    mass = np.diff(case.model.cdf(np.append(points - step / 2, np.inf)))
    options = {"open_ended": bool(case.open_from), "trials": 12}
    p_values = np.array(
        [
            assess(type(case.model), points, counts, **options).p_value
            for counts in rng.multinomial(100_000, mass / mass.sum(), size=200)
        ]
    )
    assert 0.02 <= np.mean(p_values < 0.05) <= 0.08
    assert 0.4 <= np.mean(p_values < 0.5) <= 0.6
