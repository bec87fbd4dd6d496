"""The exercises of the lesson on choosing a model."""

import numpy as np
from scipy.special import chdtrc

from lecture_lib import Exercise

_MATRICES = [[[4, 2], [2, 5]], [[50, -28], [-28, 17]], [[9, 1, 0], [1, 4, 2], [0, 2, 3]]]

EXERCISES = {
    "M1": Exercise(
        answer=4**2 / (10.4 - 4),
        mistakes={
            "You divided μ² by the whole variance. Subtract the Poisson's part, μ, first.": 16
            / 10.4,
            "That is 1/r. The extra variance is μ² divided by r.": 6.4 / 16,
            "That is the variance over the mean, which is 1 + μ/r.": 10.4 / 4,
        },
        lesson="The smaller the size, the more the rate differs from person to person.",
        hint=r"Solve $\mu + \mu^2/r = 10.4$ for $r$.",
        solution="""
            A Poisson would explain a variance of 4, which leaves 6.4 for $\\mu^2/r$.

            ```python
            size = 4**2 / (10.4 - 4)
            check("M1", size)
            ```
            """,
    ),
    "M2": Exercise(
        answer=chdtrc(1, 3.2) / 2,
        mistakes={
            "The Poisson lies on the boundary of the larger family: halve this.": chdtrc(1, 3.2),
            "The statistic is twice the gain in log-likelihood.": chdtrc(1, 1.6) / 2,
            "Double the gain to get the statistic, and halve its tail area.": chdtrc(1, 1.6),
        },
        lesson="Without the halving, the test would have missed this overdispersion at 0.05.",
        hint="Double the gain. Then recall what the boundary does to the chi-square distribution.",
        solution="""
            The statistic is $2 \\times 1.6 = 3.2$, and the boundary halves its tail area.

            ```python
            p_value = chi2.sf(2 * 1.6, df=1) / 2
            check("M2", p_value)
            ```
            """,
    ),
    "M3": Exercise(
        answer=(2 * 5 + 2 * 208.1) - (2 * 2 + 2 * 210.4),
        mistakes={
            "That leaves out the penalty of 2 for each parameter.": 2 * (208.1 - 210.4),
            "AIC doubles the log-likelihood as well as the number of parameters.": 6 - 2.3,
            "The penalty is 2 for each parameter, not 1.": 3 - 4.6,
            "That is the Gamma's AIC minus the mixture's.": -1.4,
        },
        lesson="AIC prefers the Gamma, but so small a difference is weak evidence.",
        hint="The mixture has two means, two variances and one free weight.",
        solution="""
            The mixture gains 2.3, which is less than its three further parameters cost.

            ```python
            difference = (2 * 5 - 2 * -208.1) - (2 * 2 - 2 * -210.4)
            check("M3", difference)
            ```
            """,
    ),
    "M4": Exercise(
        answer=lambda matrix: np.sqrt(np.diag(np.linalg.inv(matrix))),
        cases=[(np.array(matrix, float),) for matrix in _MATRICES],
        mistakes={
            "That treats the other parameters as known. Invert the whole matrix first.": (
                lambda matrix: 1 / np.sqrt(np.diag(matrix))
            ),
            "Those are the variances. Take their square roots.": (
                lambda matrix: np.diag(np.linalg.inv(matrix))
            ),
        },
        lesson="The two rules agree only when the entries off the diagonal are 0.",
        hint="`np.linalg.inv` inverts a matrix, and `np.diag` gives its diagonal.",
        solution="""
            The inverse is the covariance matrix, whose diagonal holds the variances.

            ```python
            def compute_standard_errors(information):
                return np.sqrt(np.diag(np.linalg.inv(information)))


            check("M4", compute_standard_errors)
            ```
            """,
    ),
    "M5": Exercise(
        answer=5 / (25 + 3 * 10),
        mistakes={
            "That drops the three pumps that lasted longest, so the rate is too high.": 5 / 25,
            "That counts the three working pumps as failures at 10 months.": 8 / 55,
            "That is the mean lifetime. The rate is its reciprocal.": 55 / 5,
        },
        lesson="The estimate is the number of failures over the total time under observation.",
        hint=r"A failure at $x$ gives the factor $b e^{-bx}$, and a working pump $e^{-10b}$.",
        solution="""
            The log-likelihood is $5 \\ln b - 55 b$, whose derivative is 0 at $b = 5/55$.

            ```python
            failure_rate = 5 / (2 + 3 + 5 + 7 + 8 + 3 * 10)
            check("M5", failure_rate)
            ```
            """,
    ),
}
