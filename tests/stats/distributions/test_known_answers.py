"""Small data sets whose estimates were computed with mpmath at 50 digits."""

import math

import numpy as np
import pytest

from lecture_lib import (
    Beta,
    Binomial,
    DataError,
    Dirichlet,
    Gamma,
    Multinomial,
    Normal,
    Poisson,
    le_cam,
)

FITS = {
    "normal_plain": (
        Normal,
        [171.2, 165.4, 180.1, 158.9, 174.6, 169.3, 177.8],
        {},
        {"mean": 171.04285714285714, "variance": 46.09959183673466},
    ),
    "normal_offset_1e9": (
        Normal,
        [1000000000.1, 1000000000.4, 1000000000.2, 1000000000.9, 1000000000.7],
        {},
        {"mean": 1000000000.46, "variance": 0.09039999256134137},
    ),
    "poisson_plain": (Poisson, [2, 0, 3, 1, 4, 2, 2, 5], {}, {"rate": 2.375}),
    "poisson_rutherford_open": (
        Poisson,
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
        {"counts": [57, 203, 383, 525, 532, 408, 273, 139, 45, 43], "open_ended": True},
        {"rate": 3.8702379271097964},
    ),
    "poisson_bombs_open": (
        Poisson,
        [0, 1, 2, 3, 4, 5],
        {"counts": [229, 211, 93, 35, 7, 1], "open_ended": True},
        {"rate": 0.9291204256960179},
    ),
    "poisson_all_zero": (Poisson, [0, 0, 0, 0, 0], {}, {"rate": 0.0}),
    "binomial_sushi": (Binomial, [600], {"trials": 1000}, {"p": 0.6}),
    "binomial_all_heads": (Binomial, [10], {"trials": 10}, {"p": 1.0}),
    "binomial_sunrise": (Binomial, [0], {"trials": 1825000}, {"p": 0.0}),
    "multinomial_die": (
        Multinomial,
        [8, 11, 9, 14, 7, 11],
        {},
        {
            "p": [
                0.13333333333333333,
                0.18333333333333332,
                0.15,
                0.23333333333333334,
                0.11666666666666667,
                0.18333333333333332,
            ]
        },
    ),
    "multinomial_unseen": (Multinomial, [1, 2, 0, 1], {}, {"p": [0.25, 0.5, 0.0, 0.25]}),
    "gamma_plain": (
        Gamma,
        [1.8, 4.1, 2.6, 7.3, 3.2, 0.9, 5.5, 2.2, 3.9, 2.9],
        {},
        {"shape": 3.640462541497412, "rate": 1.0582739946213409},
    ),
    "gamma_huge_shape": (
        Gamma,
        [1000.01, 999.98, 1000.03, 999.99, 1000.0, 999.97],
        {},
        {"shape": 2571422856.335474, "rate": 2571431.4277735665},
    ),
    "beta_plain": (
        Beta,
        [0.22, 0.35, 0.41, 0.18, 0.52, 0.29, 0.33, 0.47, 0.26, 0.38],
        {},
        {"alpha": 7.084401478439182, "beta": 13.695055804895805},
    ),
    "beta_extreme_edges": (
        Beta,
        [1e-200, 1e-30, 0.5, 0.999999999999, 1e-08],
        {},
        {"alpha": 0.007429890358019636, "beta": 0.03272778754507749},
    ),
    "dirichlet_plain": (
        Dirichlet,
        [[0.2, 0.5, 0.3], [0.1, 0.6, 0.3], [0.35, 0.4, 0.25], [0.25, 0.3, 0.45], [0.15, 0.65, 0.2]],
        {},
        {"alpha": [4.533888001210061, 10.423346724121323, 6.5784936528832985]},
    ),
    "dirichlet_near_degenerate": (
        Dirichlet,
        [
            [0.25006103515625, 0.49993896484375, 0.25],
            [0.24993896484375, 0.5, 0.25006103515625],
            [0.25, 0.5001220703125, 0.2498779296875],
            [0.25006103515625, 0.4998779296875, 0.25006103515625],
        ],
        {},
        {"alpha": [10226038.0867981, 20450203.43014798, 10225413.729400631]},
    ),
}
INVALID_DATA = {
    "normal_constant": (Normal, [0.1, 0.1, 0.1], "All values are equal"),
    "normal_nan": (Normal, [2.5, math.nan, 3.1, 2.8], "Value 2 is missing"),
    "normal_empty": (Normal, [], "no observations"),
    "poisson_fraction": (Poisson, [1, 2.5, 3, 0], "2.5, which is not a whole number"),
    "multinomial_all_zero": (Multinomial, [0, 0, 0], "counts total zero"),
    "gamma_zero": (Gamma, [0.0, 1.2, 3.4, 0.7, 2.1], "Value 1 is 0, .* infinite"),
    "gamma_negative": (Gamma, [2.2, -0.5, 3.4, 1.7, 6.0], "-0.5, which is negative"),
    "beta_zero_and_one": (Beta, [0.0, 0.4, 0.75, 1.0, 0.6], "exactly 0 or 1"),
    "beta_constant": (Beta, [0.3, 0.3, 0.3, 0.3], "All values are equal"),
    "dirichlet_zero": (
        Dirichlet,
        [[0.2, 0.5, 0.3], [0.0, 0.6, 0.4], [0.3, 0.3, 0.4]],
        "Row 2, part 1 is 0",
    ),
    "dirichlet_bad_sum": (
        Dirichlet,
        [[0.2, 0.4, 0.3], [0.1, 0.6, 0.2], [0.35, 0.3, 0.25]],
        "Row 1 sums to 0.9, not 1",
    ),
}
COINS = {
    "one_coin": ([0.5], 0.3934693402873666, 0.5),
    "mixed": ([0.1, 0.02, 0.3, 0.05, 0.15], 0.11985389738260363, 0.25079999999999997),
    "all_zero": ([0.0, 0.0, 0.0], 0.0, 0.0),
    "rutherford_2000": ([0.001935] * 2000, 0.0009672745900306316, 0.014976900000000001),
    "tiny_1e-9": ([1e-09] * 50, 9.999999260000025e-17, 1.0000000000000001e-16),
}


@pytest.mark.parametrize("name", FITS)
def test_fit_matches_reference(name):
    family, data, options, expected = FITS[name]
    model = family.fit(data, **options)
    for parameter, value in expected.items():
        np.testing.assert_allclose(getattr(model, parameter), value, rtol=1e-12)


@pytest.mark.parametrize("name", INVALID_DATA)
def test_fit_rejects_invalid_data(name):
    family, data, cause = INVALID_DATA[name]
    with pytest.raises(DataError, match=cause):
        family.fit(data)


@pytest.mark.parametrize("name", COINS)
def test_le_cam_matches_reference(name):
    p, distance, bound = COINS[name]
    result = le_cam(p)
    np.testing.assert_allclose([result.distance, result.bound], [distance, bound], rtol=1e-10)
