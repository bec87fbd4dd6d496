"""Discovery of the one-dimensional families, so that a new one needs no entry in a list."""

import importlib
import inspect
import pkgutil
from functools import cache

from lecture_lib.stats import distributions
from lecture_lib.stats.distributions.base import Univariate


@cache
def get_families() -> tuple[type[Univariate], ...]:
    """Return every one-dimensional family, the mixture included, ordered by module name."""
    return tuple(
        member
        for module in pkgutil.iter_modules(distributions.__path__, f"{distributions.__name__}.")
        for _, member in inspect.getmembers(importlib.import_module(module.name), inspect.isclass)
        if member.__module__ == module.name
        and issubclass(member, Univariate)
        and not inspect.isabstract(member)
    )
