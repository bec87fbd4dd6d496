"""Published measurements, and fitting a normal to them by eye."""

from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib import (
    Choice,
    Explorer,
    Normal,
    Panel,
    Slider,
    Toggle,
    chi_square,
    load_table,
    pool,
)
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.normal.density import compute_density_curve
from lecture_lib.formatting import format_minus_signs, format_p_value
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_line, draw_points, make_legend_handle
from lecture_lib.stats.distributions.special import Floats


class BinnedSample:
    """A sample in bins of one width across `x_limits`, with the normal fitted to its values.

    The chi-square test pools the bins below `tail_edges[0]`, and those above `tail_edges[1]`.
    The bins are aligned with `tail_edges[0]`, which must lie between two possible readings.
    """

    def __init__(
        self,
        values: Floats,
        x_limits: tuple[float, float],
        tail_edges: tuple[float, float],
        bin_width: int,
        x_label: str,
        unit: str,
    ) -> None:
        self.x_limits, self.tail_edges, self.bin_width = x_limits, tail_edges, bin_width
        self.x_label, self.unit, self.size = x_label, unit, values.size
        start = x_limits[0] + (tail_edges[0] - x_limits[0]) % bin_width
        self.edges = np.arange(start - bin_width, x_limits[1] + bin_width, bin_width)
        self.observed = np.histogram(values, self.edges)[0]
        self.best_fit = Normal.fit(values)

    def compute_expected_counts(self, model: Normal) -> Floats:
        """Return the expected count below the first bin, in each bin, and above the last."""
        return np.asarray(self.size * np.diff(model.cdf(self.edges), prepend=0, append=1))

    def compute_misplaced_fraction(self, model: Normal) -> float:
        """Return the total variation distance between the binned sample and the binned `model`."""
        excess = self.observed - self.compute_expected_counts(model)[1:-1]
        return float(excess.clip(0).sum() / self.size)

    def compute_curve(self, model: Normal) -> tuple[Floats, Floats]:
        """Return (x, density) of `model`, scaled to counts per bin."""
        x, density = compute_density_curve(model, *self.x_limits)
        return x, density * self.size * self.bin_width

    @cached_property
    def p_value(self) -> float:
        """The p-value of the chi-square test at the best fit."""
        first, last = np.searchsorted(self.edges, self.tail_edges).tolist()
        counts = np.pad(self.observed, 1), self.compute_expected_counts(self.best_fit)
        observed, expected = (pool(row, first, last + 1) for row in counts)
        return chi_square(observed, expected, fitted=2).p_value

    def draw_histogram(self, ax: Axes) -> None:
        """Draw the bars, and set the limits and labels of `ax`."""
        centres = self.edges[1:] - self.bin_width / 2
        draw_bars(ax, centres, self.observed, style.DATA_FILL, width=0.94 * self.bin_width)
        ax.set(xlim=self.x_limits, ylim=(0, 1.25 * self.observed.max()))
        ax.set(xlabel=self.x_label, ylabel=self.unit)
        ax.locator_params(integer=True, steps=[1, 2, 5, 10])


def _load_chests(column: str) -> BinnedSample:
    table = load_table("quetelet_chests")
    inches = np.repeat(table["chest_in"].to_numpy(), table[column].to_numpy())
    return BinnedSample(inches, (30, 50), (34.5, 45.5), 1, "chest (inches)", "soldiers")


def chest_sizes(**initial_values: Any) -> Explorer:
    """Show the soldiers' chests in Stigler's recount, with no model.

    Parameters
    ----------
    **initial_values
        None are accepted: this figure has no controls.

    Returns
    -------
    Explorer
        The live figure.

    Raises
    ------
    TypeError, ValueError
        If a keyword is not a control, or its value is not one of that control's.

    Examples
    --------
    >>> chest_sizes().frame().readout
    'The chests of 5,732 soldiers run from 33 to 48 inches, in one hump with its top at 40.'
    """
    chests = _load_chests("soldiers_stigler")
    inches = chests.edges[:-1] + 0.5
    recorded, mode = inches[chests.observed > 0], inches[chests.observed.argmax()]

    @define_demo(initial_values, panels=[Panel(setup=chests.draw_histogram)], figure_height=260)
    def draw_chest_sizes(ax: Axes) -> str:
        return (
            f"The chests of {chests.size:,} soldiers run from {recorded[0]:g} to "
            f"{recorded[-1]:g} inches, in one hump with its top at {mode:g}."
        )

    return draw_chest_sizes


