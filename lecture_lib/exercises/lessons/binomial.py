"""The exercises of lesson D."""

import numpy as np

from lecture_lib import Binomial, Exercise, Normal, Poisson, le_cam, load_table

_sixes = Binomial(12, 1 / 6)
_approximation = Normal(50, 25)
_batter = Binomial.fit(load_table("efron_morris_batting")["first_hits"], trials=45)


def _compute_distance(n: int, rate: float) -> float:
    return le_cam(np.full(n, rate / n)).distance


EXERCISES = {
    "D1": Exercise(
        answer=_sixes.pmf(2),
        mistakes={
            "That is one order of the dice. Multiply by the number of ways to choose the two.": (
                (1 / 6) ** 2 * (5 / 6) ** 10
            ),
            "You left out the ten dice that must not show a six.": 66 / 36,
            "That is the probability of two or more sixes.": _sixes.sf(1),
            "That is the probability of at most two sixes.": _sixes.cdf(2),
            "That counts fives as well, as Weldon did. Here p is 1/6.": Binomial(12, 1 / 3).pmf(2),
        },
        lesson="Two is the mean and the likeliest count, yet most throws give something else.",
        hint="Each die is a coin whose heads is a six. Find $n$, $p$ and $k$.",
        solution=r"""
            The count is Binomial$(12, 1/6)$, and $\binom{12}{2} = 66$ pairs can be the sixes.

            ```python
            two_sixes = math.comb(12, 2) * (1 / 6) ** 2 * (5 / 6) ** 10
            check("D1", two_sixes)
            ```
            """,
    ),
    "D2": Exercise(
        answer=998,
        mistakes={
            "You added one imaginary trial. Laplace adds two: a failure and a success.": 999,
            "That solves 1/n = 0.001. Laplace's denominator is n + 2.": 1000,
            "That is maximum likelihood, which says 0 after a single success.": 1,
        },
        lesson="That is an estimate, not a guarantee: a parachute that fails once in 1,000 passes "
        "998 trials 37% of the time. To put the failure rate under 0.001 with 95% confidence takes "
        "about 3,000 clean trials, since 0.999ⁿ first falls below 0.05 at n = 2,995.",
        hint="Call a failure heads. What is Laplace's estimate with $k = 0$?",
        solution=r"""
            With no failure in $n$ trials the estimate is $1/(n + 2)$, so we need $n + 2 \ge 1000$.

            ```python
            openings = 1000 - 2
            check("D2", openings)
            ```
            """,
    ),
    "D3": Exercise(
        answer=_approximation.sf(59.5),
        tolerance=5e-5,
        mistakes={
            "That has no continuity correction. The bar for 60 starts at 59.5.": _approximation.sf(
                60
            ),
            "You used 60.5, which leaves out the bar for 60. Start at 59.5.": _approximation.sf(
                60.5
            ),
            "That is the exact binomial answer. Now find the normal's.": Binomial(100, 0.5).sf(59),
            "You divided by the variance, 25. Divide by its square root.": (
                Normal(50, 25**2).sf(59.5)
            ),
            "`Normal` takes the variance, 25, and you gave it σ.": Normal(50, 5).sf(59.5),
            "That is the probability of fewer than 60 heads.": _approximation.cdf(59.5),
        },
        lesson="The exact answer is 0.0284; without the correction you would get 0.0228.",
        hint="Sketch the bars for 59, 60 and 61. Where does the first one that you want begin?",
        solution="""
            The mean is 50 and the variance 25. The bars from 60 on begin at 59.5.

            ```python
            sixty_or_more = 1 - Normal(50, 25).cdf(59.5)
            check("D3", sixty_or_more)
            ```
            """,
    ),
    "D4": Exercise(
        answer=_batter.sf(17),
        mistakes={
            "That is more than 18 hits. Include 18 itself.": _batter.sf(18),
            "That is exactly 18 hits. Add the rest of the tail.": _batter.pmf(18),
            "That is the fitted p. Now use it to find the probability.": _batter.p,
            "You fitted Clemente alone. Fit one p to all 18 players.": Binomial(45, 0.4).sf(17),
        },
        lesson="That is rare for a given player, but the best of 18 equal players does as well "
        "with probability 0.46. Lesson F returns to these batters.",
        hint="""
            Each player is one observation of 45 trials. `model.sf(k)` is the probability of *more*
            than `k`.
            """,
        solution="""
            ```python
            hits = load_table("efron_morris_batting")["first_hits"]
            model = Binomial.fit(hits, trials=45)
            as_good = model.pmf(np.arange(18, 46)).sum()
            check("D4", as_good)
            ```
            """,
    ),
    "D5": Exercise(
        answer=lambda k, n, size: 1 - (1 - k / n) ** (1 / size),
        cases=[(12, 50, 10), (3, 40, 5), (30, 40, 2), (7, 20, 1), (0, 25, 8)],
        mistakes={
            "That estimates the probability that a batch is positive. Solve for one person's p.": (
                lambda k, n, size: k / n
            ),
            "That allows only one carrier in a positive batch. There may be more.": (
                lambda k, n, size: k / (n * size)
            ),
            "That is the probability that a person is clear, 1 − p.": (
                lambda k, n, size: (1 - k / n) ** (1 / size)
            ),
            "You made a batch positive only when all its members are. One is enough.": (
                lambda k, n, size: (k / n) ** (1 / size)
            ),
        },
        lesson="This is the invariance of maximum likelihood: the MLE of a function of a "
        "parameter is that function of the parameter's MLE.",
        hint="""
            A batch is negative only if all its members are clear. So each batch is a coin: write
            its probability $q$ of being positive in terms of $p$. Which $q$ maximises the
            likelihood?
            """,
        solution=r"""
            **Step 1: the likelihood.** A batch of $m$ is positive with probability
            $q = 1 - (1 - p)^m$, so $L = \binom{n}{k} q^k (1 - q)^{n - k}$.

            **Step 2: the logarithm.** $\ell = \ln\binom{n}{k} + k \ln q + (n - k)\ln(1 - q)$.

            **Step 3: the maximum.** This peaks at $q = k/n$. As $p$ rises from 0 to 1 so does $q$,
            so just one $p$ gives that peak: $\hat p = 1 - (1 - k/n)^{1/m}$.

            ```python
            def carrier_share(k, n, size):
                return 1 - (1 - k / n) ** (1 / size)

            check("D5", carrier_share)
            ```
            """,
    ),
    "D6": Exercise(
        answer=_compute_distance,
        cases=[(1, 0.1), (4, 2.0), (10, 3.0), (100, 1.0)],
        mistakes={
            "You stopped at k = n. The Poisson has probability beyond n: add its tail.": (
                lambda n, rate: _compute_distance(n, rate) - Poisson(rate).sf(n)
            ),
            "That is half the sum, the total variation distance.": (
                lambda n, rate: _compute_distance(n, rate) / 2
            ),
            "That is the bound, not the distance itself.": lambda n, rate: 2 * rate**2 / n,
        },
        lesson="Compare each result with its bound, 2λ²/n.",
        hint="""
            Beyond $k = n$ the binomial probabilities are 0, so the absolute differences there add
            up to the Poisson's tail probability.
            """,
        solution="""
            ```python
            def poisson_distance(n, rate):
                k = np.arange(n + 1)
                coins, limit = Binomial(n, rate / n).pmf(k), Poisson(rate).pmf(k)
                return np.abs(coins - limit).sum() + (1 - limit.sum())

            check("D6", poisson_distance)
            ```
            """,
    ),
}
