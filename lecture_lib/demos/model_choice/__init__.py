"""The explorers of the lesson on choosing a model."""

from lecture_lib.demos.model_choice.overdispersion import mix_binomials, mix_poissons
from lecture_lib.demos.model_choice.skewed import compare_skewed_families
from lecture_lib.demos.model_choice.uncertainty import bootstrap_gamma, profile_gamma_shape

__all__ = [
    "bootstrap_gamma",
    "compare_skewed_families",
    "mix_binomials",
    "mix_poissons",
    "profile_gamma_shape",
]
