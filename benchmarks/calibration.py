"""The level and power of the goodness-of-fit test, and the coverage of the 95% intervals."""

import argparse

import numpy as np

from lecture_lib import Gamma, Normal, Poisson, assess
from tests.support.calibration import CASES, COVERAGE_CASES, CalibrationCase

ALTERNATIVES = {
    "Normal | Gamma(4, 1), skewness 1": (Normal, lambda rng, n: rng.gamma(4, size=n)),
    "Normal | Student's t, 4 df": (Normal, lambda rng, n: rng.standard_t(4, n)),
    "Normal | uniform": (Normal, lambda rng, n: rng.uniform(size=n)),
    "Gamma | LogNormal(0, 1)": (Gamma, lambda rng, n: rng.lognormal(size=n)),
    "Poisson | mean 4, variance 6": (Poisson, lambda rng, n: rng.negative_binomial(8, 2 / 3, n)),
}


def measure_level(case: CalibrationCase, n: int, sample_count: int) -> str:
    """Return the rejection rate among the samples that have a fit."""
    rng = np.random.default_rng(n)
    results = (case.assess_sample(n, rng) for _ in range(sample_count))
    return f"{np.mean([result.outcome == 'rejected' for result in results if result]):.1%}"


def measure_coverage(case: CalibrationCase, n: int, sample_count: int) -> str:
    """Return the coverage of each parameter among the samples that have a fit."""
    rng = np.random.default_rng(n)
    results = (case.assess_sample(n, rng) for _ in range(sample_count))
    rates = np.mean([case.check_coverage(result) for result in results if result], axis=0)
    return ", ".join(f"{rate:.1%}" for rate in rates)


def measure_power(alternative: str, n: int, sample_count: int) -> str:
    """Return the rejection rate for samples from another family."""
    rng, (family, draw) = np.random.default_rng(n), ALTERNATIVES[alternative]
    outcomes = [assess(family, draw(rng, n)).outcome for _ in range(sample_count)]
    return f"{outcomes.count('rejected') / sample_count:.0%}"


TABLES = {
    "level": (measure_level, CASES),
    "coverage": (measure_coverage, COVERAGE_CASES),
    "power": (measure_power, ALTERNATIVES),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--samples", type=int, default=200)
    arguments = parser.parse_args()
    measure, cases = TABLES[arguments.table]
    print("| Model | Data | " + " | ".join(f"n = {n:,}" for n in arguments.sizes) + " |")
    print("|---" * (2 + len(arguments.sizes)) + "|")
    for case in cases:
        rates = [measure(case, n, arguments.samples) for n in arguments.sizes]
        print(f"| {case} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
