"""The CPU time of `compare` beside fitter's, on the same data and continuous families."""

import time
from collections.abc import Callable

import numpy as np
from fitter import Fitter

from lecture_lib import compare

SCIPY_FAMILIES = ["norm", "gamma", "expon", "lognorm", "weibull_min", "t"]


def measure_seconds(function: Callable[[np.ndarray], object], values: np.ndarray) -> float:
    """Return the CPU time of one call, after a warm-up on a few values."""
    function(values[:50])
    start = time.process_time()
    function(values)
    return time.process_time() - start


def run_fitter(values: np.ndarray) -> None:
    """Fit the families in this process, so that their CPU time is counted."""
    Fitter(values, distributions=SCIPY_FAMILIES, timeout=600).fit(max_workers=1)


def main() -> None:
    print("| Values | `compare` | fitter | Ratio |\n|--:|--:|--:|--:|")
    for n in (100, 100_000):
        values = np.random.default_rng(0).gamma(2, 1, n)
        own, peer = (measure_seconds(function, values) for function in (compare, run_fitter))
        print(f"| {n:,} | {own:.2f} s | {peer:.2f} s | {peer / own:.1f} |", flush=True)


if __name__ == "__main__":
    main()
