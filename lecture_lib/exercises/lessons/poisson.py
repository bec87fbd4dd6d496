"""The exercises of lesson B."""

import math

import numpy as np

from lecture_lib import Exercise, Poisson, chi_square, load_table, pool

_calls = Poisson(3 * 2)
_hits, _squares = load_table("flying_bombs").to_numpy().T
_deaths, _years = load_table("horse_kicks").to_numpy().T
_kicks = Poisson.fit(_deaths, _years)
_censored_kicks = Poisson.fit(_deaths[:4], pool(_years, last=3), open_ended=True)
_expected_kicks = _years.sum() * _kicks.cell_probabilities(3)
_rates = [(0.5,), (1.0,), (3.87,), (10.0,)]


def _compute_p_value(observed: np.ndarray, expected: np.ndarray, fitted: int) -> float:
    return chi_square(observed, expected, fitted).p_value


def _compute_expected_counts(rate: float, total: int, last: int) -> np.ndarray:
    return total * Poisson(rate).cell_probabilities(last)


EXERCISES = {
    "B1": Exercise(
        answer=_calls.pmf(0),
        mistakes={
            "That is for one minute. The rate grows with the window: find λ for two.": math.exp(-3),
            "That is the probability of at least one call.": _calls.sf(0),
            "You doubled the probability. It is λ that doubles.": 2 * math.exp(-3),
            "That is the probability of exactly one call.": _calls.pmf(1),
        },
        lesson="The two minutes are independent, so this is the square of the one-minute value.",
        hint=r"λ is the expected count in the *whole* window. Then put $k = 0$ in the formula.",
        solution=r"""
            Two minutes bring $\lambda = 2 \times 3$ calls on average, and
            $\Pr(X = 0) = e^{-\lambda} \lambda^0 / 0! = e^{-\lambda}$.

            ```python
            silence = np.exp(-2 * 3)
            check("B1", silence)
            ```
            """,
    ),
    "B2": Exercise(
        answer=lambda rate: rate**2,
        cases=_rates,
        mistakes={
            "That is E[X²]. You still have to subtract E[X].": lambda rate: rate**2 + rate,
            "That is the variance, not E[X(X − 1)].": lambda rate: rate,
            "You put λ in place of X. The mean of a product is not the product of the means "
            "when the factors depend on each other.": lambda rate: rate * (rate - 1),
        },
        lesson="So the variance, E[X(X − 1)] + E[X] − E[X]², is λ² + λ − λ² = λ.",
        hint=r"""
            The terms for $k = 0$ and $k = 1$ vanish. In the others $k(k-1)$ cancels against $k!$.
            Take powers of $\lambda$ out until what is left is the whole mass function.
            """,
        solution=r"""
            $$E[X(X-1)] = \sum_{k \ge 2} k(k-1) \frac{e^{-\lambda}\lambda^k}{k!}
            = \lambda^2 \sum_{j \ge 0} \frac{e^{-\lambda}\lambda^j}{j!} = \lambda^2,$$

            with $j = k - 2$, since the last sum adds up all the Poisson probabilities.

            ```python
            def falling_moment(rate):
                return rate**2

            check("B2", falling_moment)
            ```
            """,
    ),
    "B3": Exercise(
        answer=Poisson.fit(_hits, _squares).rate,
        tolerance=5e-4,
        mistakes={
            "You read “5 or more” as 5. Use Clarke's total to find what that square took.": (
                np.minimum(_hits, 5) @ _squares / _squares.sum()
            ),
            "That is squares per hit. Take the reciprocal.": _squares.sum() / (_hits @ _squares),
            "That is the mean of the row of square counts. Average the hits, over all squares.": (
                _squares.sum() / 6
            ),
            "You left out the squares with no hit. A zero is an observation too.": (
                _hits @ _squares / _squares[1:].sum()
            ),
        },
        lesson="The cell “5 or more” is censored. Reading it as 5 would lose two of the hits and "
        "give 0.929, which is too low.",
        hint="The mean is all the hits over all the squares, and the question gives both.",
        solution="""
            The closed cells hold 530 hits, so the last square took 7 of the 537.

            ```python
            bomb_rate = 537 / (229 + 211 + 93 + 35 + 7 + 1)
            check("B3", bomb_rate)
            ```
            """,
    ),
    "B4": Exercise(
        answer=_compute_expected_counts,
        cases=[(1.0, 100, 2), (3.87, 2608, 9), (0.61, 200, 3)],
        mistakes={
            "Your last cell is Pr(X = last). It must hold the whole tail, Pr(X ≥ last).": (
                lambda rate, total, last: total * Poisson(rate).pmf(np.arange(last + 1))
            ),
            "Those are probabilities. Multiply them by the total.": (
                lambda rate, total, last: _compute_expected_counts(rate, 1, last)
            ),
            "The open cell is missing: there are last + 1 cells.": (
                lambda rate, total, last: _compute_expected_counts(rate, total, last)[:-1]
            ),
        },
        lesson="Its counts add up to the total, as the chi-square test needs.",
        hint="Work out the closed cells first. The open cell gets whatever probability is left.",
        solution="""
            ```python
            def expected_counts(rate, total, last):
                closed = Poisson(rate).pmf(np.arange(last))
                return total * np.append(closed, 1 - closed.sum())

            check("B4", expected_counts)
            ```
            """,
    ),
    "B5": Exercise(
        answer=_compute_p_value(pool(_years, last=3), _expected_kicks, fitted=1),
        alternatives={
            "You fitted λ to the pooled table, with its last cell censored. That is valid too.": (
                _compute_p_value(
                    pool(_years, last=3),
                    _compute_expected_counts(_censored_kicks.rate, 200, 3),
                    fitted=1,
                )
            ),
        },
        mistakes={
            "You used one degree of freedom too many. Fitting λ costs one: pass `fitted=1`.": (
                _compute_p_value(pool(_years, last=3), _expected_kicks, fitted=0)
            ),
            "That is X² itself. The question asks for its p-value.": (
                chi_square(pool(_years, last=3), _expected_kicks).statistic
            ),
            "Your fit read “3 or more” as 3. Fit λ before you pool.": (
                _compute_p_value(
                    pool(_years, last=3), _compute_expected_counts(121 / 200, 200, 3), fitted=1
                )
            ),
            "You kept the cell for 4 deaths, whose expected count is too small. Pool 3 or more.": (
                _compute_p_value(
                    _years, _compute_expected_counts(_kicks.rate, _years.sum(), 4), fitted=1
                )
            ),
        },
        lesson="The test does not reject the Poisson, so the bad years need not have had a cause. "
        "That does not prove the null hypothesis: 200 corps-years could miss modest differences in "
        "risk, and four corps of a different make-up were left out of the table.",
        hint="Fit λ to the table as it stands. Then pool the observed and the expected counts.",
        solution="""
            ```python
            kicks = load_table("horse_kicks")
            model = Poisson.fit(kicks["deaths"], counts=kicks["corps_years"])
            observed = pool(kicks["corps_years"], last=3)
            expected = observed.sum() * model.cell_probabilities(3)
            p_value = chi_square(observed, expected, fitted=1).p_value
            check("B5", p_value)
            ```
            """,
    ),
}
