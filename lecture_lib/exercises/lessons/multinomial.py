"""The exercises of lesson E."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

from lecture_lib import Exercise, Multinomial, load_table

_die, _rolls = Multinomial.fit([3, 2, 1]), np.array([3, 2, 1])
_one_sequence = np.prod(np.power(_die.p, _rolls))
_dickens = load_table("dickens_word_counts").set_index("word")["count"]
_the_count, _word_count = _dickens["the"], _dickens.sum()
_totals = load_table("federalist_function_words").drop(columns="paper").groupby("author").sum()
_function_words = _totals.drop(columns="total_words")
_bags = _function_words.assign(rest=_totals["total_words"] - _function_words.sum(axis=1))


def _compute_log_pmf(counts: Sequence[int], p: Sequence[float]) -> float:
    return Multinomial(p).log_likelihood(counts)


def _compute_joint_ratio(cells: int, smoothing: float = 1) -> float:
    madison, hamilton, joint = _bags.loc[["Madison", "Hamilton", "joint"]].to_numpy()[:, :cells]
    m, h = (Multinomial.fit(known, smoothing) for known in (madison, hamilton))
    return m.log_likelihood(joint) - h.log_likelihood(joint)


EXERCISES = {
    "E1": Exercise(
        answer=_die.pmf(_rolls),
        mistakes={
            "That is for one order of the rolls. Multiply by the number of orders.": _one_sequence,
            "6! counts too many orders: swapping two red rolls changes nothing. "
            "Divide by 3! 2! 1!.": math.factorial(6) * _one_sequence,
            "That is for equally likely colours. Here p = (1/2, 1/3, 1/6).": (
                Multinomial.fit([1, 1, 1]).pmf(_rolls)
            ),
            "You multiplied three binomials, but the counts are not independent.": math.prod(
                Multinomial([k / 6, 1 - k / 6]).pmf([k, 6 - k]) for k in _rolls
            ),
        },
        lesson="It is the likeliest outcome, and still comes up less than one time in seven.",
        hint="Find the probability of red, red, red, green, green, blue. Then count its orders.",
        solution=r"""
            There are $6! / (3!\,2!\,1!) = 60$ orders, all with the same probability.

            ```python
            chance = 60 * (3 / 6) ** 3 * (2 / 6) ** 2 * (1 / 6)
            check("E1", chance)
            ```
            """,
    ),
    "E2": Exercise(
        answer=(_the_count + 1) / (_word_count + 10_000),
        mistakes={
            "That is the relative frequency, with no smoothing.": _the_count / _word_count,
            "You smoothed only the 58 words that occur. All 10,000 get a pseudo-count.": (
                (_the_count + 1) / (_word_count + _dickens.size)
            ),
            "Adding 2 to the total is the rule for a coin. This die has 10,000 faces.": (
                (_the_count + 1) / (_word_count + 2)
            ),
            "The 119 words that were seen belong in the total too: it is 119 + 10,000.": (
                (_the_count + 1) / 10_000
            ),
            "That is 14/10,000. Add a pseudo-count to the 14, and the 119 words to the total.": (
                _the_count / 10_000
            ),
            "You added one pseudo-count to the total. Each of the 10,000 words brings one.": (
                (_the_count + 1) / (_word_count + 1)
            ),
            "Dickens's 58 words are among the 10,000. Do not count them again.": (
                (_the_count + 1) / (_word_count + 10_000 + _dickens.size)
            ),
            "Dickens's 58 words get a pseudo-count too, so the total gains all 10,000.": (
                (_the_count + 1) / (_word_count + 10_000 - _dickens.size)
            ),
            "“The” gets its pseudo-count too.": _the_count / (_word_count + 10_000),
        },
        lesson="That is about 1/80 of its relative frequency, 14/119, because 10,000 pseudo-counts "
        "outweigh 119 real ones. A large vocabulary needs a smaller pseudo-count.",
        hint="The sentence has 119 words, 14 of them “the”. How many pseudo-counts are added?",
        solution="""
            ```python
            p_the = (14 + 1) / (119 + 10_000)
            check("E2", p_the)
            ```
            """,
    ),
    "E3": Exercise(
        answer=lambda n, p1, p2: -n * p1 * p2,
        cases=[(10, 0.2, 0.5), (1, 0.5, 0.5), (556, 0.5625, 0.0625)],
        mistakes={
            "Check the sign: a roll that goes to one face is lost to the other.": (
                lambda n, p1, p2: n * p1 * p2
            ),
            "The rolls are independent, but the counts are not.": lambda n, p1, p2: 0,
            "That is for one roll. Independent rolls add their covariances.": (
                lambda n, p1, p2: -p1 * p2
            ),
            "The covariance is counted twice in the variance of a sum. Halve it.": (
                lambda n, p1, p2: -2 * n * p1 * p2
            ),
            "That is E[X₁X₂]. Subtract the product of the means.": (
                lambda n, p1, p2: n * (n - 1) * p1 * p2
            ),
        },
        lesson="It is never positive: with n fixed, a roll that shows one face cannot show the "
        "other.",
        hint="$X_1 + X_2$ is a binomial too. Write its variance in two ways.",
        solution=r"""
            With $q = p_1 + p_2$, the sum $X_1 + X_2$ is Binomial$(n, q)$, so

            $$nq(1 - q) = np_1(1 - p_1) + np_2(1 - p_2) + 2\operatorname{cov}(X_1, X_2).$$

            Expand the left side. After cancelling, $-2np_1p_2 = 2\operatorname{cov}(X_1, X_2)$.

            ```python
            def covariance(n, p1, p2):
                return -n * p1 * p2

            check("E3", covariance)
            ```
            """,
    ),
    "E4": Exercise(
        answer=_compute_log_pmf,
        cases=[
            (np.array(counts), np.array(p))
            for counts, p in [
                ([2, 1, 1], [0.5, 0.3, 0.2]),
                ([3150, 1010, 1080, 320], [0.5625, 0.1875, 0.1875, 0.0625]),
                ([3, 0, 2], [0.4, 0.0, 0.6]),
            ]
        ],
        mistakes={
            "The multinomial coefficient is missing.": lambda counts, p: xlogy(counts, p).sum(),
            "That is the probability. Return its logarithm.": (
                lambda counts, p: math.exp(_compute_log_pmf(counts, p))
            ),
            "0 × ln 0 came out as nan. Skip the faces that never came up.": (
                lambda counts, p: _compute_log_pmf(counts, p) if p.all() else math.nan
            ),
            "A number grew too large for a float. Add logarithms, and form no factorial or "
            "power.": OverflowError,
            "Your product underflowed: add logarithms.": (
                lambda counts, p: _compute_log_pmf(counts, p) if np.prod(p**counts) else -math.inf
            ),
            "You took the logarithm of a probability of 0. Skip the faces that never came up.": (
                lambda counts, p: _compute_log_pmf(counts, p) if p.all() else math.log(p.min())
            ),
            "Your product underflowed to 0, which `math.log` refuses. Add logarithms instead.": (
                lambda counts, p: (
                    _compute_log_pmf(counts, p) if np.prod(p**counts) else math.log(0.0)
                )
            ),
        },
        lesson="With logarithms the coefficient cannot overflow, nor the powers underflow.",
        hint=r"It is $\ln n! + \sum_j (n_j \ln p_j - \ln n_j!)$, over the faces with $n_j > 0$.",
        solution="""
            ```python
            def log_pmf(counts, p):
                total = math.lgamma(sum(counts) + 1)
                for count, chance in zip(counts, p):
                    if count > 0:
                        total += count * math.log(chance) - math.lgamma(count + 1)
                return total

            check("E4", log_pmf)
            ```
            """,
    ),
    "E5": Exercise(
        answer=lambda n1, n2, n3: (2 * n1 + n2) / (2 * (n1 + n2 + n3)),
        cases=[(30, 50, 20), (5, 10, 85), (0, 7, 3)],
        mistakes={
            "That matches the proportion of AA alone, and ignores what the Aa say about θ.": (
                lambda n1, n2, n3: math.sqrt(n1 / (n1 + n2 + n3))
            ),
            "An AA brings θ², so it counts twice in the logarithm; so does an aa.": (
                lambda n1, n2, n3: (n1 + n2) / (n1 + 2 * n2 + n3)
            ),
            "Each individual carries two copies, so the total is 2n.": (
                lambda n1, n2, n3: (2 * n1 + n2) / (n1 + n2 + n3)
            ),
            "That is the frequency of a, which is 1 − θ.": (
                lambda n1, n2, n3: (2 * n3 + n2) / (2 * (n1 + n2 + n3))
            ),
        },
        lesson="It is the proportion of A among all 2n copies of the gene.",
        hint=r"Collect the powers of $\theta$ and of $1 - \theta$. It is the likelihood of a coin.",
        solution=r"""
            The likelihood is a constant times $\theta^{2n_1 + n_2} (1 - \theta)^{n_2 + 2n_3}$.
            Its logarithm has the slope $(2n_1 + n_2)/\theta - (n_2 + 2n_3)/(1 - \theta)$, which
            falls through zero at $\hat\theta = (2n_1 + n_2) / 2n$.

            ```python
            def gene_frequency(n1, n2, n3):
                return (2 * n1 + n2) / (2 * (n1 + n2 + n3))

            check("E5", gene_frequency)
            ```
            """,
    ),
    "E6": Exercise(
        answer=_compute_joint_ratio(31),
        mistakes={
            "That is Hamilton against Madison. Change the sign.": -_compute_joint_ratio(31),
            "You left out the 31st cell, for all the other words.": _compute_joint_ratio(30),
            "You did not smooth. Pass `smoothing=1`.": _compute_joint_ratio(31, smoothing=0),
            "Use natural logarithms, not base 10.": _compute_joint_ratio(31) / math.log(10),
            "That is the mean for one paper. Pool the three.": _compute_joint_ratio(31) / 3,
        },
        lesson="In their function words the joint papers are far more like Madison's. The model "
        "treats words as independent, so the ratio overstates the strength of the evidence.",
        hint="Add up the rows of `bags` for each author, and use the row for `joint` as the paper.",
        solution="""
            ```python
            table = load_table("federalist_function_words").set_index("paper")
            sums = table.groupby("author").sum()
            length = sums.pop("total_words")
            sums["(rest)"] = length - sums.sum(axis=1)
            m = Multinomial.fit(sums.loc["Madison"], smoothing=1)
            h = Multinomial.fit(sums.loc["Hamilton"], smoothing=1)
            joint_ratio = m.log_likelihood(sums.loc["joint"]) - h.log_likelihood(sums.loc["joint"])
            check("E6", joint_ratio)
            ```
            """,
    ),
}
