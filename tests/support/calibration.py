"""Simulated samples as people record them, shared by the calibration tests and benchmark."""

from dataclasses import dataclass

import numpy as np

from lecture_lib import (
    Beta,
    BetaBinomial,
    Binomial,
    DataError,
    Exponential,
    Gamma,
    LogNormal,
    NegativeBinomial,
    Normal,
    NormalMixture,
    Poisson,
    StudentT,
    Weibull,
    assess,
)
from lecture_lib.stats.distributions.base import Univariate


@dataclass(frozen=True)
class CalibrationCase:
    """A model, and how its values are recorded."""

    model: Univariate
    step: float | None = None
    offset: float = 0
    finer: tuple[float, float] | None = None
    """A fraction of the values, and the finer step that they are rounded to (0 for none)."""
    rule: str = "nearest"
    """Also "up", "down", "zeros kept" or "at least one step". "nearest" drops values on a bound."""
    open_from: int | None = None
    detection_limit: float | None = None

    def __str__(self):
        parameters = ", ".join(
            str(list(value)) if isinstance(value, tuple) else f"{value:,.10g}"
            for value in vars(self.model).values()
        )
        recording = f"{self.open_from} or more" if self.open_from else "exact"
        if self.detection_limit:
            recording = f"censored below {self.detection_limit:g}"
        if self.step:
            recording = f"step {self.step:g} ({self.step / self.model.variance**0.5:.2g} sd)"
            recording += f", offset {self.offset:g}" if self.offset else ""
            recording += f", {self.rule}" if self.rule != "nearest" else ""
        if self.finer:
            fraction, step = self.finer
            recording += f", {fraction:.0%} " + (f"to {step:g}" if step else "exact")
        return f"{type(self.model).__name__}({parameters}) | {recording}"

    def draw_values(self, n, rng):
        """Draw n values as recorded, drawing again for each one that rounds onto a bound."""
        exact = self.model.sample(n, rng)
        if self.step is None:
            return exact if self.open_from is None else np.minimum(exact, self.open_from)
        round_steps = {"up": np.ceil, "down": np.floor}.get(self.rule, np.round)
        values = self.offset + self.step * round_steps((exact - self.offset) / self.step)
        if self.finer:
            fraction, step = self.finer
            finer = step * np.round(exact / step) if step else exact
            values = np.where(rng.random(n) < fraction, finer, values)
        if self.rule != "nearest":
            return np.maximum(values, self.step if self.rule == "at least one step" else 0)
        low, high = self.model.support
        values = values[(low < values) & (values < high)]
        missing = n - values.size
        return np.append(values, self.draw_values(missing, rng)) if missing else values

    def assess_sample(self, n, rng):
        """Assess one sample of n values, or return None if its likelihood has no maximum.

        The test is never given the step.
        """
        values, counts = self.draw_values(n, rng), None
        options = {"trials": getattr(self.model, "trials", None)}
        if self.step or self.model.is_discrete:
            values, counts = np.unique(values, return_counts=True)
        if self.open_from:
            options["open_ended"] = True
            values, counts = np.append(values, self.open_from), np.append(counts, 0)
        if self.detection_limit:
            options["upper"] = np.maximum(values, self.detection_limit)
            values = np.where(values < self.detection_limit, -np.inf, values)
        try:
            return assess(type(self.model), values, counts, **options)
        except DataError:
            return None

    def check_coverage(self, result):
        """Return for each parameter whether its 95% interval holds the true value."""
        intervals = result.compute_confidence_intervals()
        return [
            low <= self.model.estimates[name] <= high for name, (low, high) in intervals.items()
        ]


CASES = (
    CalibrationCase(Normal(0, 1)),
    CalibrationCase(Normal(170, 49), step=1),
    CalibrationCase(Normal(170, 26), step=2.54, offset=0.7),
    CalibrationCase(Normal(1e6, 1), step=0.01),
    CalibrationCase(Normal(7, 1), step=1, finer=(0.2, 0.5)),
    CalibrationCase(Normal(67, 6.25), step=1, finer=(0.2, 0.5)),
    CalibrationCase(Normal(67, 6.25), step=1, finer=(0.7, 0.5)),
    CalibrationCase(Normal(67, 6.25), step=1, finer=(0.5, 0)),
    CalibrationCase(Normal(170, 100), step=5, finer=(0.7, 1)),
    CalibrationCase(Gamma(0.1, 1)),
    CalibrationCase(Gamma(2, 1)),
    CalibrationCase(Gamma(1e4, 1), step=50),
    CalibrationCase(Gamma(9, 3), step=0.5),
    CalibrationCase(Gamma(9, 0.3), step=5, finer=(0.5, 0.1)),
    CalibrationCase(Gamma(0.5, 1), step=0.35),
    CalibrationCase(Gamma(0.3, 1), step=0.25, offset=0.125),
    CalibrationCase(Gamma(0.8, 0.1), step=1, rule="up"),
    CalibrationCase(Gamma(0.8, 0.1), step=1, rule="at least one step"),
    CalibrationCase(Beta(0.5, 0.5)),
    CalibrationCase(Beta(2, 200)),
    CalibrationCase(Beta(2, 2), step=0.1),
    CalibrationCase(Poisson(0.3)),
    CalibrationCase(Poisson(4)),
    CalibrationCase(Poisson(1e6)),
    CalibrationCase(Poisson(4), open_from=4),
    CalibrationCase(Poisson(400), step=10),
    CalibrationCase(Binomial(2, 0.5)),
    CalibrationCase(Binomial(5, 0.05)),
    CalibrationCase(Binomial(12, 0.52)),
    CalibrationCase(Binomial(100_000, 0.9)),
    CalibrationCase(Exponential(2)),
    CalibrationCase(Exponential(0.2), step=1, rule="zeros kept"),
    CalibrationCase(Exponential(0.2), step=1, rule="down"),
    CalibrationCase(LogNormal(0, 1)),
    CalibrationCase(LogNormal(10, 0.5), step=1000),
    CalibrationCase(LogNormal(-2.5, 1), detection_limit=0.04),
    CalibrationCase(Weibull(0.7, 1)),
    CalibrationCase(Weibull(3, 10), step=1),
    CalibrationCase(StudentT(0, 1, 1.5)),
    CalibrationCase(StudentT(50, 4, 5), step=1),
    CalibrationCase(NegativeBinomial(0.7, 1)),
    CalibrationCase(NegativeBinomial(10, 0.4)),
    CalibrationCase(NegativeBinomial(500, 8)),
    CalibrationCase(NegativeBinomial(3, 2), open_from=6),
    CalibrationCase(BetaBinomial(12, 4, 3)),
    CalibrationCase(BetaBinomial(100, 0.5, 2)),
    CalibrationCase(NormalMixture([0.4, 0.6], [0, 4], [1, 1])),
)

COVERAGE_CASES = (
    CalibrationCase(Normal(0, 1)),
    CalibrationCase(Normal(100, 100), step=5),
    CalibrationCase(Poisson(0.1)),
    CalibrationCase(Binomial(5, 0.05)),
    CalibrationCase(Exponential(2)),
    CalibrationCase(LogNormal(0, 1)),
    CalibrationCase(Gamma(9, 3), step=0.5),
    CalibrationCase(Weibull(1.5, 1)),
    CalibrationCase(NegativeBinomial(5, 1)),
    CalibrationCase(Beta(2, 5)),
    CalibrationCase(BetaBinomial(12, 2, 2)),
    CalibrationCase(StudentT(0, 1, 3)),
)
