"""Every explorer of the course, found by the return annotation of the function that makes it."""

import inspect
import itertools
import pkgutil
from importlib import import_module

from lecture_lib import Explorer, demos


def find_explorers():
    found = {}
    for info in pkgutil.iter_modules(demos.__path__):
        module = import_module(f"{demos.__name__}.{info.name}")
        for name, make in inspect.getmembers(module, inspect.isfunction):
            own = make.__module__.startswith(module.__name__) and not name.startswith("_")
            if own and make.__annotations__.get("return") is Explorer:
                found[f"{info.name}.{name}"] = make
    return found


def _list_extreme_indices(control):
    if control.kind == "text":
        return [control.initial_index, "", "<b>$x^$ 猫 猫"]
    if control.kind == "choice" and len(control.values) <= 8:
        return range(len(control.values))
    return [0] if control.kind == "seed" else [0, len(control.values) - 1]


def list_corners(explorer):
    """Return the indices of each combination of the controls' extremes."""
    corners = itertools.product(*map(_list_extreme_indices, explorer.controls.values()))
    return [dict(zip(explorer.controls, corner, strict=True)) for corner in corners]


def sample_indices(explorer, rng):
    return {
        name: control.initial_index
        if control.kind == "text"
        else rng.randrange(len(control.values))
        for name, control in explorer.controls.items()
    }
