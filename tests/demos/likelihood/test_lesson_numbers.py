"""The numbers in lesson C's prose that no cell of the lesson prints."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from tests.support.prose import assert_lesson_states

PARTICLES = np.repeat(*load_table("rutherford_geiger").to_numpy().T)


def compute_log_likelihood(counts, rate):
    return stats.poisson.logpmf(counts, rate).sum()


def test_three_counts_numbers_match_scipy():
    at_four, at_two = (np.exp(compute_log_likelihood([2, 3, 7], rate)) for rate in (4, 2))
    assert_lesson_states(
        "C",
        f"the 7 has probability {stats.poisson.pmf(7, 2):.5f}",
        f"{at_four:.6f}/{at_two:.6f}$, so they are about {at_four / at_two:.0f} times",
    )


def test_rutherford_likelihood_underflows_at_mle():
    smallest = np.log(np.nextafter(0, 1))
    assert compute_log_likelihood(PARTICLES, PARTICLES.mean()) < smallest
    assert smallest == pytest.approx(-324 * np.log(10), abs=2)


def test_rutherford_numbers_match_scipy():
    mle = PARTICLES.mean()
    drop = compute_log_likelihood(PARTICLES, mle) - compute_log_likelihood(PARTICLES, 3.69)
    information = stats.poisson(mle).expect(lambda k: (k / mle - 1) ** 2)  # the score's variance
    assert_lesson_states(
        "C",
        f"e^{{-{mle:.4f}}} = {stats.poisson.pmf(0, mle):.4f}",
        f"{drop:.2f} below the peak",
        f"= {information:.3f}$, and all 2,608 give $nI = {PARTICLES.size * information:.0f}",
        rf"\lambda = {-np.log(np.mean(PARTICLES == 0)):.2f}",
        rf"e^{{-1}} = {100 * stats.poisson.pmf(0, 1):.0f}\%",
    )


def test_normal_numbers_match_scipy():
    table = load_table("quetelet_chests")
    chests = np.repeat(table["chest_in"], table["soldiers_stigler"]).to_numpy()
    best, halved, doubled = (
        stats.norm.logpdf(chests, chests.mean(), factor * chests.std()).mean()
        for factor in (1, 0.5, 2)
    )
    assert_lesson_states(
        "C",
        f"{best - halved:.2f} for each observation, where doubling loses {best - doubled:.2f}",
        rf"{chests.std():.3f}/\sqrt{{{chests.size}}} = {stats.sem(chests, ddof=0):.3f}",
    )


def test_log_likelihood_differences_match_stated_ratios():
    gain = compute_log_likelihood(PARTICLES, 3.87) - compute_log_likelihood(PARTICLES, 3.69)
    assert_lesson_states(
        "C",
        f"e^2 = {np.exp(2):.1f}",
        rf"e^{{{gain:.2f}}} \approx {np.exp(gain) / 1000:.0f}{{,}}000",
    )
