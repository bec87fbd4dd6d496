"""The shortcut for large samples does not change a fit."""

import numpy as np
import pytest

from lecture_lib import StudentT
from lecture_lib.stats.distributions import interval_data


@pytest.mark.parametrize("df", [1, 8])
def test_search_from_compressed_sample_equals_search_on_all_values(df, monkeypatch):
    x = 5 + np.random.default_rng(df).standard_t(df, 30_000)
    actual = StudentT.fit(x).estimates
    monkeypatch.setattr(interval_data, "MAX_UNCOMPRESSED_VALUES", x.size)
    assert actual == pytest.approx(StudentT.fit(x).estimates, rel=1e-6)
