"""Detection of the grid that values were rounded to, including mixed rounding (heaping)."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import rel_entr

from lecture_lib.stats.distributions.base import Univariate
from lecture_lib.stats.distributions.special import Floats
from lecture_lib.stats.verdict.sample import SortedSample

MAX_HEAPING_STEP = 1.5
"""In standard deviations. Peaks that lie further apart are separate groups, not rounding."""
MIN_HEAPING_EVIDENCE = 4.0
"""The log-likelihood ratio above which a coarser grid is accepted."""


@dataclass(frozen=True)
class RoundingGrid:
    """The points origin + k·step. Each stands for the numbers within half a step of it."""

    origin: float
    step: float
    is_known: bool = False
    """Whether the step was given, not detected."""
    fraction: float = 1.0
    """The fraction of the values that were rounded to this grid."""
    finer: Self | None = None
    """The grid of the other values, or None if they are unrounded."""

    @property
    def finest_step(self) -> float:
        """The smallest step that any value was rounded to."""
        return self.step if self.finer is None else self.finer.finest_step

    @property
    def effective_step(self) -> float:
        """The root mean square of the steps that the values were rounded to."""
        if self.finer is None:
            return self.step * math.sqrt(self.fraction)
        excess = self.step * math.sqrt(self.fraction * (1 - (self.finer.step / self.step) ** 2))
        return math.hypot(excess, self.finer.effective_step)

    def round_values(self, x: Floats | float) -> Floats:
        """Return the grid point nearest to each x."""
        return np.asarray(self.origin + np.round((x - self.origin) / self.step) * self.step)

    def get_upper_edge(self, x: Floats | float) -> Floats:
        """Return the upper end of the interval that rounds to the same point as x."""
        return self.round_values(x) + self.step / 2

    def snap_edges(self, edges: Floats, sample: SortedSample) -> Floats:
        """Move each edge midway between two points of the coarsest grid in use at that edge."""
        snapped = self.get_upper_edge(edges)
        if self.finer is None:
            return snapped
        is_used = sample.count_near(self.round_values(edges), self.finest_step / 4) > 0
        return np.where(is_used, snapped, self.finer.snap_edges(edges, sample))

    def shift_origin(self, offset: float) -> Self:
        """Return this grid and its finer ones, moved by `offset`."""
        finer = None if self.finer is None else self.finer.shift_origin(offset)
        return replace(self, origin=self.origin + offset, finer=finer)


@dataclass(frozen=True)
class CountGrid(RoundingGrid):
    """A grid for counts, whose edges fall at k ± ½. A count midway rounds up, or else to even."""

    rounds_to_even: bool = False

    def get_upper_edge(self, x: Floats | float) -> Floats:
        """Return the half-integer above the largest count that rounds to the same point as x."""
        edge = super().get_upper_edge(x)
        rounds_down = self.rounds_to_even & ((edge / self.step - 0.5) % 2 < 0.5)
        return np.where(rounds_down, np.floor(edge) + 0.5, np.ceil(edge) - 0.5)


EXACT_COUNTS = CountGrid(0, 1, is_known=True)


def make_count_grid(
    model: Univariate, sample: SortedSample, grid: RoundingGrid | None
) -> CountGrid:
    """Adapt `grid` to counts, which may have been rounded too: to the nearest hundred, say."""
    if grid and grid.finer and grid.step == 2 * grid.finer.step and grid.finer.step % 2 == 0:
        grid = grid.finer  # Rounding half to even favours every second point.
    if grid is None or grid.step <= 1 or grid.step % 1 or sample.censored.size:
        return EXACT_COUNTS
    if not grid.is_known and grid.step**2 > model.variance / 2:
        return EXACT_COUNTS  # Gaps this wide are a misfit, not rounding.
    points = np.unique(grid.round_values(sample.values))

    def compute_log_likelihood(candidate: CountGrid) -> float:
        edges = np.unique(candidate.get_upper_edge(np.append(points - grid.step, points)))
        probabilities = np.maximum(model.compute_bin_probabilities(edges), 1e-200)
        return float(sample.count_in_bins(edges) @ np.log(probabilities))

    half_up = CountGrid(grid.origin, grid.step, True, grid.fraction)
    return max(half_up, replace(half_up, rounds_to_even=True), key=compute_log_likelihood)


def detect_grid(sample: SortedSample, step: float | None = None) -> RoundingGrid | None:
    """Return the grid of the given `step`, or else the coarsest that the values show, if any."""
    if step is not None and sample.values.size:
        return RoundingGrid(float(sample.values[np.argmax(sample.counts)]), step, is_known=True)
    if sample.values.size < 3:
        return None  # Any two values lie on a grid, so they are no evidence of rounding.
    frequent = sample.values[sample.counts > max(1, 0.05 * sample.counts.max())]
    grid = _fit_grid(sample, frequent) if 3 <= frequent.size < sample.values.size else None
    if grid is None or grid.fraction < 0.9:
        is_plausible = grid is not None and grid.step <= MAX_HEAPING_STEP * sample.sd
        grid = _fit_grid(sample, sample.values) or (grid if is_plausible else None)
    while grid is not None and (coarser := _detect_heaping(sample, grid)) is not None:
        grid = coarser
    return grid


def _fit_grid(sample: SortedSample, points: Floats) -> RoundingGrid | None:
    """Return the coarsest grid through `points`, with the fraction of the sample that it holds."""
    # Many ties prove rounding, so then a grid may be loose, as thirds printed to two decimals are.
    tolerance = 0.1 if sample.ranks[-1] > 2 * sample.values.size else 0.001
    step = _find_common_divisor(points, tolerance)
    if step is None:
        return None
    grid = RoundingGrid(float(sample.values[np.argmax(sample.counts)]), step)
    is_on_grid = np.abs(sample.values - grid.round_values(sample.values)) <= tolerance * step
    fraction = float(sample.counts @ is_on_grid / sample.ranks[-1])
    return None if points is sample.values and fraction < 0.9 else replace(grid, fraction=fraction)


def _find_common_divisor(points: Floats, tolerance: float) -> float | None:
    """Return the largest step of which every gap between sorted `points` is nearly a multiple."""
    # Arithmetic leaves noise in the last bits: 0.1 + 0.2 and 0.3 are the same grid point.
    # The cap keeps one outlier from making noise of all the other gaps.
    magnitudes = np.abs(points)
    noise = 4 * np.spacing(min(magnitudes.max(), 1000 * np.median(magnitudes)))
    gaps = np.diff(points)
    gaps = gaps[gaps > noise]
    if gaps.size < 2 or gaps.min() < 100 * noise:
        return None
    smallest = gaps[gaps < (1 + 2 * tolerance) * gaps.min()].mean()
    # In a sparse sample no two values need be neighbours on the grid.
    for divisor in range(1, 21 if 8 <= gaps.size <= 1000 else 2):
        multiples = np.round(gaps * divisor / smallest)
        step = gaps.sum() / multiples.sum()
        residual = np.abs(gaps - multiples * step).max()
        if residual <= (tolerance if divisor == 1 else 0.001) * step:
            uncertainty = (residual + noise) / multiples.sum()
            shortest_first = (float(f"{step:.{digits}e}") for digits in range(17))
            return next(short for short in shortest_first if abs(short - step) <= uncertainty)
    return None


def _detect_heaping(sample: SortedSample, grid: RoundingGrid) -> RoundingGrid | None:
    """Return a coarser grid whose points are more frequent than the other points of `grid`."""
    positions = (sample.values - grid.origin) / grid.step
    is_on_grid = np.abs(positions - np.round(positions)) <= 0.1
    is_on_grid &= np.abs(positions) < 2**53
    indices, counts = np.round(positions[is_on_grid]).astype(int), sample.counts[is_on_grid]
    on_grid_fraction = counts.sum() / sample.ranks[-1]
    best_evidence, best_grid = MIN_HEAPING_EVIDENCE, None
    for multiple in range(2, int(min(12, MAX_HEAPING_STEP * sample.sd / grid.step)) + 1):
        phase, evidence = _score_heaping(indices, counts, multiple)
        origin, step = grid.origin + phase * grid.step, float(f"{multiple * grid.step:.15g}")
        # People round to round numbers, so any other grid needs more evidence.
        if not _contains_zero(origin, step) and _contains_zero(grid.origin, grid.step):
            continue
        if not _contains_zero(origin, step) or multiple not in (2, 4, 5, 10):
            evidence -= 3 + np.log(multiple)
        if evidence > best_evidence:
            # One in `multiple` of the finer values lands on the coarser grid by chance.
            heaped = counts @ (indices % multiple == phase) / sample.ranks[-1]
            fraction = max(0, multiple * heaped - on_grid_fraction) / (multiple - 1)
            best_evidence, best_grid = evidence, RoundingGrid(origin, step, False, fraction, grid)
    return best_grid


def _contains_zero(origin: float, step: float) -> bool:
    return abs(math.remainder(origin, step)) < 0.03 * step


def _score_heaping(indices: Floats, counts: Floats, multiple: int) -> tuple[int, float]:
    """Return the most frequent index modulo `multiple`, and the log-likelihood ratio for it."""
    # The taper keeps a density that ends abruptly from favouring one phase.
    weights = counts * np.minimum(np.minimum(indices - indices[0], indices[-1] - indices), multiple)
    phases = indices % multiple
    totals = np.bincount(phases, weights, multiple)
    phase = int(np.argmax(totals))
    # One spike is not heaping: count the largest peak as no more than the second.
    second, largest = np.sort(np.append(weights[phases == phase], [0, 0]))[-2:]
    peak, others = totals[phase] - (largest - second), totals.sum() - totals[phase]
    background = others / (multiple - 1)
    neighbours = (totals[phase - 1] + totals[(phase + 1) % multiple]) / 2
    # A peak with raised neighbours is a cluster.
    if peak <= 1.1 * background or neighbours - background > (peak - background) / 4:
        return phase, 0.0
    expected = (peak + others) * np.array([1, multiple - 1]) / multiple
    return phase, float(rel_entr([peak, others], expected).sum() / multiple)
