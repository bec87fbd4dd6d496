"""Tables of counts beside a Poisson, and what lesson B says of them."""

import re

import pytest

from lecture_lib.demos import poisson as demos


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("Rutherford's particles", "12.9 on 8 degrees of freedom (p = 0.116)"),
        ("Flying bombs", "1.0 on 3 degrees of freedom (p = 0.797)"),
        ("Horse kicks", "0.3 on 2 degrees of freedom (p = 0.851)"),
        ("Madison's “may”", "16.0 on 2 degrees of freedom (p = 0.0003)"),
    ],
)
def test_observed_and_expected_best_fit_matches_reference(data, expected):
    assert expected in demos.observed_and_expected(data=data, show_best=True).frame().readout


def test_random_hits_at_1500_leave_dozens_of_squares_empty():
    explorer = demos.random_hits(hits=1500)
    for seed in range(5):
        assert 24 <= int(re.search(r"leave (\d+)", explorer.frame(seed=seed).readout)[1]) < 72
