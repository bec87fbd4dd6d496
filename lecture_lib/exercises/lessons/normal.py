"""The exercises of lesson A."""

import math

from lecture_lib import Exercise, Normal, load_table

_phi = Normal(0, 1).cdf
_scores = Normal(50, 16)
_children = load_table("galton_heights")
_heights, _is_female = _children["height_in"], _children["sex"] == "female"
_daughters = Normal.fit(_heights[_is_female])
_times = load_table("newcomb_light")["deviation_ns"].to_numpy()
_positive_times = _times[_times > 0]
_positive_fit = Normal.fit(_positive_times)
_deviation = _positive_fit.mean - _times.min()


def _compute_distance(model: Normal) -> float:
    return float((model.mean - _times.min()) / model.sd)


EXERCISES = {
    "A1": Exercise(
        answer=_scores.sf(56),
        mistakes={
            "You divided by σ², not σ. The 16 in N(50, 16) is the variance.": _phi(-6 / 16),
            "That is the probability of 56 or less. Subtract it from 1.": _scores.cdf(56),
            "That is both tails. Only the upper one is asked for.": 2 * _scores.sf(56),
            "That is the band within 1.5σ of the mean. You want one tail outside it.": (
                1 - 2 * _scores.sf(56)
            ),
            "That is the density at 56, a height. A probability is an area.": _scores.pdf(56),
            "That is z. Now find the area beyond it.": 1.5,
        },
        lesson="Only z matters: every normal distribution has this probability of a value more "
        "than 1.5 standard deviations above its mean.",
        hint="How many standard deviations above the mean is 56? `Normal(0, 1).cdf` is Φ.",
        solution=r"""
            $\sigma = \sqrt{16} = 4$, so $z = (56 - 50)/4 = 1.5$ and the tail is $1 - \Phi(1.5)$.

            ```python
            above = 1 - Normal(0, 1).cdf((56 - 50) / 4)
            check("A1", above)
            ```
            """,
    ),
    "A2": Exercise(
        answer=1 - 1 / 9,
        mistakes={
            "You added standard deviations. It is variances that add, so square first.": 2 / 3,
            "That is the first step's variance. Divide it by the total.": 1 / 9,
            "That is the total variance. What fraction of it is the first step's?": 1 / 8,
            "That is the fraction for steps that halve. These shrink by a factor of 3.": 3 / 4,
            "It would vanish if the total variance grew without bound, but the total converges.": 0,
        },
        lesson="One step keeps 8/9 of the variance however many are added, so Lindeberg's "
        "condition fails and the sum does not become normal.",
        hint="A step of ±a has variance a². Add up the geometric series of the variances.",
        solution=r"""
            The variances $9^{-i}$ add up to $\frac{1/9}{1 - 1/9} = 1/8$, and the first is $1/9$.

            ```python
            share = (1 / 9) / (1 / 8)
            check("A2", share)
            ```
            """,
    ),
    "A3": Exercise(
        answer=lambda variance: 3 * variance**2,
        cases=[(2.0,), (1.0,), (0.25,), (10.0,)],
        mistakes={
            "That is the square of the variance. The mean of a square is more than the square of "
            "the mean.": lambda variance: variance**2,
            "The argument is σ², not σ, so σ⁴ is its square.": lambda variance: 3 * variance**4,
            "The units are wrong: a fourth power scales as σ⁴.": lambda variance: 3 * variance,
            "That is E[Z⁴]. Now put X − μ = σZ.": lambda variance: 3,
        },
        lesson="The ratio to σ⁴, the kurtosis, is 3 for every normal. Heavy tails raise it.",
        hint=r"""
            Find $E[Z^4]$ first. Write $z^4 \varphi(z)$ as $-z^3 \varphi'(z)$ and integrate by
            parts, as for the variance.
            """,
        solution=r"""
            $$E[Z^4] = -\int z^3 \varphi'(z)\,dz = 3 \int z^2 \varphi(z)\,dz = 3,$$

            since $z^3 \varphi(z)$ vanishes at both ends. Then $X - \mu = \sigma Z$ gives
            $3\sigma^4$.

            ```python
            def fourth_moment(variance):
                return 3 * variance**2

            check("A3", fourth_moment)
            ```
            """,
    ),
    "A4": Exercise(
        answer=lambda limit, n, mean, sd: Normal(n * mean, n * sd**2).sf(limit),
        cases=[(1000, 12, 75, 15), (380, 100, 3.5, 1.7), (-5, 40, 0, 2)],
        mistakes={
            "You added the standard deviations. Variances add, so the sum's sd is σ√n.": (
                lambda limit, n, mean, sd: _phi((n * mean - limit) / (n * sd))
            ),
            "You used σ where σ² belongs: the sum's variance is nσ².": (
                lambda limit, n, mean, sd: Normal(n * mean, n * sd).sf(limit)
            ),
            "You gave `Normal` the sum's standard deviation. It takes the variance.": (
                lambda limit, n, mean, sd: Normal(n * mean, math.sqrt(n) * sd).sf(limit)
            ),
            "You used the standard deviation of one term. The sum's is √n times as large.": (
                lambda limit, n, mean, sd: _phi((n * mean - limit) / sd)
            ),
            "That is the probability of staying under the limit.": (
                lambda limit, n, mean, sd: Normal(n * mean, n * sd**2).cdf(limit)
            ),
        },
        lesson="The formula needs only the mean and the variance of one term. Its accuracy depends "
        "on n and on how skewed the terms are, and is worst far out in the tail.",
        hint="Find the mean and the variance of the sum, and take the normal that has them.",
        solution=r"""
            The sum has mean $n\mu$ and variance $n\sigma^2$, and is nearly normal for large $n$.

            ```python
            def chance_over(limit, n, mean, sd):
                return 1 - Normal(n * mean, n * sd**2).cdf(limit)

            check("A4", chance_over)
            ```
            """,
    ),
    "A5": Exercise(
        answer=_daughters,
        tolerance=0.005,
        alternatives={
            "Your variance has divisor n − 1. `Normal.fit` divides by n, and lessons C and F "
            "compare the two.": (_daughters.mean, _heights[_is_female].var(ddof=1)),
        },
        mistakes={
            "The second number is σ, not σ².": (_daughters.mean, _daughters.sd),
            "The mean comes first, then the variance.": (_daughters.variance, _daughters.mean),
            "The second number is a standard deviation. Square it to get σ².": (
                _daughters.mean,
                _heights[_is_female].std(ddof=1),
            ),
            "That is for sons and daughters together. Select the daughters.": Normal.fit(_heights),
            "Those are the sons.": Normal.fit(_heights[~_is_female]),
        },
        lesson="With the sons included the variance more than doubles, because the two groups "
        "have different means.",
        hint='The daughters are the rows where `sex` is `"female"`. Their column is `height_in`.',
        solution="""
            ```python
            children = load_table("galton_heights")
            model = Normal.fit(children["height_in"][children["sex"] == "female"])
            mean_and_variance = model.mean, model.variance
            check("A5", mean_and_variance)
            ```
            """,
    ),
    "A6": Exercise(
        answer=_compute_distance(_positive_fit),
        tolerance=0.05,
        alternatives={
            "Your σ has divisor n − 1. `Normal.fit` divides by n, which gives 14.2.": (
                _deviation / _positive_times.std(ddof=1)
            ),
        },
        mistakes={
            "You kept the outliers in the fit. They inflate σ, and so look less extreme.": (
                _compute_distance(Normal.fit(_times))
            ),
            "You left out only the lowest. Leave out both negative values.": (
                _compute_distance(Normal.fit(_times[_times > _times.min()]))
            ),
            "You divided by σ², not σ.": _deviation / _positive_fit.variance,
            "The question asks how far below the mean, so drop the sign.": (
                -_deviation / _positive_times.std(ddof=1)
            ),
            "That is z. The question asks how far below, so drop the sign.": -_compute_distance(
                _positive_fit
            ),
        },
        lesson="Under the fitted normal such a value has a probability below 10⁻⁴⁰. Either this "
        "timing is a blunder, or the errors have heavier tails than a normal.",
        hint="Fit to the positive values only. Then standardise the lowest of all the values.",
        solution="""
            ```python
            times = load_table("newcomb_light")["deviation_ns"]
            model = Normal.fit(times[times > 0])
            distance = (model.mean - times.min()) / model.sd
            check("A6", distance)
            ```
            """,
    ),
}
