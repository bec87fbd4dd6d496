"""The explorers of the postscript."""

from lecture_lib.demos.postscript.families import beta_gasoline, dirichlet_lavas, gamma_ozone
from lecture_lib.demos.postscript.mixtures import em_old_faithful
from lecture_lib.demos.postscript.products import shuffled_pairs

__all__ = ["beta_gasoline", "dirichlet_lavas", "em_old_faithful", "gamma_ozone", "shuffled_pairs"]
