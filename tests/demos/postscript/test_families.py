"""The Gamma, Beta and Dirichlet explorers, and what the postscript states about the families."""

import re

import numpy as np
import pytest
from scipy import special, stats

from lecture_lib import Beta, Dirichlet, Gamma, load_table
from lecture_lib.demos.postscript import beta_gasoline, dirichlet_lavas, gamma_ozone
from lecture_lib.demos.postscript.families import sample_dirichlet
from lecture_lib.launch.lessons import find_lesson, read_lesson
from tests.support.prose import assert_lesson_states, parse_decimals, read_prose

OZONE = load_table("new_york_ozone")["ozone_ppb"].to_numpy(float)
YIELDS = load_table("prater_gasoline")["yield_fraction"].to_numpy()
LAVAS = load_table("skye_lavas").to_numpy() / 100


def get_log_likelihood(explorer, **values):
    return parse_decimals(explorer.frame(**values).readout.partition("log-likelihood")[2])[0]


def test_family_explorers_log_likelihoods_match_scipy():
    actual = [
        get_log_likelihood(gamma_ozone(), shape=0.5, rate=0.15),
        get_log_likelihood(beta_gasoline(), alpha=15, beta=0.3),
        get_log_likelihood(dirichlet_lavas(), alkali=0.3, iron=7, magnesium=20),
    ]
    expected = [
        stats.gamma.logpdf(OZONE, 0.5, scale=1 / 0.15).sum(),
        stats.beta.logpdf(YIELDS, 15, 0.3).sum(),
        stats.dirichlet.logpdf(LAVAS.T, [0.3, 7, 20]).sum(),
    ]
    assert actual == pytest.approx(expected, abs=0.05)


def test_family_explorers_best_fits_match_reference():
    assert "−541.5 for the best, Gamma(1.7, 0.0403)" in gamma_ozone().frame(show_best=True).readout
    assert "28.4 for the best, Beta(2.46, 10.1)" in beta_gasoline().frame(show_best=True).readout
    assert "the best is 45.9" in dirichlet_lavas().frame().readout


def test_gamma_fit_change_of_unit_changes_only_rate():
    billion, million = Gamma.fit(OZONE), Gamma.fit(OZONE / 1000)
    assert (million.shape, million.rate) == pytest.approx((billion.shape, 1000 * billion.rate))


def test_gamma_fit_ozone_mean_is_more_precise_than_either_parameter():
    fit = Gamma.fit(OZONE)
    errors = fit.standard_errors(OZONE.size)
    relative_error = np.sqrt(fit.variance / OZONE.size) / fit.mean
    assert relative_error < min(errors["shape"] / fit.shape, errors["rate"] / fit.rate)


def test_beta_gasoline_fixed_mean_log_likelihood_rises_then_falls():
    explorer = beta_gasoline()
    wide, best, narrow = (get_log_likelihood(explorer, alpha=a, beta=4 * a) for a in (1, 2.5, 3.7))
    assert wide < best > narrow


def test_sample_dirichlet_marginals_are_beta():
    alpha = (0.3, 9.8, 3.4)
    for a, proportions in zip(alpha, sample_dirichlet(alpha).T, strict=True):
        assert stats.kstest(proportions, stats.beta(a, sum(alpha) - a).cdf).pvalue > 0.01


def test_lesson_dirichlet_correlation_matches_scipy():
    covariance = stats.dirichlet(Dirichlet.fit(LAVAS).alpha).cov()
    expected = covariance[1, 2] / np.sqrt(covariance[1, 1] * covariance[2, 2])
    cells = read_lesson(find_lesson("postscript")).cells
    printed = "".join(output.get("text", "") for c in cells for output in c.get("outputs", []))
    assert f"Dirichlet {expected:+.2f}" in printed
    assert_lesson_states("postscript", f"{np.corrcoef(LAVAS.T)[1, 2]:+.2f}")


