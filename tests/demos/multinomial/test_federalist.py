"""The Federalist explorer, and the numbers that lesson E states about it."""

import numpy as np
import pytest

from lecture_lib import Multinomial
from lecture_lib.demos.multinomial import disputed_papers
from lecture_lib.demos.multinomial.federalist import FederalistPapers
from tests.support.prose import assert_lesson_states

PAPERS = FederalistPapers()


@pytest.mark.parametrize("smoothing", [0.1, 1, 100])
def test_compute_contributions_sum_to_leave_one_out_log_ratio(smoothing):
    for row, contributions in enumerate(PAPERS.compute_contributions(smoothing)):
        others, counts = np.arange(len(PAPERS.counts)) != row, PAPERS.counts[row]
        m, h = (
            Multinomial.fit(PAPERS.counts[others & (PAPERS.authors == author)].sum(0), smoothing)
            for author in ("Madison", "Hamilton")
        )
        expected = m.log_likelihood(counts) - h.log_likelihood(counts)
        assert contributions.sum() == pytest.approx(expected)


def test_compute_contributions_laplace_smoothing_classifies_all_known_papers():
    known = PAPERS.authors != "disputed"
    correct = (PAPERS.compute_contributions(1).sum(axis=1) > 0) == (PAPERS.authors == "Madison")
    assert correct[known].all()
    assert_lesson_states("E", f"all {known.sum()} right")


def test_compute_contributions_heavy_smoothing_misclassifies_madison():
    log_ratios = PAPERS.compute_contributions(100).sum(axis=1)
    assert (log_ratios[PAPERS.authors == "Madison"] < 0).mean() > 0.5


def test_compute_contributions_upon_and_on_outweigh_the_and_of():
    contributions = PAPERS.compute_contributions(1)[np.isin(PAPERS.numbers, range(49, 59))]
    sizes = dict(zip(PAPERS.words, np.abs(contributions).mean(axis=0), strict=True))
    assert set(sorted(sizes, key=sizes.get)[-2:]) == {"upon", "on"}
    assert max(sizes["the"], sizes["of"]) < sizes["upon"] / 3


def test_lesson_worked_contributions_match_paper_51():
    row, columns = PAPERS.numbers.index(51), [list(PAPERS.words).index(w) for w in ("on", "upon")]
    totals = [PAPERS.counts[PAPERS.authors == a].sum(axis=0) for a in ("Madison", "Hamilton")]
    m, h = (PAPERS.counts[row].sum() * ((t + 1) / (t + 1).sum())[columns] for t in totals)
    on_count, upon_count = PAPERS.counts[row, columns]
    on, upon = PAPERS.compute_contributions(1)[row, columns]
    assert_lesson_states(
        "E",
        f"use it {m[0]:.1f} times and Hamilton {h[0]:.1f}",
        rf"{on_count} \times {np.log(m[0] / h[0]):.3f} - {m[0] - h[0]:.1f} = {on:.1f}",
        f"{upon_count} - ({m[1]:.1f} - {h[1]:.1f}) = {upon:.1f}",
        f"{totals[0].sum():,} of his words against {totals[1].sum():,}",
    )


@pytest.mark.parametrize(
    ("paper", "smoothing", "expected"),
    [
        (55, 1, "Madison by a log-likelihood ratio of 5.2,"),
        (63, 1, "Madison by a log-likelihood ratio of 35.3,"),
        (51, 1, "led by “on” (9.0), “upon” (6.0)"),
        (1, 0, "probability 0 under Madison (no “enough” in the papers fitted)."),
        (81, 0, "“while” in the papers fitted) and under Hamilton (no “whilst”"),
    ],
)
def test_disputed_papers_readout_names_author_and_words(paper, smoothing, expected):
    assert expected in disputed_papers().frame(paper=paper, smoothing=smoothing).readout
