"""The numbers in the prose and the readouts of lesson 09, against SciPy."""

import numpy as np
import pytest
from scipy import optimize, stats

from lecture_lib import load_table
from lecture_lib.demos import model_choice as demos
from lecture_lib.demos.model_choice.uncertainty import _compute_region, _load_ozone
from tests.support.prose import assert_lesson_states, get_preset_readout, parse_decimals

OZONE = load_table("new_york_ozone")["ozone_ppb"].to_numpy(float)


def compute_gamma_drop(x, shape, rate):
    best_shape, _, best_scale = stats.gamma.fit(x, floc=0)
    maximum = stats.gamma.logpdf(x, best_shape, scale=best_scale).sum()
    return maximum - stats.gamma.logpdf(x, shape, scale=1 / rate).sum()


def test_mix_poissons_readout_matches_scipy():
    k, blocks = load_table("federalist_may").to_numpy().T
    model = stats.nbinom(1.2, 1.2 / (1.2 + 0.66))
    actual = parse_decimals(get_preset_readout(demos.mix_poissons(), "Best"))
    assert actual[2:4] == [round(model.var(), 2), round(blocks @ model.logpmf(k), 1)]
    assert_lesson_states(
        "09", f"{blocks.sum()} blocks", f"0.66 + {model.var() - 0.66:.2f} = {model.var():.2f}"
    )


def test_mix_binomials_readout_and_prose_match_scipy():
    boys, families = load_table("saxony_families").to_numpy().T
    model, mixing = stats.betabinom(12, 34.1, 31.58), stats.beta(34.1, 31.58)
    actual = parse_decimals(get_preset_readout(demos.mix_binomials(), "Best"))
    assert actual[2] == pytest.approx(families @ model.logpmf(boys), abs=0.05)
    assert_lesson_states(
        "09",
        f"is only {mixing.std():.3f}",
        f"11/{34.1 + 31.58 + 1:.1f} = {model.var() / stats.binom(12, mixing.mean()).var():.2f}",
        f"{families[6]:,} families with exactly six",
        f"expects {families.sum() * model.pmf(6):,.0f}",
        f"With {families.sum():,} families",
    )


def test_expected_high_ozone_days_match_scipy():
    counts = []
    for name, family in [("log-normal", stats.lognorm), ("Weibull", stats.weibull_min)]:
        counts.append(OZONE.size * family.sf(150, *family.fit(OZONE, floc=0)))
        readout = demos.compare_skewed_families().frame(family=name).readout
        assert f"expects {counts[-1]:.1f} days" in readout
    assert_lesson_states("09", f"expect {counts[0]:.1f} and {counts[1]:.1f} days")


def test_newcomb_values_and_cutoff_in_prose_match_data():
    times = np.sort(load_table("newcomb_light")["deviation_ns"])
    cutoff = stats.chi2.ppf(0.95, 1)
    assert_lesson_states(
        "09",
        f"{times.size} timings of light include −{-times[0]} and −{-times[1]}",
        f"from {times[2]} to {times[-1]}",
        f"{cutoff:.2f}/2 = {cutoff / 2:.2f}",
    )


@pytest.mark.parametrize(("n", "level"), [(20, 99), (116, 95), (40, 50)])
def test_profile_interval_and_contour_match_scipy(n, level):
    x, cutoff = _load_ozone()[:n], stats.chi2.ppf(level / 100, 1) / 2
    shape = stats.gamma.fit(x, floc=0)[0]
    ends = [
        optimize.brentq(lambda a: compute_gamma_drop(x, a, a / x.mean()) - cutoff, shape, bound)
        for bound in (0.1, 10)
    ]
    readout = demos.profile_gamma_shape().frame(n=n, level=level).readout
    assert parse_decimals(readout) == pytest.approx([shape, *ends, cutoff], abs=0.0051)
    contour = np.column_stack(_compute_region(n, level)[3:])[::7]
    assert [compute_gamma_drop(x, *point) for point in contour] == pytest.approx(
        [cutoff] * len(contour), abs=1e-3
    )


def test_bootstrap_standard_error_matches_scipy():
    expected = stats.bootstrap(
        [OZONE], lambda x: stats.gamma.fit(x, floc=0)[0], n_resamples=1000, method="basic", rng=1
    )
    actual = parse_decimals(demos.bootstrap_gamma().frame(resamples=1000).readout)[0]
    assert actual == pytest.approx(expected.standard_error, rel=0.1)