def evaluate_latex(formula, variables):
    """Evaluate one entry of the lesson's table of exponential families, as a flat array."""
    for pattern, replacement in [
        (r"\\binom\{N\}\{x\}", "comb(N, x)"),
        (r"\(x_1! \\cdots x_k!\)", "prod(factorial(counts))"),
        (r"(\w)!", r"factorial(\1)"),
        (r"\\sqrt\{(.*?)\}", r"(\1)^0.5"),
        (r"\\sum_j (\\ln \\Gamma\(\\alpha_j\))", r"sum(\1)"),
        (r"\\ln (\\Gamma\(.*?\)|[\\\w]+)", r"\\ln(\1)"),
        (r"(?<=[\w)]) ?(?=\\)", "*"),
        (r"\\lambda", "rate"),
        (r"\\", ""),
        (r"\^", "**"),
    ]:
        formula = re.sub(pattern, replacement, formula)
    functions = {
        "ln": np.log,
        "Gamma": special.gamma,
        "comb": special.comb,
        "factorial": special.factorial,
        "prod": np.prod,
        "pi": np.pi,
    }
    return np.hstack(eval(f"[{formula}]", functions | variables))


COUNTS, P, ALPHA = np.array([2, 1, 4]), np.array([0.2, 0.3, 0.5]), np.array([1.5, 2.5, 4])


@pytest.mark.parametrize(
    ("family", "variables", "expected"),
    [
        ("Normal", {"x": 0.3, "mu": 2, "sigma": 3}, stats.norm.pdf(0.3, 2, 3)),
        ("Poisson", {"x": 3, "rate": 2.5}, stats.poisson.pmf(3, 2.5)),
        ("Binomial", {"x": 3, "N": 7, "p": 0.2}, stats.binom.pmf(3, 7, 0.2)),
        (
            "Multinomial",
            {"counts": COUNTS, "x_j": COUNTS[:2], "p_j": P[:2], "p_k": P[2], "N": 7},
            stats.multinomial.pmf(COUNTS, 7, P),
        ),
        ("Gamma", {"x": 0.3, "a": 2.5, "b": 4}, stats.gamma.pdf(0.3, 2.5, scale=1 / 4)),
        ("Beta", {"x": 0.3, "alpha": 2.5, "beta": 4}, stats.beta.pdf(0.3, 2.5, 4)),
        ("Dirichlet", {"x_j": P, "alpha_j": ALPHA, "alpha_0": 8}, stats.dirichlet.pdf(P, ALPHA)),
    ],
)
def test_lesson_exponential_family_table_gives_scipy_density(family, variables, expected):
    row = re.search(rf"^\| {family} \|.*", read_prose("postscript"), re.MULTILINE)[0]
    t, eta, a, h = (evaluate_latex(entry, variables) for entry in re.findall(r"\$(.*?)\$", row))
    assert (h * np.exp(eta @ t - a)).item() == pytest.approx(expected)


def test_gamma_and_beta_fits_match_mean_logarithm_by_integration():
    gamma, beta = Gamma.fit(OZONE), Beta.fit(YIELDS)
    expected = stats.gamma(gamma.shape, scale=1 / gamma.rate).expect(np.log)
    assert expected == pytest.approx(np.log(OZONE).mean())
    assert stats.beta(beta.alpha, beta.beta).expect(np.log) == pytest.approx(np.log(YIELDS).mean())


def test_lesson_worked_moments_and_losses_match_scipy():
    gamma = stats.gamma(4, scale=1 / 0.06)
    best, shape_only, both = (
        stats.gamma.logpdf(OZONE, a, scale=1 / b).sum()
        for a, b in [(1.7, 0.04), (2, 0.04), (2, 0.047)]
    )
    assert_lesson_states(
        "postscript",
        f"4/0.06 = {gamma.mean():.1f}",
        f"2/0.06 = {gamma.std():.1f}",
        f"0.16/6 = {stats.beta.var(1, 4):.3f}",
        f"0.16/13.5 = {stats.beta.var(2.5, 10):.3f}",
        f"loses {best - shape_only:.1f}",
        f"loss of only {best - both:.1f}",
    )
