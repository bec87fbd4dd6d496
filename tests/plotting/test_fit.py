import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from lecture_lib import LogNormal, Normal, assess, compare
from lecture_lib.plotting.fit import picture

VALUES = np.random.default_rng(0).lognormal(size=200)


def test_picture_comparison_overlays_three_best_families():
    result, ax = compare(VALUES), Figure().subplots()
    assert picture(result, ax=ax) is ax
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert labels == ["data", *(fit.family for fit in result.as_measurements[:3])]
    assert len(ax.lines) == 3


def test_picture_censored_data_draws_model_cdf_and_uncensored_quantiles():
    lower, upper = np.where(VALUES < 0.5, -np.inf, VALUES), np.maximum(VALUES, 0.5)
    result = assess(LogNormal, lower, upper=upper)
    left, right = picture(result, ax=Figure().subplots(1, 2))
    peer = stats.lognorm(result.model.log_variance**0.5, scale=np.exp(result.model.log_mean))
    x, y = left.lines[0].get_data()
    assert y == pytest.approx(peer.cdf(x))
    ranks = np.arange(np.sum(VALUES < 0.5), 200)
    assert right.lines[1].get_xdata() == pytest.approx(peer.ppf((ranks + 0.5) / 200))


def test_picture_invalid_arguments_raise_type_error():
    with pytest.raises(TypeError, match="assess"):
        picture(Normal(0, 1))
    with pytest.raises(TypeError, match="`ax`"):
        picture(assess(Normal, VALUES), ax="left")
