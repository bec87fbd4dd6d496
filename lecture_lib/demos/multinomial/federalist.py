"""Naive Bayes attribution of the Federalist papers, with each word's contribution."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import xlogy

from lecture_lib import Explorer, Panel, Slider, load_table
from lecture_lib.demos.common import define_demo
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import (
    draw_bars,
    draw_off_scale_markers,
    draw_points,
    make_legend_handle,
)
from lecture_lib.stats.distributions.special import Floats

GROUPS = ["Hamilton", "disputed", "Madison"]
UNLISTED = "(rest)"
PSEUDO_COUNTS = [0, 0.01, 0.1, 0.2, 0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100]
MAX_CONTRIBUTION = 16


class FederalistPapers:
    """The papers of `GROUPS`, each as the counts of 30 listed words and of all unlisted ones."""

    def __init__(self) -> None:
        table = load_table("federalist_function_words").set_index("paper")
        table = table[table["author"].isin(GROUPS)]
        counts = table.drop(columns=["author", "total_words"])
        self.numbers: list[int] = table.index.tolist()
        self.authors = table["author"].to_numpy(str)
        self.words = np.array([*counts.columns, UNLISTED])
        self.counts = np.column_stack([counts, table["total_words"] - counts.sum(axis=1)])

    def fit_leave_one_out(self, author: str, smoothing: float) -> Floats:
        """Return `author`'s word probabilities, with a row for each paper, fitted without it."""
        counts = self.counts * (self.authors == author)[:, None]
        # The formula of `Multinomial.fit`, vectorised over the papers.
        smoothed = counts.sum(axis=0) - counts + smoothing
        return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))

    def compute_contributions(self, smoothing: float) -> Floats:
        """Return nⱼ ln(mⱼ / hⱼ) − n(mⱼ − hⱼ), with a row for each paper.

        A row sums to the log-likelihood ratio for Madison, because the second terms sum to 0.
        They make the absence of an expected word count as that word's contribution.
        """
        m, h = (self.fit_leave_one_out(author, smoothing) for author in ("Madison", "Hamilton"))
        expected_difference = self.counts.sum(axis=1, keepdims=True) * (m - h)
        return np.asarray(xlogy(self.counts, m) - xlogy(self.counts, h) - expected_difference)


def _find_leading_words(contributions: Floats) -> list[int]:
    """Return the indices of the three words that most favour the author whom the sum favours."""
    return list(np.argsort(-np.sign(contributions.sum()) * contributions)[:3])


def _describe_attribution(contributions: Floats, names: list[str]) -> str:
    if excluded := [
        f"{author} (no {names[int(np.argmax(contributions == infinity))]} in the papers fitted)"
        for author, infinity in (("Madison", -np.inf), ("Hamilton", np.inf))
        if infinity in contributions
    ]:
        return f"has probability 0 under {' and under '.join(excluded)}"
    log_ratio = contributions.sum()
    leading = [
        f"{names[j]} ({abs(contributions[j]):.1f})" for j in _find_leading_words(contributions)
    ]
    return (
        f"goes to {'Madison' if log_ratio > 0 else 'Hamilton'} by a log-likelihood ratio of "
        f"{abs(log_ratio):.1f}, led by {', '.join(leading)}"
    )


def disputed_papers(**initial_values: Any) -> Explorer:
    """Explore the log-likelihood ratio of every Federalist paper, and one paper's word by word.

    A paper of known authorship is left out of the fit that scores it.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `paper` (its number) and `smoothing` (the pseudo-count, 0
        to 100).

    Returns
    -------
    Explorer
        The live figure, which a notebook displays.

    Raises
    ------
    TypeError
        If a keyword is not the name of a control.
    ValueError
        If a value is not one of its control's values.

    Examples
    --------
    >>> explorer = disputed_papers(paper=55)
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    No. 55 (disputed) goes to Madison by a log-likelihood ratio of 5.2, ...
    """
    papers = FederalistPapers()
    names = ["the unlisted words" if word == UNLISTED else f"“{word}”" for word in papers.words]
    # Only words that lead for some paper get a bar, so that every label fits at full size.
    leading = {j for row in papers.compute_contributions(1) for j in _find_leading_words(row)}
    h, m = (papers.counts[papers.authors == author].sum(axis=0) + 1 for author in GROUPS[::2])
    labelled = [j for j in np.argsort(m / h) if j in leading]
    y = np.arange(len(labelled) + 1)
    jitter = 0.3 * np.sin(2.4 * np.arange(papers.authors.size))
    x = np.array([GROUPS.index(author) for author in papers.authors]) + jitter

    def draw_group_axes(ax: Axes) -> None:
        ax.set_xticks(range(3), GROUPS)
        ax.set_yticks([-80, -40, 0, 40])
        ax.axhline(0, **style.GUIDE_LINE)

    def draw_word_axes(ax: Axes) -> None:
        ax.set_yticks(y, [*papers.words[labelled], "others"])
        ax.tick_params("y", length=0, pad=6)
        ax.set_xticks([-10, 0, 10])
        ax.grid(axis="y", color="#EEEEEE")
        ax.axvline(0, **style.GUIDE_LINE)

    @define_demo(
        initial_values,
        paper=Slider.over("paper", papers.numbers, 51),
        smoothing=Slider.over("pseudo-count s", PSEUDO_COUNTS, 1),
        panels=[
            Panel((-0.5, 2.5), (-105, 60), "author", "log-likelihood ratio", setup=draw_group_axes),
            Panel(
                (-MAX_CONTRIBUTION, MAX_CONTRIBUTION),
                (y.size - 0.4, -0.6),
                "← for Hamilton      for Madison →",
                width=1.15,
                setup=draw_word_axes,
            ),
        ],
        legend=[
            make_legend_handle("a paper", style.DATA_DOTS),
            make_legend_handle("this paper", style.LARGE_MODEL_DOTS),
            make_legend_handle("each word's contribution", style.MODEL_FILL),
        ],
        figure_height=400,
        presets={
            "No. 51": {"paper": 51, "smoothing": 1},
            "The closest": {"paper": 55, "smoothing": 1},
            "A Hamilton": {"paper": 1, "smoothing": 1},
        },
    )
    def draw_disputed_papers(axes: list[Axes], paper: int, smoothing: float) -> str:
        contributions, row = papers.compute_contributions(smoothing), papers.numbers.index(paper)
        with np.errstate(invalid="ignore"):  # With probability 0 under both models, there is NaN.
            log_ratios = contributions.sum(axis=1)
        draw_points(axes[0], x, log_ratios, style.DATA_DOTS)
        draw_points(axes[0], x[row], log_ratios[row], style.LARGE_MODEL_DOTS)
        bars = np.append(
            contributions[row, labelled], np.delete(contributions[row], labelled).sum()
        )
        clipped = bars.clip(-MAX_CONTRIBUTION, MAX_CONTRIBUTION)
        draw_bars(axes[1], y, clipped, style.MODEL_FILL, horizontal=True)
        draw_off_scale_markers(axes[1], bars, y, style.MODEL_DOTS, horizontal=True)
        author = papers.authors[row]
        label = author if author == "disputed" else f"{author}'s, left out of the fit"
        return f"No. {paper} ({label}) {_describe_attribution(contributions[row], names)}."

    return draw_disputed_papers
