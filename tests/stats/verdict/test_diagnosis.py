import re

import numpy as np
import pytest

from lecture_lib import Beta, Binomial, Gamma, Normal, Poisson, assess

pytestmark = pytest.mark.filterwarnings("error")

PHRASES = ("humps", "more spread", "less spread", "to the right", "to the left", "heavier",
           "lighter", "outlier")  # fmt: skip


@pytest.mark.parametrize("n", [100, 2000])
@pytest.mark.parametrize(
    ("family", "draw", "expected", "also_true"),
    [
        (Poisson, lambda rng, n: rng.negative_binomial(0.5, 1 / 7, n), "more spread", ()),
        (
            Poisson,
            lambda rng, n: rng.poisson(rng.lognormal(0, 1.1, n)),
            "more spread",
            ("outlier",),
        ),
        (Poisson, lambda rng, n: rng.binomial(10, 0.6, n), "less spread", ()),
        (Poisson, lambda rng, n: np.append(rng.poisson(3, n), [50, 65]), "outlier", ()),
        (Binomial, lambda rng, n: rng.binomial(20, rng.beta(5, 5, n)), "more spread", ()),
        (Normal, lambda rng, n: rng.exponential(size=n), "to the right", ()),
        (Normal, lambda rng, n: rng.lognormal(size=n), "to the right", ("outlier",)),
        (Normal, lambda rng, n: rng.uniform(size=2 * n), "lighter", ()),
        (Normal, lambda rng, n: rng.normal(6 * (rng.random(2 * n) < 0.4)), "humps", ()),
        (Gamma, lambda rng, n: rng.normal(20 + 7 * (rng.random(2 * n) < 0.7)), "humps", ()),
        (Gamma, lambda rng, n: rng.lognormal(0, 1, 4 * n), "to the right", ("heavier",)),
    ],
)
def test_diagnosis_known_departure_is_named_and_no_other(family, draw, expected, also_true, n):
    rng = np.random.default_rng(0)
    verdicts = [assess(family, draw(rng, n), trials=20).verdict for _ in range(10)]
    assert sum(expected in verdict for verdict in verdicts) >= 8
    named = {phrase for phrase in PHRASES for verdict in verdicts if phrase in verdict}
    assert named <= {expected, *also_true}


@pytest.mark.parametrize("counts", [[5000, 5000], [9000, 1000], [30, 30]])
@pytest.mark.parametrize(
    ("family", "values"), [(Normal, [0, 100]), (Gamma, [1, 2]), (Beta, [0.2, 0.7])]
)
def test_assess_two_point_data_is_rejected(family, values, counts):
    result = assess(family, values, counts)
    assert (result.outcome, result.step) == ("rejected", None)
    assert "only two values" in result.verdict


@pytest.mark.parametrize("values", [[0, 50, 100], [0, 1, 100], [0, np.pi, 100]])
def test_assess_three_point_data_is_rejected(values):
    assert assess(Normal, values, [4000, 2000, 4000]).outcome == "rejected"


def test_diagnosis_local_misfit_reports_true_counts():
    counts = np.random.default_rng(0).poisson(20, 5000)
    counts[:150] = 24
    verdict = assess(Poisson, counts).verdict
    observed = re.search(r"misfit is at 24, with (\d+) observed", verdict)
    assert int(observed[1]) == np.sum(counts == 24)
