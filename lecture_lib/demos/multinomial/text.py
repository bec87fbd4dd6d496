"""A text as a vector of word counts, and the probability that its model gives to a new phrase."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from scipy.special import xlogy

from lecture_lib import Explorer, Multinomial, Panel, Slider, TextBox
from lecture_lib.demos.common import define_demo
from lecture_lib.demos.multinomial.tokenization import words
from lecture_lib.demos.readouts import format_count, format_probability
from lecture_lib.plotting import style
from lecture_lib.plotting.artists import draw_bars, draw_points, make_legend_handle
from lecture_lib.stats.distributions.special import Floats

TEXT = (
    "The rain fell on the town, and the river rose. The baker watched the river from the bridge, "
    "and the children watched the baker. By night the rain had stopped, and the town slept."
)
PHRASE = "the children watched the moon"
MAX_RANKS, MAX_PHRASE_WORDS = 40, 12
UNSEEN_MARKER: style.Style = {"color": "black", "marker": "x", "markersize": 10, "linestyle": ""}


@dataclass(frozen=True)
class WordCounts:
    """A text's words by descending count, followed by those that occur only in the phrase."""

    vocabulary: list[str]
    counts: NDArray[np.int64]
    phrase_ranks: NDArray[np.int64]


@lru_cache(maxsize=2)
def _count_words(text: str, phrase: str) -> WordCounts:
    counts, phrase_words = Counter(words(text)), words(phrase)
    counts.update(dict.fromkeys(phrase_words, 0))
    ranks = {word: rank for rank, (word, _) in enumerate(counts.most_common())}
    return WordCounts(
        list(ranks),
        np.array([counts[word] for word in ranks], int),
        np.array([ranks[word] for word in phrase_words], int),
    )


def _format_word(word: str) -> str:
    return f"“{word}”" if len(word) <= 16 else f"“{word[:15]}…”"


def _describe_text(bag: WordCounts) -> str:
    distinct_count = int(np.count_nonzero(bag.counts))
    commonest = ", ".join(
        f"{_format_word(bag.vocabulary[rank])} {bag.counts[rank]:,}"
        for rank in range(min(distinct_count, 3))
    )
    return (
        f"{format_count(bag.counts.sum(), 'word')}, {distinct_count:,} distinct "
        f"({commonest}{', …' * (distinct_count > 3)})"
    )


def _describe_phrase(bag: WordCounts, p: Floats) -> str:
    if not bag.phrase_ranks.size:
        return "type a phrase to get its probability"
    probability = format_probability(xlogy(1, p[bag.phrase_ranks]).sum())
    unseen = [_format_word(bag.vocabulary[rank]) for rank in np.flatnonzero(bag.counts == 0)]
    if not unseen:
        return f"the phrase has no unseen word, and probability {probability}"
    others = f" and {len(unseen) - 1:,} more" * (len(unseen) > 1)
    return f"with {unseen[0]}{others} unseen, the phrase has probability {probability}"


def _configure_axes(ax: Axes, bag: WordCounts, label: str, word_count: int, limit: int) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5], min_n_ticks=1))
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
    ax.set(
        xlim=(0.3, np.clip(word_count, 1, limit) + 0.7),
        ylim=(0, 1.1 * bag.counts[0] / bag.counts.sum() if bag.counts.any() else 1),
        xlabel=label + f" (first {limit})" * (word_count > limit),
    )


def bag_of_words(**initial_values: Any) -> Explorer:
    """Fit a multinomial to the words of any text, and give the probability of a new phrase.

    Parameters
    ----------
    **initial_values
        The opening value of any control: `text` (to fit), `phrase` (to score) and `smoothing` (the
        pseudo-count, 0 to 5).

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
    >>> explorer = bag_of_words(text="to be or not to be", phrase="be")
    >>> print(explorer.frame().readout)  # doctest: +ELLIPSIS
    6 words, 4 distinct ... no unseen word, and probability 0.333.
    """

    def configure_rank_axes(ax: Axes, text: str, phrase: str) -> None:
        bag = _count_words(text, phrase)
        _configure_axes(ax, bag, "rank of the word", bag.counts.size, MAX_RANKS)

    def configure_phrase_axes(ax: Axes, text: str, phrase: str) -> None:
        bag = _count_words(text, phrase)
        _configure_axes(ax, bag, "word in phrase", bag.phrase_ranks.size, MAX_PHRASE_WORDS)

    @define_demo(
        initial_values,
        text=TextBox("text to fit", TEXT),
        phrase=TextBox("new phrase", PHRASE),
        smoothing=Slider("pseudo-count s", 0, 5, step=0.05, value=0),
        panels=[
            Panel(ylabel="probability", width=1.7, setup=configure_rank_axes),
            Panel(ylabel="probability", setup=configure_phrase_axes),
        ],
        legend=[
            make_legend_handle("proportion of the text", style.DATA_FILL),
            make_legend_handle("fitted probability", style.MODEL_DOTS),
            make_legend_handle("unseen word", UNSEEN_MARKER),
        ],
        figure_height=270,
        presets={
            "English": {"text": TEXT, "phrase": PHRASE},
            "Hindi": {"text": "बिल्ली दूध पीती है और बिल्ली सोती है।", "phrase": "बिल्ली खाती है"},
            "Chinese": {"text": "猫喝牛奶，猫也喝水。", "phrase": "猫喝茶"},
        },
    )
    def draw_bag_of_words(axes: list[Axes], text: str, phrase: str, smoothing: float) -> str:
        bag = _count_words(text, phrase)
        if not bag.counts.any():
            return "The text has no words yet: type or paste some."

        p = np.array(Multinomial.fit(bag.counts, smoothing).p)
        visible_ranks = np.arange(min(p.size, MAX_RANKS)), bag.phrase_ranks[:MAX_PHRASE_WORDS]
        for ax, ranks in zip(axes, visible_ranks, strict=True):
            x, unseen = np.arange(1, ranks.size + 1), bag.counts[ranks] == 0
            draw_bars(ax, x, bag.counts[ranks] / bag.counts.sum(), style.DATA_FILL)
            draw_points(ax, x, p[ranks], style.MODEL_DOTS)
            draw_points(ax, x[unseen], p[ranks][unseen], UNSEEN_MARKER)
        return f"{_describe_text(bag)}; {_describe_phrase(bag, p)}."

    return draw_bag_of_words
