"""The EM explorer, and the numbers that the postscript states about it."""

import re
from itertools import islice

import numpy as np
import pytest
from scipy import special, stats

from lecture_lib import NormalMixture, load_table
from lecture_lib.demos.postscript import em_old_faithful
from lecture_lib.demos.postscript.mixtures import run_em
from tests.support.prose import assert_lesson_states, get_preset_readout, parse_decimals

WAITS = load_table("old_faithful")["waiting_min"].to_numpy(float)


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("components", range(1, 6))
def test_run_em_log_likelihood_never_decreases_and_matches_scipy(components, narrow):
    steps = run_em(WAITS, components, narrow)
    assert np.diff([log_likelihood for _, log_likelihood in steps]).min() > -1e-9
    for model, actual in steps[0], steps[1], steps[-1]:
        logs = stats.norm.logpdf(WAITS[:, None], model.means, np.sqrt(model.variances))
        assert actual == pytest.approx(special.logsumexp(logs, axis=1, b=model.weights).sum())


def test_em_old_faithful_step_20_separates_the_modes():
    assert "36% at 54.6 ± 5.9, 64% at 80.1" in em_old_faithful().frame(step=20).readout


def test_em_old_faithful_only_collapsed_component_reports_floor():
    explorer = em_old_faithful()
    assert re.search("at 78.0 ± 0.014.* at its floor", get_preset_readout(explorer, "A spike"))
    assert "floor" not in explorer.frame(components=5, step=40).readout


def test_lesson_component_and_spike_gains_match_readouts():
    explorer = em_old_faithful()
    one, two = (parse_decimals(explorer.frame(components=k, step=40).readout)[0] for k in (1, 2))
    spike = parse_decimals(get_preset_readout(explorer, "A spike"))[0]
    assert_lesson_states(
        "postscript",
        f"{two - one:.0f} in log-likelihood",
        f"a log-likelihood {spike - two:.0f} *above*",
        f"{np.sum(WAITS == 78)} waits of exactly 78",
    )


def test_lesson_worked_responsibility_matches_scipy():
    first, second = stats.norm.pdf(65, [60, 80], 10)
    assert_lesson_states(
        "postscript", f"({first:.4f} + {second:.4f}) = {first / (first + second):.2f}"
    )


def test_lesson_gain_of_five_components_matches_converged_fits():
    two, five = (NormalMixture.fit(WAITS, k).log_likelihood(WAITS) for k in (2, 5))
    assert_lesson_states("postscript", f"gain {five - two:.1f} between them")


@pytest.mark.parametrize("components", [3, 4, 5])
def test_run_em_overlapping_components_need_hundreds_of_steps(components):
    start = run_em(WAITS, components, narrow=False)[0][0]
    assert len(list(islice(NormalMixture.em_steps(WAITS, components, start), 200))) == 200
