"""The threshold game against SciPy, and the numbers that lesson F states about it."""

import numpy as np
import pytest
from scipy import special, stats

from lecture_lib import load_table
from lecture_lib.demos.alternatives import threshold_game
from tests.support.prose import assert_lesson_states, get_preset_readout, parse_decimals

TIMINGS = np.sort(load_table("newcomb_light")["deviation_ns"].to_numpy(float))


def minimize_distance(x, means, sds):
    """The (mean, sd) on the grid whose normal has the least Kolmogorov distance from `x`."""
    grid = np.reshape(np.meshgrid(means, sds), (2, -1, 1))
    differences = special.ndtr((np.sort(x) - grid[0]) / grid[1]) - np.arange(x.size) / x.size
    return grid[:, np.maximum(differences, 1 / x.size - differences).max(axis=1).argmin(), 0]


@pytest.mark.parametrize(("mean", "sd"), [(20, 3), (26.2, 10.7), (27.3, 5), (35, 3), (35, 12)])
def test_threshold_game_tied_data_matches_ks_1samp(mean, sd):
    expected = stats.ks_1samp(TIMINGS, stats.norm(mean, sd).cdf)
    threshold = expected.statistic_location
    inclusive = bool(expected.statistic_sign == 1)
    proportion = (np.less_equal if inclusive else np.less)(TIMINGS, threshold).mean()
    readout = threshold_game().frame(mean=mean, sd=sd).readout
    assert f"“{'at or ' * inclusive}below {threshold:g}?”, true of {proportion:.1%}" in readout
    assert readout.endswith(f"advantage of {expected.statistic:.3f}.")


def test_threshold_game_best_play_preset_minimises_distance_over_sliders():
    explorer = threshold_game()
    mean, sd = minimize_distance(TIMINGS, *(c.values for c in explorer.controls.values()))
    assert explorer.presets["Best play"] == explorer.get_indices(mean=mean, sd=sd)


def test_lesson_advantages_match_presets():
    explorer = threshold_game()
    mle, best = (parse_decimals(get_preset_readout(explorer, n))[-1] for n in explorer.presets)
    assert_lesson_states("F", f"advantage of {mle:.2f}", f"leaves only {best:.3f}")
    assert_lesson_states("F", f"between {TIMINGS[2]:g} and {TIMINGS[-1]:g}")
    assert TIMINGS[:2].tolist() == [-44, -2]


def test_best_play_normal_data_has_larger_error_than_mle():
    samples = np.random.default_rng(0).standard_normal((300, 30))
    grid = np.linspace(-0.8, 0.8, 33), np.linspace(0.4, 1.8, 29)
    sds = np.array([minimize_distance(x, *grid)[1] for x in samples])
    assert np.mean((sds - 1) ** 2) > 1.2 * np.mean((samples.std(axis=1) - 1) ** 2)


def test_lesson_kolmogorov_smirnov_threshold_matches_scipy():
    constant = stats.kstwobign.isf(0.05)
    assert_lesson_states(
        "F",
        rf"{constant:.2f}/\sqrt",
        f"timings that is {constant / np.sqrt(TIMINGS.size):.3f}",
        f"lies {(27.3 - TIMINGS[0]) / 5:.0f} standard deviations",
    )
