"""The claims in the prose of notebook 08."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib import Gamma, Normal, assess, load_table
from tests.support.prose import assert_lesson_states

OZONE = load_table("new_york_ozone")["ozone_ppb"]


def test_ozone_is_skewed_and_autocorrelated():
    low, high = assess(Gamma, OZONE).compute_confidence_intervals()["shape"]
    assert_lesson_states("08", f"from {low:.1f} to {high:.1f}")
    assert "skewed to the right" in assess(Normal, OZONE).verdict
    assert OZONE.autocorr() > 2 / np.sqrt(len(OZONE))


def test_galton_heights_are_too_flat_for_one_normal():
    assert "flatter" in assess(Normal, load_table("galton_heights")["height_in"]).verdict


def test_censored_ozone_means_match_scipy():
    data = stats.CensoredData.left_censored(np.maximum(OZONE, 20), OZONE < 20)
    shape, _, scale = stats.gamma.fit(data, floc=0)
    assert_lesson_states(
        "08",
        f"{(OZONE < 20).sum()} lowest days",
        f"from {OZONE.mean():.1f} to {OZONE[OZONE >= 20].mean():.1f} ppb",
        f"gives {shape * scale:.1f}",
    )


def test_quetelet_p_value_matches_assess():
    table = load_table("quetelet_chests")
    result = assess(Normal, table.iloc[:, 0], table["soldiers"])
    assert_lesson_states("08", f"`assess` gives $p = {result.p_value:.2f}")


@pytest.mark.parametrize("frequency", [10, 1000])
def test_root_of_frequency_has_deviation_one_half(frequency):
    roots = np.sqrt(stats.poisson(frequency).rvs(20_000, random_state=0))
    assert roots.std() == pytest.approx(0.5, abs=0.03)
