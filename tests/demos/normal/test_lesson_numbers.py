"""The numbers in lesson A's prose that no cell of the lesson prints."""

import numpy as np
import pytest
from scipy import stats

from lecture_lib import Normal, assess, load_table
from tests.support.prose import assert_lesson_states


def test_central_limit_numbers_match_scipy():
    die, coin_sums = stats.randint(1, 7), [stats.binom(n, 0.5) for n in (25, 100)]
    distances = [
        np.abs(s.cdf(np.arange(101)) - stats.norm.cdf(np.arange(101), s.mean(), s.std())).max()
        for s in coin_sums
    ]
    generating_function = coin_sums[1].expect(lambda k: np.exp((k - 50) / 5))
    assert_lesson_states(
        "A",
        rf"\Phi(-1) = {stats.norm.cdf(-1):.4f}",
        f"the distance is {0.5 - stats.norm.cdf(-1):.4f}",
        f"from {distances[0]:.4f} to {distances[1]:.4f}",
        f"N({100 * die.mean():.0f}, {100 * die.var():.1f})",
        f"{np.cosh(1):.3f} at $n = 1$ and {generating_function:.3f} at $n = 100$",
        f"e^{{1/2}} = {np.exp(0.5):.3f}",
    )


@pytest.mark.parametrize("n", [100, 10_000])
def test_lindeberg_ratio_for_unequal_dice_matches_scipy(n):
    sd = np.sqrt(stats.randint.var(0, np.arange(2, n + 2)).sum())
    assert_lesson_states("A", rf"${n / 2 / sd:.2f}\,s_n$ at $n = {n:,}$".replace("0,0", "0{,}0"))


def test_quetelet_comparison_matches_scipy():
    table = load_table("quetelet_chests").set_index("chest_in")
    observed, inches = table["soldiers"], table.index.to_numpy()
    model = stats.norm(*stats.norm.fit(inches.repeat(observed)))
    expected = observed.sum() * (model.cdf(inches + 0.5) - model.cdf(inches - 0.5))
    excess = observed - expected
    assert (excess**2 / expected)[44] > stats.chi2.isf(1.1e-4, 10) / 2
    assert np.abs(observed.cumsum() / observed.sum() - model.cdf(inches + 0.5)).max() < 0.008
    assert assess(Normal, inches, observed).outcome == "consistent"
    assert_lesson_states(
        "A",
        f"{observed[44]} men at 44 inches, where the recount has {table['soldiers_stigler'][44]}",
        f"expects {expected[inches == 44][0]:.0f} men",
        f"the {excess[43]:.0f} men too many at 43 inches cancel half of the {-excess[44]:.0f} too",
    )


def test_light_measurement_numbers_match_tables():
    times = np.sort(load_table("newcomb_light")["deviation_ns"])
    squares = (times - times.mean()) ** 2
    speeds, modern = load_table("michelson_light")["speed_km_s"], 299_734.5
    assert (speeds > modern).mean() > 0.5
    assert speeds.autocorr() > 0.5
    assert_lesson_states(
        "A",
        f"are −{-times[0]} and −{-times[1]}, and the others run from {times[2]} to {times[-1]}",
        f"supply {squares[:2].sum() / squares.sum():.0%} of the sum of squares",
        f"mean {speeds.mean():,.0f} km/s",
        f"{modern:,}, lower by {(speeds.mean() - modern) / speeds.std(ddof=0):.1f} of",
    )
