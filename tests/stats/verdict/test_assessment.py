import numpy as np
import pytest
from scipy import stats

from lecture_lib import Beta, Binomial, DataError, Gamma, Normal, Poisson, assess, load_table

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("family", "table", "columns", "expected"),
    [
        (Poisson, "rutherford_geiger", ["particles", "intervals"], "consistent"),
        (Poisson, "horse_kicks", ["deaths", "corps_years"], "consistent"),
        (Poisson, "flying_bombs", ["hits", "squares"], "consistent"),
        (Binomial, "weldon_dice", ["fives_or_sixes", "throws"], "consistent"),
        (Normal, "quetelet_chests", ["chest_in", "soldiers_stigler"], "consistent"),
        (Normal, "michelson_light", ["speed_km_s"], "consistent"),
        (Gamma, "new_york_ozone", ["ozone_ppb"], "consistent"),
        (Beta, "prater_gasoline", ["yield_fraction"], "consistent"),
        (Poisson, "federalist_may", ["occurrences", "blocks"], "more spread out"),
        (Binomial, "saxony_families", ["boys", "families"], "more spread out"),
        (Poisson, "saxony_families", ["boys", "families"], "less spread out"),
        (Normal, "newcomb_light", ["deviation_ns"], "The values -44 and -2 "),
        (Normal, "new_york_ozone", ["ozone_ppb"], "skewed to the right"),
        (Normal, "old_faithful", ["eruption_min"], "two humps"),
        (Normal, "old_faithful", ["waiting_min"], "two humps"),
        (Gamma, "old_faithful", ["eruption_min"], "two humps"),
        (Gamma, "old_faithful", ["waiting_min"], "two humps"),
    ],
)
def test_assess_published_data_gives_known_verdict(family, table, columns, expected):
    result = assess(family, *(load_table(table)[name] for name in columns), trials=12)
    assert result.outcome == ("consistent" if expected == "consistent" else "rejected")
    assert expected in result.verdict


def test_assess_values_or_table_matches_family_fit():
    x = load_table("new_york_ozone")["ozone_ppb"]
    result, model = assess(Gamma, x), Gamma.fit(x)
    assert result.estimates == {"shape": model.shape, "rate": model.rate}
    assert result.standard_errors == pytest.approx(model.standard_errors(116), rel=1e-9)
    assert result.log_likelihood == pytest.approx(-541.538, abs=1e-3)
    assert result == assess(Gamma, x)
    assert assess(Gamma, *np.unique(x, return_counts=True)).p_value == pytest.approx(result.p_value)


@pytest.mark.parametrize("unit", [1e-100, 2.54, 1e100])
@pytest.mark.parametrize("family", [Normal, Gamma])
def test_assess_rescaled_values_keep_p_value(family, unit):
    x = load_table("michelson_light")["speed_km_s"]
    assert assess(family, unit * x).p_value == pytest.approx(assess(family, x).p_value, abs=1e-4)


@pytest.mark.parametrize("n", [20, 50, 10_000])
@pytest.mark.parametrize(
    ("model", "outlier"),
    [
        (Normal(0, 1), -9),
        (Normal(0, 1), 1e37),
        (Gamma(3, 1), 100),
        (Gamma(3, 1), 1e9),
        (Beta(20, 20), 0.001),
        (Poisson(0.3), 15),
        (Poisson(3), 1e9),
        (Binomial(50, 0.1), 50),
    ],
)
def test_assess_gross_outlier_is_rejected_and_named(model, outlier, n):
    x = np.append(model.sample(n, np.random.default_rng(0)), outlier)
    result = assess(type(model), x, trials=50)
    assert result.outcome == "rejected"
    assert f"The value {outlier:.15g} " in result.verdict


def test_diagnosis_heavy_tails_and_left_skew_are_named():
    rng = np.random.default_rng(0)
    assert "heavier tails" in assess(Normal, rng.laplace(size=500)).verdict
    assert "skewed to the left" in assess(Normal, -rng.gamma(4, size=500)).verdict


def test_verdict_large_sample_reports_kolmogorov_distance():
    x = np.random.default_rng(0).gamma(400, size=200_000)
    verdict = assess(Normal, x).verdict
    gap = float(verdict.partition("up to about ")[2].split()[0])
    distance = stats.kstest(x, stats.norm(x.mean(), x.std()).cdf).statistic
    assert gap == pytest.approx(100 * distance, rel=0.15)
    assert "may still serve" in verdict


def test_standard_error_open_bin_matches_fisher_information():
    result = assess(Poisson, [0, 1, 2, 3], [5, 15, 22, 58], open_ended=True)

    def compute_cells(rate):
        return np.append(stats.poisson.pmf([0, 1, 2], rate), stats.poisson.sf(2, rate))

    rate = result.model.rate
    derivatives = (compute_cells(rate + 1e-6) - compute_cells(rate - 1e-6)) / 2e-6
    expected = (100 * np.sum(derivatives**2 / compute_cells(rate))) ** -0.5
    assert result.standard_errors["rate"] == pytest.approx(expected, rel=1e-6)
    assert result.log_likelihood == pytest.approx([5, 15, 22, 58] @ np.log(compute_cells(rate)))


@pytest.mark.parametrize(
    ("family", "values", "options", "expected"),
    [
        (Normal, [1.0, 2.5, 2.7], {}, "at least 20"),
        (Normal, [0, 1] * 50, {"step": 1}, "few different values"),
        (Poisson, [0] * 48 + [1] * 2, {}, "few different values"),
        (Poisson, [0, 1] * 50, {"open_ended": True}, "few different values"),
        (Binomial, [0, 1] * 50, {"trials": 1}, "one trial"),
    ],
)
def test_assess_too_few_data_gives_no_p_value(family, values, options, expected):
    result = assess(family, values, **options)
    assert (result.outcome, result.p_value) == ("too few", None)
    assert expected in result.verdict


def test_assess_boundary_estimate_gives_bound_without_standard_error():
    zeros, heads = assess(Poisson, [0] * 100), assess(Binomial, [5] * 4, trials=5)
    assert (zeros.standard_errors, heads.standard_errors) == ({"rate": None}, {"p": None})
    assert f"below {stats.gamma.ppf(0.95, 1) / 100:.3g}" in zeros.verdict
    assert f"within {stats.beta.ppf(0.95, 1, 20):.3g} of 1" in heads.verdict


@pytest.mark.parametrize(
    ("family", "values", "options", "expected"),
    [
        (Gamma, [0.0, 0.1, 0.3], {}, "rounded"),
        (Beta, [0.8, 0.9, 1.0], {}, "rounded"),
        (Binomial, [1, 2], {}, "trials"),
        (Normal, [1, 2], {"open_ended": True, "upper": [1, 3]}, "not both"),
        (Normal, [1, 2], {"upper": [1, 1]}, "Interval 2"),
        (Normal, [1, 2], {"step": 0}, "step"),
        (Normal, [1, np.nan], {}, "Value 2"),
        (Normal, [10**18, 10**18 + 1], {}, "digits"),
        (Poisson, [0, 1], {"counts": [1e30, 1e30]}, "too many"),
    ],
)
def test_assess_invalid_input_names_cause(family, values, options, expected):
    with pytest.raises(DataError, match=expected):
        assess(family, values, **options)


def test_assess_non_family_raises_type_error():
    with pytest.raises(TypeError, match="such as Normal"):
        assess("normal", [1, 2])
