"""The Bayesian explorers, and the numbers that lesson F states about them."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.demos.alternatives import batting_season, prior_to_posterior
from tests.support.prose import assert_lesson_states, get_preset_readout, parse_decimals


def test_prior_to_posterior_laplace_presets_give_laplace_rule():
    explorer = prior_to_posterior()
    assert f"mean {stats.beta(11, 1).mean():.3f}" in get_preset_readout(explorer, "Laplace as mean")
    assert f"MAP {11 / 12:.3f}" in get_preset_readout(explorer, "Laplace as MAP")


@pytest.mark.parametrize(("n", "k"), [(10, 8), (500, 400)])
def test_prior_to_posterior_firm_prior_matches_grid(n, k):
    p = np.linspace(0, 1, 10_001)
    posterior = stats.beta.pdf(p, 20, 20) * stats.binom.pmf(k, n, p)
    readout = prior_to_posterior().frame(prior="Near fair: Beta(20, 20)", n=n).readout
    expected = [k / n, p[posterior.argmax()], np.average(p, weights=posterior)]
    expected.extend(p[np.searchsorted(posterior.cumsum() / posterior.sum(), [0.025, 0.975])])
    assert parse_decimals(readout) == pytest.approx(expected, abs=6e-4)
    assert_lesson_states("F", f"{expected[1]:.2f}.")


def test_batting_season_any_strong_prior_gives_same_error():
    explorer = batting_season()
    assert parse_decimals(explorer.frame(strength=0).readout)[-1] == 0.0857
    for strength in range(100, 1001, 50):
        assert round(parse_decimals(explorer.frame(strength=strength).readout)[-1], 2) == 0.03


def test_batting_table_shrinkage_improves_most_forecasts():
    table = load_table("efron_morris_batting")
    hits, later = table["first_hits"], table["rest_hits"] / table["rest_at_bats"]
    assert (table["player"][0], hits[0]) == ("Roberto Clemente", 18)
    shrunk = (hits + 100 * 215 / 810) / 145
    assert (abs(shrunk - later) < abs(hits / 45 - later)).mean() > 0.5


def test_lesson_credible_intervals_and_prediction_match_scipy():
    coin, prior_hits = stats.beta(10, 4), 100 * 215 / 810
    clemente = stats.beta(18 + prior_hits, 27 + 100 - prior_hits)
    assert_lesson_states(
        "F",
        "between {:.3f} and {:.3f}".format(*coin.interval(0.95)),
        f"favours heads with probability {coin.sf(0.5):.3f}",
        f"= {stats.betabinom.pmf(5, 5, 10, 4):.3f}",
        f"gives only {coin.mean() ** 5:.3f}",
        f"has mean {clemente.mean():.3f}",
        "from {:.3f} to {:.3f}".format(*clemente.interval(0.95)),
        f"standard error of about {stats.binom.std(45, 0.4) / 45:.2f}",
    )


def test_batting_proportion_standard_deviation_matches_scipy():
    assert_lesson_states("F", f"standard deviation of {stats.binom.std(45, 0.265) / 45:.3f}")
