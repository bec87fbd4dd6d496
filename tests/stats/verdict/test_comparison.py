import numpy as np
import pytest
from scipy import stats

from lecture_lib import DataError, compare, load_table

pytestmark = pytest.mark.filterwarnings("error")


def get_names(ranking):
    return [result.family for result in ranking]


def test_compare_whole_numbers_ranks_counts_and_measurements_apart():
    x = load_table("new_york_ozone")["ozone_ppb"]
    result = compare(x)
    assert get_names(result.as_counts) == ["NegativeBinomial", "Poisson"]
    peers = {"Gamma": stats.gamma, "Weibull": stats.weibull_min, "LogNormal": stats.lognorm}
    assert get_names(result.as_measurements)[:3] == list(peers)
    for fit, peer in zip(result.as_measurements, peers.values(), strict=False):
        assert fit.aic == pytest.approx(4 + 2 * peer.nnlf(peer.fit(x, floc=0), x))
    assert "trials" in result.left_out["Binomial"]
    assert "components" in result.left_out["NormalMixture"]
    assert "above 1" in result.left_out["Beta"]
    assert result.verdict.startswith("If the values are counts: ")
    assert "rounded measurements: The data are consistent with the Gamma" in result.verdict


def test_compare_ranking_follows_aic_not_likelihood():
    result = compare(iter(np.random.default_rng(1).exponential(size=200)))
    best, second = result.as_measurements[:2]
    assert best.family == "Exponential"
    assert best.log_likelihood < second.log_likelihood
    assert "too small to choose by" in result.verdict


def test_compare_two_groups_fit_only_with_mixture():
    x = load_table("old_faithful")["waiting_min"] / 60
    assert compare(x).verdict.startswith("None fits")
    assert "consistent with the NormalMixture." in compare(x, components=2).verdict


def test_compare_three_values_are_too_few():
    assert "too few data to tell" in compare([1.5, 2.5, 4.1]).verdict


def test_compare_underdispersed_counts_name_simpler_family():
    assert "Poisson" in compare([2, 3, 4], [30, 40, 30]).left_out["NegativeBinomial"]


def test_compare_open_last_row_fits_overdispersed_counts():
    result = compare([0, 1, 2, 3], [156, 63, 29, 14], open_ended=True)
    assert get_names(result.as_counts) == ["NegativeBinomial", "Poisson"]


def test_compare_fractional_censoring_limit_leaves_out_counts():
    result = compare([-np.inf, 1, 15, 3], upper=[0.04, 10, 15, 3])
    assert result.as_counts == ()
    assert "limit" in result.left_out["Poisson"]


def test_compare_rounding_condition_is_stated():
    result = compare(np.floor(np.random.default_rng(0).exponential(2, 1000)))
    assert "the Exponential (if the values were rounded down)" in result.verdict


def test_comparison_html_and_text_show_each_family_with_its_aic():
    result = compare(load_table("prater_gasoline")["yield_fraction"])
    for output in (result._repr_html_(), repr(result)):
        for fit in result.as_measurements:
            assert fit.family in output
            assert f"{fit.aic:.1f}".replace("-", "−") in output
        assert result.verdict in output


@pytest.mark.parametrize(
    ("values", "message"), [([], "no observations"), ([-1.5] * 9, "equal"), ([1, "a"], "Value 2")]
)
def test_compare_data_for_no_family_raises(values, message):
    with pytest.raises(DataError, match=message):
        compare(values)
