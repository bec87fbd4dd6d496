"""The explorers of lesson F."""

from lecture_lib.demos.alternatives.bayes import batting_season, prior_to_posterior
from lecture_lib.demos.alternatives.bias import biased_variance
from lecture_lib.demos.alternatives.consistency import consistency_of_the_rate
from lecture_lib.demos.alternatives.entropy import loaded_die
from lecture_lib.demos.alternatives.game import threshold_game
from lecture_lib.demos.alternatives.moments import uniform_endpoint

__all__ = [
    "batting_season",
    "biased_variance",
    "consistency_of_the_rate",
    "loaded_die",
    "prior_to_posterior",
    "threshold_game",
    "uniform_endpoint",
]
