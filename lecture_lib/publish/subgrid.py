"""Selection of the control positions for which the site has frames."""

import re
from collections.abc import Collection, Mapping, Sequence, Sized
from itertools import product
from math import isclose, prod
from numbers import Real
from typing import Any

from lecture_lib.widgets.controls import Control, Index

MIN_SEED_COUNT = 3  # if that lets every slider keep every position
SUBGRID_SEED_COUNT = 4
MAX_SEED_COUNT = 20
STRIDES = (1, 2, 3, 4, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000)
NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?")


def find_numbers(text: str) -> set[float]:
    r"""Return every number that `text`, in Markdown or TeX, can be read to contain.

    An ambiguous spelling gives both readings, since an extra one costs only some frames.

    >>> sorted(find_numbers(r"From $n = 1{,}500$ to −2, or 40\%."))
    [-2.0, 0.4, 1.0, 2.0, 40.0, 500.0, 1500.0]
    """
    text = text.replace("−", "-").replace("{,}", ",").replace("\\%", "%")
    ungrouped = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    numbers = {float(number) for number in NUMBER.findall(f"{text} {ungrouped}")}
    percentages = {float(number) / 100 for number in re.findall(rf"({NUMBER.pattern}) ?%", text)}
    return numbers | percentages | {abs(number) for number in numbers}


def find_named_indices(control: Control, numbers: Collection[float]) -> set[int]:
    """Return the indices of `control` whose value or caption is one of `numbers`."""
    indices = set()
    for index, (value, caption) in enumerate(zip(control.values, control.captions, strict=True)):
        readings = [float(n) for n in NUMBER.findall(caption.replace("−", "-").replace(",", ""))]
        readings += [float(value)] if isinstance(value, Real) else []
        if any(isclose(reading, number) for reading in readings for number in numbers):
            indices.add(index)
    return indices


def select_subgrid(
    controls: Mapping[str, Control],
    settings: Sequence[Mapping[str, Index]],
    note: str,
    max_frames: int,
) -> dict[str, list[Index]]:
    """Select positions of each control, so that their product is at most `max_frames`.

    The `settings`, both ends of a slider, the numbers in `note`, every option
    of a choice and a few seeds are always kept, even if they alone exceed `max_frames`.

    Parameters
    ----------
    controls
        The explorer's controls by name.
    settings
        The index of every control, for the opening setting and then for each preset.
    note
        The Markdown of the explorer's Try note.
    max_frames
        The budget.

    Returns
    -------
    dict
        The sorted positions of each control: indices, or the texts of a text box.
    """
    numbers = find_numbers(note)
    required = {
        name: _select_required(control, {setting[name] for setting in settings}, numbers)
        for name, control in controls.items()
    }
    sliders = {name: control for name, control in controls.items() if control.kind == "slider"}
    seeds = [name for name, control in controls.items() if control.kind == "seed"]
    full_grid = required | {name: set(range(len(c.values))) for name, c in sliders.items()}
    if count_frames(full_grid) <= max_frames:
        grid = full_grid
    else:
        required |= {name: required[name] | set(range(SUBGRID_SEED_COUNT)) for name in seeds}
        grid = _refine_sliders(required, sliders, max_frames)
    for seed, name in product(range(MAX_SEED_COUNT), seeds):
        if count_frames(extended := grid | {name: grid[name] | {seed}}) <= max_frames:
            grid = extended
    return {name: sorted(positions) for name, positions in grid.items()}


def count_frames(grid: Mapping[str, Sized]) -> int:
    """Return the number of settings in `grid`."""
    return prod(map(len, grid.values()))


def _select_required(control: Control, positions: set[Any], numbers: set[float]) -> set[Any]:
    if control.kind == "text":
        return positions
    if control.kind == "slider":
        return positions | {0, len(control.values) - 1} | find_named_indices(control, numbers)
    return positions | set(range(MIN_SEED_COUNT if control.kind == "seed" else len(control.values)))


def _refine_sliders(
    required: dict[str, set[Any]],
    sliders: Mapping[str, Control],
    max_frames: int,
) -> dict[str, set[Any]]:
    """Give the slider with the fewest positions its next shorter stride, while the budget allows.

    Strides count from the caption with the fewest digits, so that they land on round numbers.
    """
    grid = dict(required)
    origins = {name: _find_roundest_index(slider.captions) for name, slider in sliders.items()}
    strides = {name: list(STRIDES) for name in sliders}
    while candidates := [name for name in sliders if strides[name]]:
        name = min(candidates, key=lambda name: len(grid[name]))
        stride, slider = strides[name].pop(), sliders[name]
        indices = range(origins[name] % stride, len(slider.values), stride)
        refined = grid | {name: required[name] | set(indices)}
        if len(refined[name]) > len(grid[name]) and count_frames(refined) <= max_frames:
            grid = refined
    return grid


def _find_roundest_index(captions: list[str]) -> int:
    digit_counts = [len(re.sub(r"\D", "", caption).strip("0")) for caption in captions]
    return min(reversed(range(len(captions))), key=digit_counts.__getitem__)
