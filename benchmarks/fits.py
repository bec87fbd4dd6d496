"""Time the fits and `le_cam` beside SciPy, and print Markdown tables.

    python -m benchmarks.fits [--quick]

SciPy takes several minutes over the fits to a million values. `--quick` uses 100,000 instead.
"""

import argparse
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import lecture_lib as lib

TRIALS = 20
# A call is repeated until it has used this many seconds, and its best time is kept.
TIME_BUDGET_SECONDS = 0.3
Fit = Callable[[Any], object]


@dataclass(frozen=True)
class FitCase:
    """A model to simulate, SciPy's default call, and SciPy with the location fixed at 0."""

    model: Any
    scipy_fit: Fit
    scipy_fixed_fit: Fit | None = None
    min_speedup: int | None = 2
    max_milliseconds: int | None = None

    def fit(self, x: Any) -> object:
        """Call the family's own `fit`."""
        return self.model.fit(x, TRIALS) if self.model.fixed_parameters else self.model.fit(x)


def make_bounded_fit(family: Any, **bounds: tuple[float, float]) -> Fit:
    """Wrap `scipy.stats.fit`, which needs bounds, and is SciPy's only fit of a discrete family."""
    return lambda x: stats.fit(family, x, bounds)


FIXED_TRIALS = (TRIALS, TRIALS)
CASES = [
    FitCase(lib.Normal(170, 49), stats.norm.fit, min_speedup=None, max_milliseconds=50),
    FitCase(lib.Poisson(3.87), make_bounded_fit(stats.poisson, mu=(0, 20)), max_milliseconds=50),
    FitCase(
        lib.Binomial(TRIALS, 0.3),
        make_bounded_fit(stats.binom, n=FIXED_TRIALS, p=(0, 1)),
        max_milliseconds=50,
    ),
    FitCase(
        lib.Gamma(3, 2), stats.gamma.fit, partial(stats.gamma.fit, floc=0), max_milliseconds=50
    ),
    FitCase(
        lib.Beta(2, 5),
        stats.beta.fit,
        partial(stats.beta.fit, floc=0, fscale=1),
        max_milliseconds=50,
    ),
    FitCase(lib.Exponential(2), stats.expon.fit, partial(stats.expon.fit, floc=0)),
    FitCase(lib.LogNormal(1, 0.5), stats.lognorm.fit, partial(stats.lognorm.fit, floc=0)),
    FitCase(lib.Weibull(2, 3), stats.weibull_min.fit, partial(stats.weibull_min.fit, floc=0)),
    FitCase(lib.StudentT(10, 2, 3), stats.t.fit),
    FitCase(lib.NegativeBinomial(6, 2), make_bounded_fit(stats.nbinom, n=(1, 50), p=(0, 1))),
    FitCase(
        lib.BetaBinomial(TRIALS, 2, 5),
        make_bounded_fit(stats.betabinom, n=FIXED_TRIALS, a=(0, 50), b=(0, 50)),
    ),
]


@np.errstate(all="ignore")  # SciPy's search leaves the parameter space.
def measure_milliseconds(function: Fit, data: Any) -> float:
    """Return the best time of as many calls as fit in the time budget."""
    best, deadline = np.inf, time.perf_counter() + TIME_BUDGET_SECONDS
    while best == np.inf or time.perf_counter() < deadline:
        start = time.perf_counter()
        function(data)
        best = min(best, time.perf_counter() - start)
    return 1000 * best


def print_row(*cells: object) -> None:
    """Print one line of a Markdown table, with times to three significant digits."""
    texts = [f"{float(f'{c:.3g}'):,g}" if isinstance(c, float) else str(c) for c in cells]
    print("|", " | ".join(texts), "|", flush=True)


def print_header(*names: str) -> None:
    """Start a Markdown table."""
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def format_targets(targets: dict[str, bool]) -> tuple[str, str]:
    """Return the cells "Target" and "Met"."""
    return (", ".join(targets), "yes" if all(targets.values()) else "NO") if targets else ("–", "–")


