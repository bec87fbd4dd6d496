"""The exercises of lesson F."""

import numpy as np

from lecture_lib import Exercise, load_table
from lecture_lib.exercises.answers import Numbers

_waits = np.array([1.0, 2.5, 3.0, 11.5])
_light = load_table("michelson_light")
_speeds = _light["speed_km_s"].to_numpy()
_residuals = _speeds - _light.groupby("experiment")["speed_km_s"].transform("mean").to_numpy()
_sum_of_squares, _run_count, _experiment_count = (
    _residuals @ _residuals,
    _speeds.size,
    _light["experiment"].nunique(),
)


def _compute_bias(n: int, divisor: float) -> float:
    return (n - 1) / divisor - 1


def _compute_variance(n: int, divisor: float) -> float:
    return 2 * (n - 1) / divisor**2


def _subtract_cdfs(real: Numbers, fake: Numbers, thresholds: Numbers) -> Numbers:
    column = thresholds[:, None]
    return np.asarray((real <= column).mean(axis=1) - (fake <= column).mean(axis=1))


def _subtract_cdfs_everywhere(real: Numbers, fake: Numbers) -> Numbers:
    return _subtract_cdfs(real, fake, np.append(real, fake))


EXERCISES = {
    "F1": Exercise(
        answer={"by_moments": 2 * _waits.mean(), "by_likelihood": _waits.max()},
        mistakes={
            "Those are the right two, in the wrong order.": (_waits.max(), 2 * _waits.mean()),
            "The mean of the data estimates θ/2, not θ.": (_waits.mean(), _waits.max()),
            "The likelihood does not peak at the mean here. Which is the smallest possible θ?": (
                2 * _waits.mean(),
                _waits.mean(),
            ),
            "You corrected the bias. Maximum likelihood itself does not.": (
                2 * _waits.mean(),
                _waits.max() * (1 + 1 / _waits.size),
            ),
        },
        lesson="Under the moment estimate, θ = 9, your wait of 11.5 minutes would be impossible.",
        hint=r"""
            The model's mean is $\theta/2$. The likelihood $\theta^{-n}$ falls as $\theta$ grows,
            and is 0 if any wait exceeds $\theta$.
            """,
        solution="""
            ```python
            waits = np.array([1.0, 2.5, 3.0, 11.5])
            by_moments, by_likelihood = 2 * waits.mean(), waits.max()
            check("F1", (by_moments, by_likelihood))
            ```
            """,
    ),
    "F2": Exercise(
        answer=(7 + 3 - 1) / (9 + 3 + 5 - 2),
        mistakes={
            "That is the posterior mean. The MAP estimate is the posterior mode.": (7 + 3)
            / (9 + 3 + 5),
            "That is maximum likelihood, which ignores the prior.": 7 / 9,
            "You added the heads to β. They go with α, and the tails with β.": 11 / 15,
            "You added all 9 tosses to β. It gets only the tails.": 9 / 22,
        },
        lesson="It lies between the prior's mode, 1/3, and the data's 7/9.",
        hint=r"Add the heads to $\alpha$ and the tails to $\beta$. Then find that Beta's mode.",
        solution=r"""
            The posterior is Beta(3 + 7, 5 + 2), proportional to $p^9 (1-p)^6$.

            ```python
            peak = 9 / (9 + 6)
            check("F2", peak)
            ```
            """,
    ),
    "F3": Exercise(
        answer=lambda n, divisor: _compute_variance(n, divisor) + _compute_bias(n, divisor) ** 2,
        cases=[(5, 5), (5, 4), (5, 6), (2, 3), (20, 12.5)],
        mistakes={
            "That is the variance alone. Add the squared bias.": _compute_variance,
            "That is the squared bias alone. Add the variance.": lambda n, d: (
                _compute_bias(n, d) ** 2
            ),
            "The bias must be squared.": lambda n, d: _compute_variance(n, d) + _compute_bias(n, d),
            "Dividing S by d divides its variance by d², not by d.": (
                lambda n, d: d * _compute_variance(n, d) + _compute_bias(n, d) ** 2
            ),
        },
        lesson="For normal data the divisor with the least mean squared error is neither n nor "
        "n − 1, but n + 1.",
        hint=r"With $\sigma = 1$, $S$ has mean $n - 1$ and variance $2(n-1)$. Now scale by $1/d$.",
        solution=r"""
            $$\text{MSE} = \frac{2(n-1)}{d^2} + \Big(\frac{n-1}{d} - 1\Big)^2
            = \frac{n^2 - 1}{d^2} - \frac{2(n-1)}{d} + 1 .$$

            This is a parabola in $1/d$, least at $d = n + 1$.

            ```python
            def mean_squared_error(n, divisor):
                return 2 * (n - 1) / divisor**2 + ((n - 1) / divisor - 1) ** 2

            check("F3", mean_squared_error)
            ```
            """,
    ),
    "F4": Exercise(
        answer=lambda true, rate: true * np.log(true / rate) - true + rate,
        cases=[(4.0, 2.0), (2.0, 4.0), (3.87, 3.87), (0.5, 6.0)],
        mistakes={
            "The arguments are swapped. The expectation is under the true rate.": (
                lambda true, rate: rate * np.log(rate / true) - rate + true
            ),
            "The sign is wrong: a divergence is never negative.": (
                lambda true, rate: true * np.log(rate / true) + true - rate
            ),
            "You dropped the two exponential factors. They do not cancel.": (
                lambda true, rate: true * np.log(true / rate)
            ),
        },
        lesson="For large n, this is how much log-likelihood the wrong rate loses to the true one "
        "per observation. It is 0 only where the two rates are equal.",
        hint=r"In the ratio of the two mass functions $k!$ cancels. Then use $E[X] = \lambda^*$.",
        solution=r"""
            The logarithm of the ratio at $X$ is $X \ln(\lambda^*/\lambda) - \lambda^* + \lambda$,
            and $X$ has mean $\lambda^*$.

            ```python
            def divergence(true_rate, rate):
                return true_rate * np.log(true_rate / rate) - true_rate + rate

            check("F4", divergence)
            ```
            """,
    ),
    "F5": Exercise(
        answer=_sum_of_squares / (_run_count - _experiment_count),
        mistakes={
            "That is maximum likelihood, with divisor n. Subtract 1 for each fitted mean.": (
                _sum_of_squares / _run_count
            ),
            "You subtracted 1 from n, but five means were fitted.": _sum_of_squares
            / (_run_count - 1),
            "You used one mean for all the runs. Give each experiment its own.": (
                _speeds.var(ddof=1)
            ),
            "That is the variance about one overall mean, with divisor n.": _speeds.var(),
            "That is σ, not σ².": np.sqrt(_sum_of_squares / (_run_count - _experiment_count)),
        },
        lesson="Maximum likelihood would be 5% lower, however many such experiments were added.",
        hint=r"One experiment's sum of squares about its own mean has expectation $19\sigma^2$.",
        solution=r"""
            The five sums of squares together have expectation $5 \times 19\sigma^2$.

            ```python
            light = load_table("michelson_light")
            means = light.groupby("experiment")["speed_km_s"].transform("mean")
            noise = ((light["speed_km_s"] - means) ** 2).sum() / (100 - 5)
            check("F5", noise)
            ```
            """,
    ),
    "F6": Exercise(
        answer=lambda real, fake: np.abs(_subtract_cdfs_everywhere(real, fake)).max(),
        cases=[
            (np.array([1.0, 2, 3, 7]), np.array([2.5, 4, 5])),
            (np.array([5.0, 4, 9]), np.array([3.0, 1, 6, 2])),
            (np.array([1.0, 1, 2]), np.array([2.0, 1, 1])),
        ],
        mistakes={
            "The critic may guess either way round: take the absolute difference.": (
                lambda real, fake: _subtract_cdfs_everywhere(real, fake).max()
            ),
            "You tried only the real values as thresholds. Try the fake ones too.": (
                lambda real, fake: np.abs(_subtract_cdfs(real, fake, real)).max()
            ),
            "You tried only the fake values as thresholds. Try the real ones too.": (
                lambda real, fake: np.abs(_subtract_cdfs(real, fake, fake)).max()
            ),
        },
        lesson="This is the two-sample Kolmogorov–Smirnov statistic. It needs no density, so it "
        "can be computed for any model that can be simulated.",
        hint="""
            Both empirical CDFs are step functions, so their difference changes only at a value of
            either sample.
            """,
        solution="""
            ```python
            def sample_advantage(real, fake):
                thresholds = np.append(real, fake)
                return max(abs(np.mean(real <= t) - np.mean(fake <= t)) for t in thresholds)

            check("F6", sample_advantage)
            ```
            """,
    ),
}
