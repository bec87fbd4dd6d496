"""Convert an answer, in any form that a student gives it, to an array of numbers."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
PARSE_ERRORS = (TypeError, ValueError, ArithmeticError)
"""What `parse_numbers` raises for an answer that is not numeric."""


def get_named_values(answer: Any) -> dict[Any, Any]:
    """Return the entries of a mapping, `Series`, named tuple or dataclass; otherwise `{}`."""
    if is_dataclass(answer) and not isinstance(answer, type):
        return {field.name: getattr(answer, field.name) for field in fields(answer)}
    if isinstance(answer, tuple):
        return dict(zip(getattr(answer, "_fields", ()), answer, strict=False))
    is_series = getattr(answer, "ndim", 0) == 1 and hasattr(answer, "items")
    is_named = isinstance(answer, Mapping) or (is_series and answer.index.is_unique)
    return dict(answer.items()) if is_named else {}


def parse_numbers(answer: Any, names: Sequence[Any] = ()) -> Numbers:
    """Flatten a number, a text such as "3/8" or "60%", a collection or a model.

    An entry whose key is a string in `names` goes to that name's index. The other entries, such
    as the numbered rows of a `Series`, fill the remaining indices in their own order.

    >>> parse_numbers(["3/8", "60%", 2]).tolist()
    [0.375, 0.6, 2.0]
    >>> parse_numbers({"rate": 0.75, "shape": 9}, names=["shape", "rate"]).tolist()
    [9.0, 0.75]
    """
    if isinstance(answer, str):
        text = answer.replace("−", "-").replace(" ", "")
        return np.array([float(Fraction(text.removesuffix("%")) / (100 if "%" in text else 1))])
    if isinstance(answer, Set) and len(answer) > 1:
        raise TypeError("A set has no order.")
    if entries := get_named_values(answer):
        answer = _sort_entries(entries, names)
    elif hasattr(answer, "__array__"):
        answer = np.asarray(answer).tolist()
    if isinstance(answer, Iterable):
        return np.concatenate([np.empty(0), *map(parse_numbers, answer)])
    return np.array([float(answer)])


def _sort_entries(entries: dict[Any, Any], names: Sequence[Any]) -> list[Any]:
    indices = {name.casefold(): i for i, name in enumerate(names) if isinstance(name, str)}
    keys = [str(key).casefold() for key in entries]
    free_indices = (index for name, index in indices.items() if name not in keys)
    order = [indices[key] if key in indices else next(free_indices, len(names)) for key in keys]
    values = list(entries.values())
    return [values[index] for index in np.argsort(order, kind="stable")]


def is_blank(answer: Any) -> bool:
    """Return whether `answer` is `...` or a tuple, list or dict that still holds one."""
    parts = answer.values() if isinstance(answer, Mapping) else answer
    is_collection = isinstance(answer, list | tuple | Mapping)
    return answer is ... or (is_collection and any(part is ... for part in parts))


def list_roundings(value: float) -> list[list[float]]:
    """Round `value` to 1, 2, ..., 8 significant digits. A tie is rounded both ways.

    >>> list_roundings(0.125)[:3]
    [[0.1], [0.12, 0.13], [0.125]]
    """
    return [
        sorted({float(f"{value * factor:.{digit_count}g}") for factor in (1 - 1e-12, 1 + 1e-12)})
        for digit_count in range(1, 9)
    ]
