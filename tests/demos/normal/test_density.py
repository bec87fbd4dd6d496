"""The normal density and its central band."""

import pytest

from lecture_lib.demos import normal as demos


@pytest.mark.parametrize(("k", "percent"), [(1, 68.3), (1.96, 95.0), (2, 95.4), (3, 99.7)])
def test_band_probability_depends_only_on_k(k, percent):
    explorer = demos.density_and_band()
    for mean, sd in [(-2, 0.5), (1.3, 2)]:
        assert f"holds {percent}%" in explorer.frame(mean=mean, sd=sd, k=k).readout
