"""The exercises of lesson C."""

import math

import numpy as np

from lecture_lib import Exercise, Normal, Poisson, load_table

_pmf_at_2, _pmf_at_4 = (Poisson(rate).pmf([1, 4, 2]) for rate in (2, 4))
_ratio = _pmf_at_2.prod() / _pmf_at_4.prod()
_kicks = Poisson(122 / 200)
_kick_error = _kicks.standard_errors(200)["rate"]
_light = load_table("michelson_light")
_first = _light["speed_km_s"][_light["experiment"] == 1]
_first_fit = Normal.fit(_first)


def _compute_log_likelihood(x: np.ndarray, mean: float, variance: float) -> float:
    return Normal(mean, variance).log_likelihood(x)


def _compute_likelihood(x: np.ndarray, mean: float, variance: float) -> float:
    return float(Normal(mean, variance).pdf(x).prod())


_UNDERFLOW = "Your product underflowed to 0"

EXERCISES = {
    "C1": Exercise(
        answer=_ratio,
        mistakes={
            "That is λ = 4 against λ = 2. Take the reciprocal.": 1 / _ratio,
            "That is the logarithm of the ratio. Raise e to that power.": math.log(_ratio),
            "You added the probabilities. Independent ones multiply.": _pmf_at_2.sum()
            / _pmf_at_4.sum(),
            "That is the likelihood at λ = 2. Divide it by the one at λ = 4.": _pmf_at_2.prod(),
            "You divided the log-likelihoods. Subtract them, and raise e to that power.": (
                np.log(_pmf_at_2).sum() / np.log(_pmf_at_4).sum()
            ),
        },
        lesson="The factorials cancel. A likelihood ratio of about 3 is only weak evidence for "
        "λ = 2 over λ = 4.",
        hint="For each λ, multiply the three Poisson probabilities. Then divide.",
        solution=r"""
            The counts add up to 7, so $L(\lambda) = e^{-3\lambda} \lambda^7 / (1!\,4!\,2!)$, and
            $L(2) / L(4) = e^{6} / 2^7$.

            ```python
            ratio = np.exp(6) / 2**7
            check("C1", ratio)
            ```
            """,
    ),
    "C2": Exercise(
        answer=_kick_error,
        mistakes={
            "That is the standard deviation of one count. A mean of 200 counts varies less.": (
                math.sqrt(_kicks.rate)
            ),
            "That is the variance of the estimate. Take its square root.": _kick_error**2,
            "That is two standard errors. The question asks for one.": 2 * _kick_error,
            "That is λ/√n. The λ belongs under the root too.": _kicks.rate / math.sqrt(200),
            "You took n as 122. The observations are the corps-years, not the deaths.": (
                math.sqrt(_kicks.rate / 122)
            ),
            "That is the estimate itself. Now find its standard error.": _kicks.rate,
        },
        lesson="Divided by the estimate it is 1/√122, or 9%: the relative precision depends only "
        "on the number of events.",
        hint=r"First find $\hat\lambda$. Each corps-year is one observation.",
        solution=r"""
            Here $n = 200$, $\hat\lambda = 122/200$ and $\text{se} = \sqrt{\hat\lambda / n}$.

            ```python
            standard_error = np.sqrt(122 / 200 / 200)
            check("C2", standard_error)
            ```
            """,
    ),
    "C3": Exercise(
        answer=_compute_log_likelihood,
        cases=[
            (np.array([1.0, 2.0, 6.0]), 3.0, 4.0),
            (np.array([0.01, 0.03]), 0.0, 0.001),
            (np.linspace(35, 45, 5000), 40.0, 9.0),
        ],
        mistakes={
            f"{_UNDERFLOW}. Add logarithms, and never form the product.": (
                lambda *case: np.log(_compute_likelihood(*case))
            ),
            f"{_UNDERFLOW}, which `math.log` refuses. Add logarithms instead.": (
                lambda *case: math.log(_compute_likelihood(*case))
            ),
            "That is the likelihood. Take the logarithm of each density, and add.": (
                _compute_likelihood
            ),
            "You used the third argument as σ. It is the variance σ².": (
                lambda x, mean, variance: _compute_log_likelihood(x, mean, variance**2)
            ),
            "The constant is missing: each observation adds −½ ln 2π.": (
                lambda x, *model: (
                    _compute_log_likelihood(x, *model) + x.size * math.log(math.tau) / 2
                )
            ),
            "You counted −½ ln 2πσ² once. Each of the n observations brings one.": (
                lambda x, mean, variance: (
                    _compute_log_likelihood(x, mean, variance)
                    + (x.size - 1) * math.log(math.tau * variance) / 2
                )
            ),
            "That is −ℓ, which a minimiser needs. Change the sign.": (
                lambda *case: -_compute_log_likelihood(*case)
            ),
            "Those are the terms, one for each observation. Add them up.": (
                lambda x, mean, variance: Normal(mean, variance).log_pdf(x)
            ),
        },
        lesson="On the second input ℓ is above 0: a density, unlike a probability, can exceed 1.",
        hint="Type the formula of step 2. It has no product and no exponential in it.",
        solution="""
            ```python
            def normal_log_likelihood(x, mean, variance):
                squares = ((x - mean) ** 2).sum()
                return -x.size / 2 * np.log(2 * np.pi * variance) - squares / (2 * variance)

            check("C3", normal_log_likelihood)
            ```
            """,
    ),
    "C4": Exercise(
        answer=_first_fit.variance,
        tolerance=50,
        mistakes={
            "That is the variance with divisor n − 1, which pandas uses unless told `ddof=0`. "
            "Maximum likelihood divides by n.": _first.var(ddof=1),
            "That is σ, not σ².": _first_fit.sd,
            "That is for all 100 runs. Keep only experiment 1.": _light["speed_km_s"].var(ddof=0),
            "That is for all 100 runs, and with divisor n − 1.": _light["speed_km_s"].var(ddof=1),
            "That is the sum of the squares. Divide it by n.": _first.size * _first_fit.variance,
        },
        lesson="With only 20 runs, the choice between n and n − 1 moves the variance by 5%.",
        hint="Keep the rows whose `experiment` is 1, and average their squared deviations.",
        solution="""
            ```python
            light = load_table("michelson_light")
            speeds = light["speed_km_s"][light["experiment"] == 1]
            light_variance = ((speeds - speeds.mean()) ** 2).mean()
            check("C4", light_variance)
            ```
            """,
    ),
    "C5": Exercise(
        answer=lambda waits: 1 / waits.mean(),
        cases=[(np.array(waits),) for waits in ([1.0, 2.0, 6.0], [0.25], [0.1, 0.4, 0.2, 1.3])],
        mistakes={
            "That is the mean wait. Long waits go with a *low* rate.": lambda waits: waits.mean(),
            "You lost the n. Each wait brings a factor λ, so ℓ starts with n ln λ.": (
                lambda waits: 1 / waits.sum()
            ),
            "That averages the estimates from single waits. Maximise one ℓ for all of them.": (
                lambda waits: (1 / waits).mean()
            ),
            "A rate is positive: check the sign of the exponent.": lambda waits: -1 / waits.mean(),
        },
        lesson="The MLE is the number of events divided by the total time, as it is for a Poisson "
        "count.",
        hint=r"The product has $n$ factors $\lambda$, and the exponents add.",
        solution=r"""
            With $T = t_1 + \dots + t_n$, the likelihood is $\lambda^n e^{-\lambda T}$ and its
            logarithm is $n \ln\lambda - \lambda T$. The slope $n/\lambda - T$ is zero at
            $\hat\lambda = n / T$, and the second derivative $-n/\lambda^2$ is negative.

            ```python
            def exponential_rate(waits):
                return len(waits) / sum(waits)

            check("C5", exponential_rate)
            ```
            """,
    ),
    "C6": Exercise(
        answer=-math.log(229 / 576),
        tolerance=5e-4,
        mistakes={
            "You read “1 or more” as 1. Those squares each contribute Pr(X ≥ 1).": 347 / 576,
            "That is the fitted probability of no hit, exp(−λ). Now solve for λ.": 229 / 576,
            "You swapped the cells: exp(−λ) is the probability of *no* hit.": -math.log(347 / 576),
            "That is −λ. Change the sign.": math.log(229 / 576),
            "That is the mean of the full table, which this survey does not have.": 537 / 576,
        },
        lesson="The full table gives 0.932. Censoring loses information: the standard error rises "
        "from 0.040 to 0.051.",
        hint=r"""
            A square is untouched with probability $q = e^{-\lambda}$, and hit with probability
            $1 - q$. Maximise over $q$ first.
            """,
        solution=r"""
            With $q = e^{-\lambda}$, the log-likelihood is $229 \ln q + 347 \ln(1 - q)$. Its slope
            $229/q - 347/(1 - q)$ is zero at $q = 229/576$. Each $q$ corresponds to one $\lambda$,
            so the same value maximises both (the invariance of the MLE):
            $\hat\lambda = -\ln(229/576)$.

            ```python
            bomb_rate = -np.log(229 / 576)
            check("C6", bomb_rate)
            ```
            """,
    ),
}
