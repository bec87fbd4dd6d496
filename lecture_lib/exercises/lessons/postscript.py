"""The exercises of the postscript."""

import numpy as np

from lecture_lib import Exercise, Gamma, NormalMixture, load_table
from lecture_lib.exercises.answers import Numbers

_days = load_table("new_york_ozone")
_summer = _days.loc[_days["month"].isin([7, 8]), "ozone_ppb"].to_numpy()
_geyser = load_table("old_faithful")
_waits = NormalMixture.fit(_geyser["waiting_min"], components=2)
_eruptions = NormalMixture.fit(_geyser["eruption_min"], components=2)
_densities = np.array([component.pdf(68) for component in _waits.components])
_short, _long = _waits.responsibilities([68])[0]


def _fit_beta_moments(x: Numbers, ddof: int = 0, offset: int = 1) -> dict[str, float]:
    mean = float(x.mean())
    total = mean * (1 - mean) / float(x.var(ddof=ddof)) - offset
    return {"alpha": mean * total, "beta": (1 - mean) * total}


EXERCISES = {
    "P1": Exercise(
        answer={"shape": 12**2 / 4**2, "rate": 12 / 4**2},
        mistakes={
            "Your second number is the scale, 1/b. The question asks for the rate.": (9, 4 / 3),
            "You took 4 as the variance. That is σ, not σ².": (12**2 / 4, 12 / 4),
            "The shape comes first, then the rate.": (0.75, 9),
        },
        lesson="The shape is (mean / sd)², so it depends only on the coefficient of variation.",
        hint="The mean is $a/b$ and the variance $a/b^2$. Divide one by the other.",
        solution="""
            The mean over the variance is $b$, and then $a$ is $b$ times the mean.

            ```python
            rate = 12 / 4**2
            shape_and_rate = (12 * rate, rate)
            check("P1", shape_and_rate)
            ```
            """,
    ),
    "P2": Exercise(
        answer=_fit_beta_moments,
        cases=[(np.array(x),) for x in ([0.2, 0.3, 0.7], [0.9, 0.8, 0.95, 0.6], [0.01, 0.02])],
        mistakes={
            "That uses the variance with divisor n − 1.": lambda x: _fit_beta_moments(x, ddof=1),
            "m(1 − m) / variance is α + β + 1. Subtract the 1.": lambda x: _fit_beta_moments(
                x, offset=0
            ),
            "α and β are swapped: the mean is α / (α + β).": lambda x: _fit_beta_moments(1 - x),
        },
        lesson="It needs no search, which makes it a good first guess for maximum likelihood.",
        hint=r"The variance gives you the sum $\alpha + \beta$, and the mean says how to split it.",
        solution=r"""
            From the variance $v$, the sum is $\alpha + \beta = m(1 - m)/v - 1$, and $\alpha$ is
            the fraction $m$ of it.

            ```python
            def beta_by_moments(x):
                m = np.mean(x)
                total = m * (1 - m) / np.var(x) - 1
                return m * total, (1 - m) * total

            check("P2", beta_by_moments)
            ```
            """,
    ),
    "P3": Exercise(
        answer=Gamma.fit(_summer).sf(100),
        mistakes={
            "That is for all five months. Keep the rows of months 7 and 8.": (
                Gamma.fit(_days["ozone_ppb"]).sf(100)
            ),
            "That is the probability of at most 100.": Gamma.fit(_summer).cdf(100),
            "That is the density at 100. You need the area beyond.": Gamma.fit(_summer).pdf(100),
            "That is the fit by moments. `Gamma.fit` gives maximum likelihood.": (
                Gamma.fit_moments(_summer).sf(100)
            ),
            "That is the proportion of such days in the data. Use the model.": np.mean(
                _summer > 100
            ),
        },
        lesson="That is more than twice the probability that the fit to all five months gives.",
        hint='Pick the rows with `table["month"].isin([7, 8])`. A model\'s `sf(x)` is Pr(X > x).',
        solution="""
            ```python
            table = load_table("new_york_ozone")
            summer = table[table["month"].isin([7, 8])]
            smoggy = Gamma.fit(summer["ozone_ppb"]).sf(100)
            check("P3", smoggy)
            ```
            """,
    ),
    "P4": Exercise(
        answer=lambda x: 1 / np.log(x).mean(),
        cases=[(np.array(x),) for x in ([1.2, 3.0, 1.5], [1.0, 1.1, 2.0, 40.0], [5.0, 7.0])],
        mistakes={
            "That is the mean of ln x, which estimates 1/θ.": lambda x: np.log(x).mean(),
            "Take logarithms first, and then the mean.": lambda x: 1 / np.log(x.mean()),
            "That matches the mean of x, but the sufficient statistic is ln x.": (
                lambda x: x.mean() / (x.mean() - 1)
            ),
            "Check the sign: θ is positive.": lambda x: -1 / np.log(x).mean(),
            "Each of the n incomes brings a factor θ.": lambda x: 1 / np.log(x).sum(),
        },
        lesson="Once more the fit matches a sufficient statistic: E[ln X] = 1/θ.",
        hint=r"Write $x^{-\theta}$ as $e^{-\theta \ln x}$. What are $T$, $\eta$ and $A(\eta)$?",
        solution=r"""
            The density is $x^{-1} \exp(-\theta \ln x + \ln \theta)$, so $T = \ln x$,
            $\eta = -\theta$ and $A = -\ln(-\eta)$. Then $E[T] = A'(\eta) = 1/\theta$, and that
            must equal the mean of $\ln x$.

            ```python
            def pareto_fit(x):
                return 1 / np.mean(np.log(x))

            check("P4", pareto_fit)
            ```
            """,
    ),
    "P5": Exercise(
        answer=_short,
        tolerance=0.005,
        mistakes={
            "That is the responsibility of the long component.": _long,
            "You left out the weights. Long waits are commoner to begin with.": (
                _densities[0] / _densities.sum()
            ),
            "That is the weight, the probability before the wait is seen.": _waits.weights[0],
            "Divide by the mixture's density at 68, so that the responsibilities add up to 1.": (
                _waits.weights[0] * _densities[0]
            ),
        },
        lesson="The M step counts this wait with weight 0.26 in the short component's mean and "
        "variance, and with weight 0.74 in the long one's.",
        hint="Find weight × density at 68 for each component. Divide the first by their sum.",
        solution="""
            ```python
            model = NormalMixture.fit(load_table("old_faithful")["waiting_min"], components=2)
            joint = [w * normal.pdf(68) for w, normal in zip(model.weights, model.components)]
            short = joint[0] / sum(joint)
            check("P5", short)
            ```
            """,
    ),
    "P6": Exercise(
        answer=_eruptions.components[0].sd,
        mistakes={
            "That is σ², not σ.": _eruptions.variances[0],
            "That is for the long eruptions.": _eruptions.components[1].sd,
            "That is for the waits. Fit `eruption_min`.": _waits.components[0].sd,
            "That is the standard deviation of all the eruptions together.": np.sqrt(
                _eruptions.variance
            ),
        },
        lesson="That is about 14 seconds, against 68 seconds for all the eruptions together.",
        hint="`NormalMixture.fit` puts the components in rising order of their means.",
        solution="""
            ```python
            model = NormalMixture.fit(load_table("old_faithful")["eruption_min"], components=2)
            spread = np.sqrt(model.variances[0])
            check("P6", spread)
            ```
            """,
    ),
}
