"""The controls of an explorer. All but the text box are finite lists, addressed by index."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from math import isclose, isfinite
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from lecture_lib.formatting import format_minus_signs

MAX_VALUES = 10_001
MAX_CHARACTERS = 100_000

Index = int | str
"""The state of a control: an index into its values, or the text in a text box."""


def _convert_to_python(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _format_caption(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    exact = f"{value:.9g}"
    return format_minus_signs(exact if float(exact) == value else f"{value:.6g}")


def _is_same_value(a: object, b: object) -> bool:
    if isinstance(a, float) and isinstance(b, Real):
        return isclose(a, float(b), rel_tol=1e-12)
    try:
        return a is b or (a == b) is True
    except ValueError:  # from a container of arrays
        return False


class Control:
    """A labelled list of values, and the index at which it opens."""

    kind = ""
    play = False

    def __init__(self, label: str, options: Iterable[Any], value: Any = None) -> None:
        listed = options.values() if isinstance(options, Mapping) else options
        self.label = label
        self.values = [_convert_to_python(value) for value in islice(listed, MAX_VALUES + 1)]
        if not self.values:
            raise ValueError(f"{label!r} has no values. Give it at least one.")
        if len(self.values) > MAX_VALUES:
            raise ValueError(f"{label!r} has more than {MAX_VALUES:,} values. Give it fewer.")
        named = options if isinstance(options, Mapping) else self.values
        self.captions = [_format_caption(name) for name in named]
        self.initial_index: Index = 0 if value is None else self.find_index(value)

    def find_index(self, value: Any) -> Index:
        """Return the index of `value`, or of the caption that equals it."""
        value = _convert_to_python(value)
        for candidates in (self.values, self.captions):
            for index, candidate in enumerate(candidates):
                if _is_same_value(candidate, value):
                    return index
        raise ValueError(
            f"{value!r} is not one of the {len(self.values)} values of {self.label!r}, "
            f"which run from {self.captions[0]} to {self.captions[-1]}."
        )

    def get_value(self, index: Index) -> Any:
        return self.values[int(index)]

    def get_caption(self, index: Index) -> str:
        return self.captions[int(index)]


class Slider(Control):
    """A slider over evenly spaced numbers. Integer arguments give integer values.

    Parameters
    ----------
    label : str
        The text beside the control.
    low, high : float
        The first and the last value.
    step : float, optional
        The spacing. The default is 1 for integers, and otherwise a power of ten.
    value : float, optional
        The opening value. The default is `low`.
    play : bool, default False
        Whether to add a button that steps the slider to its end.

    Raises
    ------
    ValueError
        If the range is empty, excludes `value` or holds more than 10,001 values.

    Examples
    --------
    >>> Slider("p", 0, 0.3, step=0.1).values
    [0.0, 0.1, 0.2, 0.3]
    """

    kind = "slider"

    def __init__(
        self,
        label: str,
        low: float,
        high: float,
        step: float | None = None,
        value: float | None = None,
        *,
        play: bool = False,
    ) -> None:
        given = [number for number in (low, high, step, value) if number is not None]
        if not all(isinstance(number, Real) and isfinite(number) for number in given):
            raise ValueError(f"Slider {label!r} takes finite numbers, not {given}.")
        if low >= high or (step is not None and step <= 0):
            raise ValueError(f"Slider {label!r} needs low < high and a step above 0.")
        if value is not None and not low <= value <= high:
            raise ValueError(f"Slider {label!r} cannot open at {value}, outside {low} to {high}.")
        kind = int if all(isinstance(number, Integral) for number in given) else float
        # Decimals keep 0.1 + 0.2 at 0.3, so that the function gets the number on show.
        first, last = Decimal(str(low)), Decimal(str(high))
        if step is not None:
            exact_step = Decimal(str(step))
        elif kind is int:
            exact_step = Decimal(1)
        else:
            exact_step = Decimal(10) ** ((last - first) / 20).adjusted()
        steps = int((last - first) / exact_step)
        if steps >= MAX_VALUES:
            raise ValueError(
                f"Slider {label!r} would have {steps + 1:,} values; the limit is "
                f"{MAX_VALUES:,}. Take a larger step, or list the values with Slider.over."
            )
        grid = [kind(first + i * exact_step) for i in range(steps + 1)]
        extra = [
            v
            for v in (high, value)
            if v is not None and not any(_is_same_value(g, v) for g in grid)
        ]
        super().__init__(label, sorted({*grid, *map(kind, extra)}), value)
        self.play = play

    @classmethod
    def over(
        cls, label: str, options: Iterable[Any], value: Any = None, *, play: bool = False
    ) -> Self:
        """Make a slider over any list of values.

        Parameters
        ----------
        label : str
            The text beside the control.
        options : iterable or mapping
            The values, or a mapping from captions to values.
        value : optional
            The opening value or its caption. The default is the first.
        play : bool, default False
            Whether to add a button that steps the slider to its end.

        Returns
        -------
        Slider

        Raises
        ------
        ValueError
            If there are fewer than 2 options or more than 10,001, or `value` is not among them.

        Examples
        --------
        >>> Slider.over("n", [10, 100, 1000], 100).values
        [10, 100, 1000]
        """
        slider = cls.__new__(cls)
        Control.__init__(slider, label, options, value)
        if len(slider.values) < 2:
            raise ValueError(f"Slider {label!r} needs at least two values.")
        slider.play = play
        return slider


class Choice(Control):
    """A drop-down list.

    Parameters
    ----------
    label : str
        The text beside the control.
    options : iterable or mapping
        The values, or a mapping from captions to values.
    value : optional
        The opening value or its caption. The default is the first.

    Raises
    ------
    ValueError
        If there are no options or more than 10,001, or `value` is not among them.

    Examples
    --------
    >>> Choice("coin", {"fair": 0.5, "bent": 0.7}).values
    [0.5, 0.7]
    """

    kind = "choice"


class Toggle(Control):
    """A check box.

    Parameters
    ----------
    label : str
        The text beside the control.
    value : bool, default False
        Whether it opens checked.

    Examples
    --------
    >>> Toggle("show the best fit").values
    [False, True]
    """

    kind = "toggle"

    def __init__(self, label: str, value: bool = False) -> None:
        super().__init__(label, [False, True], value)


class Seed(Control):
    """A button that moves to the next random seed, so that a sample changes only on request.

    Parameters
    ----------
    label : str, default "New sample"
        The text on the button.

    Examples
    --------
    >>> Seed().values[:3]
    [0, 1, 2]
    """

    kind = "seed"

    def __init__(self, label: str = "New sample") -> None:
        super().__init__(label, range(1000))


class TextBox(Control):
    """A box for free text, of at most 100,000 characters. Its frames cannot be prefetched.

    Parameters
    ----------
    label : str
        The text beside the control.
    value : str, default ""
        The opening text.

    Examples
    --------
    >>> TextBox("your text", "to be").values
    ['to be']
    """

    kind = "text"

    def __init__(self, label: str, value: str = "") -> None:
        super().__init__(label, [value], value)

    def find_index(self, value: Any) -> Index:
        return str(value)

    def get_value(self, index: Index) -> str:
        if len(text := str(index)) > MAX_CHARACTERS:
            raise ValueError(f"The text is over {MAX_CHARACTERS:,} characters long. Shorten it.")
        return text

    def get_caption(self, index: Index) -> str:
        return str(index)


def make_control(name: str, spec: Any, default: Any = None) -> Control:
    """Return the control for `spec`, which may be one of the short forms that `interact` takes."""
    match spec:
        case Control():
            return spec
        case bool():
            return Toggle(name, spec)
        case str():
            return TextBox(name, spec)
        case tuple((Real(), Real()) | (Real(), Real(), Real())):
            return Slider(name, spec[0], spec[1], spec[2] if spec[2:] else None, default)
        case range() | np.ndarray():
            return Slider.over(name, spec, default)
        case Iterable():
            return Choice(name, spec, default)
    raise TypeError(
        f"{name}={spec!r} is not a control. Give (low, high) or (low, high, step) for a slider, "
        "a list for a choice, True or False for a check box, or a text for a text box."
    )