def time_fits(rng: np.random.Generator, large_size: int) -> None:
    """Time each one-dimensional family at 100 values and at `large_size`."""
    print_header(
        "Fit",
        "Values",
        "Ours, ms",
        "SciPy, ms",
        "Speed-up",
        "SciPy, loc fixed, ms",
        "Target",
        "Met",
    )
    for case in CASES:
        case.fit(case.model.sample(100, rng))  # The first call pays for imports.
        for size in (100, large_size):
            x = case.model.sample(size, rng)
            ours, theirs = (measure_milliseconds(fit, x) for fit in (case.fit, case.scipy_fit))
            fixed = measure_milliseconds(case.scipy_fixed_fit, x) if case.scipy_fixed_fit else "–"
            targets = {}
            if case.max_milliseconds and size == 1_000_000:
                targets[f"≤ {case.max_milliseconds} ms"] = ours <= case.max_milliseconds
            if case.min_speedup:
                targets[f"≥ {case.min_speedup}×"] = theirs >= case.min_speedup * ours
            name, results = type(case.model).__name__, format_targets(targets)
            print_row(name, f"{size:,}", ours, theirs, theirs / ours, fixed, *results)


def fit_two_components(x: Any) -> str:
    """Fit a mixture, and return the outcome."""
    with suppress(lib.DataError):
        lib.NormalMixture.fit(x, 2)
        return "fitted"
    return "refused"


def time_mixture_refusal(rng: np.random.Generator) -> None:
    """Time a two-component fit to three samples of 100,000 values from one normal."""
    print_header("Mixture on one normal", "Outcome", "ms", "Target", "Met")
    for number in (1, 2, 3):
        x, start = rng.normal(size=100_000), time.perf_counter()
        outcome = fit_two_components(x)
        elapsed = 1000 * (time.perf_counter() - start)
        print_row(f"sample {number}", outcome, elapsed, *format_targets({"< 2 s": elapsed < 2000}))


def time_scaling(rng: np.random.Generator) -> None:
    """Time the iterative fits at 100,000 values and at ten times as many."""
    print_header("Fit", "100,000 values, ms", "1,000,000 values, ms", "Ratio")
    cases = [(type(case.model).__name__, case.model, case.fit) for case in CASES[-4:]]
    cases += [
        ("Mixture, fitted", lib.NormalMixture([0.4, 0.6], [0, 5], [1, 2]), fit_two_components),
        ("Mixture, refused", lib.Normal(0, 1), fit_two_components),
    ]
    for name, model, fit in cases:
        small, large = (measure_milliseconds(fit, model.sample(n, rng)) for n in (10**5, 10**6))
        print_row(name, small, large, large / small)


def compute_scipy_distance(p: Any) -> float:
    """Compute the same sum as `le_cam(p).distance`, through `scipy.stats.poisson_binom`."""
    k, rate = np.arange(p.size + 1), p.sum()
    differences = stats.poisson_binom.pmf(k, p) - stats.poisson.pmf(k, rate)
    return float(np.abs(differences).sum() + stats.poisson.sf(p.size, rate))


def time_le_cam(rng: np.random.Generator) -> None:
    """Time 2,000 unequal coins, with rare heads and with any bias."""
    print_header("le_cam, 2,000 coins", "Ours, ms", "SciPy, ms", "Speed-up", "Target", "Met")
    for max_bias in (0.004, 1):
        p = rng.uniform(0, max_bias, 2000)
        np.testing.assert_allclose(lib.le_cam(p).distance, compute_scipy_distance(p), rtol=1e-8)
        ours, theirs = (measure_milliseconds(f, p) for f in (lib.le_cam, compute_scipy_distance))
        results = format_targets({"≥ 10×": theirs >= 10 * ours})
        print_row(f"biases from 0 to {max_bias}", ours, theirs, theirs / ours, *results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="compare at 100,000 values")
    time_fits(np.random.default_rng(0), 100_000 if parser.parse_args().quick else 1_000_000)
    time_mixture_refusal(np.random.default_rng(1))
    time_scaling(np.random.default_rng(2))
    time_le_cam(np.random.default_rng(3))
