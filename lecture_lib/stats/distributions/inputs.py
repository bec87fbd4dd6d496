"""Conversion of a user's container of numbers to an array, with errors that name the entry."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_lib.errors import DataError
from lecture_lib.stats.distributions.special import Floats

NumericData = ArrayLike | Iterable[Any]

MAX_EXACT_INTEGER = 2**53
MISSING_ADVICE = "Remove it or fill it in; dropna() removes missing values from a pandas column."


def format_number(value: float) -> str:
    """Format a float with the fewest digits that identify it, and no trailing ".0"."""
    return repr(float(value)).removesuffix(".0")


def format_index(name: str, index: Iterable[int]) -> str:
    """Format an index as 'Value 3' or 'Row 2, part 1', counting from 1."""
    match [i + 1 for i in index]:
        case [row, part]:
            return f"Row {row}, {name} {part}"
        case position:
            return f"{name.capitalize()} {position[0]}"


def _pluralize(name: str) -> str:
    return {"bias": "biases", "probability": "probabilities"}.get(name, f"{name}s")


def raise_if_invalid(is_invalid: NDArray[np.bool_], values: Floats, name: str, reason: str) -> None:
    """Raise a DataError about the first invalid value, if there is one."""
    if is_invalid.any():
        index = tuple(int(i) for i in np.unravel_index(is_invalid.argmax(), is_invalid.shape))
        description = "missing (NaN)" if np.isnan(values[index]) else format_number(values[index])
        total = np.count_nonzero(is_invalid)
        summary = f" In all, {total:,} {_pluralize(name)} have this fault." if total > 1 else ""
        raise DataError(f"{format_index(name, index)} is {description}{reason}{summary}")


def coerce_array(data: NumericData, name: str) -> NDArray[Any]:
    """Convert to an array of at least one dimension, keeping the type of the entries."""
    if isinstance(data, str | bytes | Mapping | Set) or data is None:
        advice = "list(x.values())" if isinstance(data, Mapping) else "[1, 2, 3]"
        raise DataError(
            f"The {_pluralize(name)} must be a list, an array or a column of numbers, "
            f"not {type(data).__name__}. Pass something like {advice}."
        )
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        return np.atleast_1d(np.where(np.ma.getmaskarray(data), np.array(None), data.data))
    # NumPy would turn the pd.NA of a nullable column into NaN, which a pdf accepts.
    if _is_missing(getattr(getattr(data, "dtype", None), "na_value", 0)) and data.isna().any():  # type: ignore[union-attr]
        return np.asarray(data, object)
    if isinstance(data, Iterable) and not (isinstance(data, list) or hasattr(data, "__array__")):
        data = list(data)
    try:
        entries = np.atleast_1d(np.asarray(data))
    except ValueError:
        lengths = [np.size(np.array(row, object)) for row in np.array(data, object)]
        index = next((i for i, length in enumerate(lengths) if length != lengths[0]), 0)
        raise DataError(
            f"The rows differ in length: row 1 holds {lengths[0]} and row {index + 1} holds "
            f"{lengths[index]}. Give plain numbers, or rows that are all equally long."
        ) from None
    # NumPy makes floats of a list with integers on both sides of 2⁶³, which would round them.
    if isinstance(data, list) and entries.dtype == float and data and isinstance(data[0], int):
        return np.array(data, object) if data[0] > MAX_EXACT_INTEGER else entries
    return entries


def coerce_column(data: NumericData, name: str) -> NDArray[Any]:
    """Convert a list, or a table with a single column, to a one-dimensional array."""
    entries = coerce_array(data, name)
    if entries.size not in (0, len(entries)):
        raise DataError(
            f"The {_pluralize(name)} form a table of shape {entries.shape}, but one column "
            "is needed. Pick a column, or join them all with np.ravel."
        )
    return entries.ravel()


def coerce_floats(
    entries: NDArray[Any],
    name: str,
    *,
    allow_infinite: bool = False,
    missing_advice: str = MISSING_ADVICE,
) -> Floats:
    """Convert to floats, none of them NaN. True and False count as 1 and 0."""
    if entries.dtype.kind in "biu":
        return entries.astype(float)
    if entries.dtype.kind == "f":
        values = entries.astype(float, copy=False)
    else:
        numbers = [_convert_entry(entry, name, index) for index, entry in np.ndenumerate(entries)]
        values = np.array(numbers, float).reshape(entries.shape)
    if not np.isfinite(values).all():
        raise_if_invalid(np.isnan(values), values, name, f". {missing_advice}")
        reason = ", which is infinite. Look for a division by zero, then correct or remove it."
        raise_if_invalid(np.isinf(values) & (not allow_infinite), values, name, reason)
    return values


def coerce_argument(argument: Any) -> Floats:
    """Convert the argument of a pdf or a cdf to floats of the same shape. It may hold NaN or ∞."""
    if type(argument) in (float, int, np.float64, np.ndarray):
        values = np.asarray(argument)
        if values.dtype.kind in "biuf":
            return values.astype(float, copy=False)
    entries = coerce_array(argument, "value")
    if entries.dtype.kind != "f":
        entries = coerce_floats(entries, "value", allow_infinite=True)
    is_scalar = not isinstance(argument, Iterable) or getattr(argument, "ndim", 1) == 0
    return np.asarray(entries[0] if is_scalar else entries, float)


def _is_missing(entry: Any) -> bool:
    return entry is None or type(entry).__name__ in ("NAType", "NaTType", "MaskedConstant")


def _convert_entry(entry: Any, name: str, index: tuple[int, ...]) -> float:
    if _is_missing(entry):
        return np.nan
    if isinstance(entry, np.datetime64 | np.timedelta64) or hasattr(entry, "isoformat"):
        problem = f"{entry}, a date or a time. Convert it to a number, such as days since a start"
    elif isinstance(entry, complex | np.complexfloating):
        problem = f"{entry}, a complex number. Take real parts or absolute values"
    else:
        try:
            return float(entry)
        except OverflowError:
            problem = "too large for a floating-point number. Use larger units"
        except (TypeError, ValueError):
            problem = f"{entry!r:.60}, not a number. Correct or remove it"
            if isinstance(entry, str):
                problem = (
                    f"the text {str(entry)!r:.60}, not a number. Correct or remove it; "
                    "read_table reads files with decimal commas and empty cells"
                )
    raise DataError(f"{format_index(name, index)} is {problem}.")
