"""The numbers in lesson B's prose that no cell of the lesson prints."""

import numpy as np
from scipy import stats

from lecture_lib import load_table
from lecture_lib.demos import poisson as demos
from tests.support.prose import assert_lesson_states, get_preset_readout


def test_binomial_limit_numbers_match_scipy():
    errors = [stats.poisson.pmf(2, 4) - stats.binom.pmf(2, n, 4 / n) for n in (100, 1000)]
    k = np.arange(9)
    rare_error = np.abs(stats.binom.pmf(k, 8, 0.5 / 8) - stats.poisson.pmf(k, 0.5)).max()
    assert "(here 2 of 3)" in get_preset_readout(demos.pieces_of_time(), "Rare events")
    assert_lesson_states(
        "B",
        f"{stats.binom.var(8, 4 / 8):g} for 8 pieces and {stats.binom.var(100, 0.04):g} for 100",
        f"by {errors[0]:.5f} with 100 pieces, and by {errors[1]:.5f} with 1,000",
        f"to within {rare_error:.3f}",
        f"only {stats.poisson.sf(0, 0.5 / 8):.1%} of events share a piece. Here 2 of 3",
    )


def test_chi_square_numbers_match_scipy():
    expected = 2608 * stats.poisson.pmf(8, 10097 / 2608)
    assert_lesson_states(
        "B",
        f"/ {expected:.1f} = {(45 - expected) ** 2 / expected:.1f}",
        f"2000}} = {stats.binom.std(2000, 0.12) / 2000:.3f}",
    )


def test_madison_numbers_match_scipy():
    blocks = load_table("federalist_may")["blocks"]
    low, high, total = stats.poisson(0.52), stats.poisson(0.85), blocks.sum()
    assert round(total * low.pmf(0)) == blocks[0]
    assert_lesson_states(
        "B",
        f"At 0.52 the model expects his {blocks[0]} empty blocks, but only "
        f"{total * low.sf(2):.0f} of his {blocks[3:].sum()} blocks",
        f"At 0.85 it expects those {total * high.sf(2):.0f}, but only {total * high.pmf(0):.0f}",
    )


def test_dispersion_ratio_standard_deviation_matches_simulation():
    occurrences, blocks = load_table("federalist_may").to_numpy().T
    rate, block_count = np.average(occurrences, weights=blocks), blocks.sum()
    samples = np.random.default_rng(0).poisson(rate, (4000, block_count))
    ratios = samples.var(axis=1) / samples.mean(axis=1)
    assert_lesson_states("B", f"which is {ratios.std():.2f} for his {block_count} blocks")


def test_statistic_mean_without_refit_matches_degrees_of_freedom():
    probabilities = np.append(stats.poisson.pmf(np.arange(9), 3.87), stats.poisson.sf(8, 3.87))
    tables = np.random.default_rng(0).multinomial(2608, probabilities, 4000)
    statistics = stats.chisquare(tables, 2608 * probabilities, axis=1).statistic
    assert_lesson_states("B", f"average about {statistics.mean():.0f} instead of 8")
