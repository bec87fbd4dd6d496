"""What the course's explorers share."""

from collections.abc import Callable, Mapping
from typing import Any

from lecture_lib.widgets.explorer import Explorer, explore


def define_demo(
    initial_values: Mapping[str, Any], /, **options: Any
) -> Callable[[Callable[..., object]], Explorer]:
    """Return `explore` for a course figure, which reads no variable of the notebook.

    `initial_values` are the keywords that the reader gave: opening values, and `auto_display`.
    """
    values = dict(initial_values)
    auto_display = values.pop("auto_display", True)
    return explore(pure=True, initial_values=values, auto_display=auto_display, **options)