def fit_by_eye(**initial_values: Any) -> Explorer:
    """Show published measurements under a normal that the reader chooses.

    Parameters
    ----------
    **initial_values
        Opening values of the controls: `data` (a name in its menu), `show_best`, and μ and σ as
        fractions of the axis, `relative_mean` (0.2 to 0.85) and `relative_sd` (0.03 to 0.25).

    Returns
    -------
    Explorer
        The live figure.

    Raises
    ------
    TypeError, ValueError
        If a keyword is not a control, or its value is not one of that control's.

    Examples
    --------
    >>> fit_by_eye(data="Old Faithful", relative_mean=0.5).frame().readout
    'Your μ = 70.00, σ = 12.00 misplaces ...% of the 272 eruptions.'
    """
    speeds = load_table("michelson_light")["speed_km_s"].to_numpy() - 299_000
    times = load_table("newcomb_light")["deviation_ns"].to_numpy()
    waits = load_table("old_faithful")["waiting_min"].to_numpy()
    speed_label, time_label = (
        "speed of light (km/s above 299,000)",
        "passage time (ns above 24,800)",
    )
    samples = {
        "Chests, recounted": _load_chests("soldiers_stigler"),
        "Chests, Quetelet's tally": _load_chests("soldiers"),
        "Michelson's light": BinnedSample(speeds, (550, 1150), (745, 945), 40, speed_label, "runs"),
        "Newcomb's light": BinnedSample(times, (-50, 50), (18.5, 36.5), 3, time_label, "timings"),
        "Newcomb less outliers": BinnedSample(
            times[times > 0], (-50, 50), (21.5, 33.5), 3, time_label, "timings"
        ),
        "Old Faithful": BinnedSample(
            waits, (30, 110), (47.5, 91.5), 4, "wait (minutes)", "eruptions"
        ),
    }

    def make_preset(name: str) -> dict[str, object]:
        (low, high), best = samples[name].x_limits, samples[name].best_fit
        return {
            "data": name,
            "show_best": True,
            "relative_mean": round(400 * (best.mean - low) / (high - low)) / 400,
            "relative_sd": round(best.sd / (high - low), 3),
        }

    @define_demo(
        initial_values,
        data=Choice("data", samples),
        show_best=Toggle("show the best fit"),
        # The samples have different units, so the sliders measure in fractions of the axis.
        relative_mean=Slider.over(
            "μ along axis", {f"{i / 4:g}%": i / 400 for i in range(80, 341)}, 0.6
        ),
        relative_sd=Slider.over(
            "σ, of axis", {f"{i / 10:g}%": i / 1000 for i in range(30, 251)}, 0.15
        ),
        panels=[Panel(setup=lambda ax, data: data.draw_histogram(ax))],
        legend=[
            make_legend_handle("observed", style.DATA_FILL),
            make_legend_handle("your normal", style.MODEL_LINE),
            make_legend_handle("best fit", style.TRUTH_LINE),
        ],
        presets={
            "Chests": make_preset("Chests, recounted"),
            "Quetelet": make_preset("Chests, Quetelet's tally"),
            "Michelson": make_preset("Michelson's light"),
            "Newcomb": make_preset("Newcomb's light"),
            "Old Faithful": make_preset("Old Faithful"),
        },
    )
    def draw_normal_fit(
        ax: Axes, data: BinnedSample, show_best: bool, relative_mean: float, relative_sd: float
    ) -> str:
        (low, high), best = data.x_limits, data.best_fit
        model = Normal(low + relative_mean * (high - low), (relative_sd * (high - low)) ** 2)
        x, curve = data.compute_curve(model)
        draw_line(ax, x, curve, style.MODEL_LINE)
        draw_points(ax, model.mean, curve.max(), style.MODEL_DOTS)
        readout = format_minus_signs(
            f"Your μ = {model.mean:z.2f}, σ = {model.sd:.2f} misplaces "
            f"{data.compute_misplaced_fraction(model):.1%} of the {data.size:,} {data.unit}"
        )
        if not show_best:
            return f"{readout}."
        draw_line(ax, *data.compute_curve(best), style.TRUTH_LINE)
        return (
            f"{readout}; the best fit, μ = {best.mean:.2f}, σ = {best.sd:.2f}, misplaces "
            f"{data.compute_misplaced_fraction(best):.1%} "
            f"(chi-square {format_p_value(data.p_value)})."
        )

    return draw_normal_fit
