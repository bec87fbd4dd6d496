"""The course's answers and the figures in their feedback, against SciPy and worked values."""

import math

import numpy as np
import pytest
from scipy import stats

from lecture_lib import load_table
from lecture_lib.exercises.checker import get_exercise


@pytest.mark.parametrize(
    ("name", "given", "outcome", "text"),
    [
        ("E2", 15 / 10000, "wrong", "119 + 10,000"),
        ("E2", "15/10000", "wrong", "119 + 10,000"),
        ("E2", 0.00148, "right", ""),
        ("C4", 10400, "wrong", "not the answer"),
        ("C4", 10500, "right", ""),
        ("C4", 10000, "wrong", "Round less"),
        ("C2", 0.06, "wrong", "Round less"),
        ("D3", 0.0287, "right", ""),
        ("D3", 0.0288, "wrong", "not the answer"),
        ("B3", 0.932, "right", ""),
        ("C6", 0.922, "right", ""),
        ("P5", 0.26, "right", ""),
        ("A5", (64.10, 5.54), "right", ""),
        ("A5", {"variance": 5.55, "mean": 64.10}, "right", "n − 1"),
        ("A6", 14.2, "right", ""),
        ("A6", 14.1, "right", "n − 1"),
        ("P1", {"rate": 0.75, "shape": 9}, "right", ""),
        ("P1", {"rate": 9, "shape": 0.75}, "wrong", ""),
        ("F1", {"by_likelihood": 11.5, "by_moments": 9}, "right", ""),
    ],
)
def test_typed_answer_gets_expected_mark(name, given, outcome, text):
    mark = get_exercise(name).mark(given)
    assert mark.outcome == outcome
    assert text in mark.message


def test_a5_pandas_aggregates_are_marked_by_content():
    heights = load_table("galton_heights").query("sex == 'female'")["height_in"]
    assert get_exercise("A5").mark(heights.agg(["var", "mean"])).outcome == "right"
    assert "standard deviation" in get_exercise("A5").mark(heights.agg(["mean", "std"])).message


def test_p2_dict_result_is_matched_by_key():
    exercise = get_exercise("P2")
    assert exercise.mark(lambda x: dict(reversed(exercise.answer(x).items()))).outcome == "right"


def compute_log_coefficient(counts):
    return math.lgamma(sum(counts) + 1) - sum(math.lgamma(count + 1) for count in counts)


def test_e4_value_error_is_diagnosed_only_from_its_cause():
    def sum_every_face(counts, p):
        return compute_log_coefficient(counts) + counts @ [math.log(value) for value in p]

    def multiply_powers(counts, p):
        return compute_log_coefficient(counts) + math.log(np.prod(p**counts))

    def reject_zero(counts, p):
        return sum_every_face(counts, p) if p.all() else int("zero")

    exercise = get_exercise("E4")
    assert "probability of 0" in exercise.mark(sum_every_face).message
    assert "underflowed" in exercise.mark(multiply_powers).message
    for function in (reject_zero, lambda counts, p: counts + p[:2], lambda *_: math.lgamma(0)):
        assert exercise.mark(function).message.startswith("<code>")


def test_function_answers_match_scipy():
    k = np.arange(200)
    references = {
        "A3": lambda variance: stats.norm(0, variance**0.5).moment(4),
        "C3": lambda x, mean, variance: stats.norm(mean, variance**0.5).logpdf(x).sum(),
        "D6": lambda n, rate: abs(
            stats.binom.pmf(k, n, rate / n) - stats.poisson.pmf(k, rate)
        ).sum(),
        "E4": lambda counts, p: stats.multinomial.logpmf(counts, counts.sum(), p),
        "F4": lambda *rates: stats.entropy(*(stats.poisson.pmf(k[:60], rate) for rate in rates)),
        "F6": lambda real, fake: stats.ks_2samp(real, fake, method="asymp").statistic,
        "P4": lambda x: stats.pareto.fit(x, floc=0, fscale=1)[0],
    }
    for name, reference in references.items():
        assert get_exercise(name).mark(reference).outcome == "right", name


def compute_feedback_figures():
    eruptions = load_table("old_faithful")["eruption_min"]
    miss_probability = 229 / 576
    clean_trial_count = next(n for n in range(10**4) if stats.binom.pmf(0, n, 0.001) < 0.05)
    return [
        ("B3", f"{535 / 576:.3f}"),
        ("C2", f"{get_exercise('C2').answer / 0.61:.0%}"),
        ("C6", f"{math.sqrt(537 / 576 / 576):.3f}"),
        ("C6", f"{math.sqrt((1 - miss_probability) / miss_probability / 576):.3f}"),
        ("D2", f"{stats.binom.pmf(0, 998, 0.001):.0%}"),
        ("D2", f"{clean_trial_count:,}"),
        ("D3", f"{stats.binom.sf(59, 100, 0.5):.4f}"),
        ("D3", f"{stats.norm.sf(2):.4f}"),
        ("D4", f"{1 - stats.binom.cdf(17, 45, 215 / 810) ** 18:.2f}"),
        ("E2", f"1/{round(14 / 119 / (15 / 10119), -1):.0f}"),
        ("P5", f"{1 - get_exercise('P5').answer:.2f}"),
        ("P6", f"{60 * get_exercise('P6').answer:.0f} seconds"),
        ("P6", f"{60 * eruptions.std(ddof=0):.0f} seconds"),
    ]


@pytest.mark.parametrize(("name", "figure"), compute_feedback_figures())
def test_feedback_quotes_computed_figure(name, figure):
    assert figure in get_exercise(name).lesson


def test_feedback_inequalities_hold():
    log_likelihood = get_exercise("C3")
    assert log_likelihood.answer(*log_likelihood.cases[1]) > 0
    assert stats.norm.sf(get_exercise("A6").answer) < 1e-40
    assert "10⁻⁴⁰" in get_exercise("A6").lesson
