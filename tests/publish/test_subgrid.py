import pytest

from lecture_lib import Choice, Seed, Slider, TextBox, Toggle
from lecture_lib.publish.subgrid import count_frames, select_subgrid


def select_values(controls, max_frames, note="", presets=()):
    """Return the values, not the indices, that the sub-grid keeps."""
    opening = {name: control.initial_index for name, control in controls.items()}
    settings = [
        opening | {name: controls[name].find_index(value) for name, value in preset.items()}
        for preset in ({}, *presets)
    ]
    grid = select_subgrid(controls, settings, note, max_frames)
    return {name: [controls[name].get_value(index) for index in grid[name]] for name in grid}


def test_grid_within_budget_keeps_every_position():
    controls = {"a": Slider("a", 1, 50), "b": Slider("b", 1, 100), "c": Toggle("c")}
    assert select_values(controls, 10_000) == {name: c.values for name, c in controls.items()}


@pytest.mark.parametrize("max_frames", [100, 999, 10_000, 50_000])
def test_grid_over_budget_uses_most_of_it_and_no_more(max_frames):
    controls = {name: Slider(name, 0, 200, value=70) for name in "abc"}
    assert max_frames / 2 < count_frames(select_values(controls, max_frames)) <= max_frames


def test_smallest_budget_keeps_ends_opening_presets_choices_and_seeds():
    controls = {
        "n": Slider("n", 1, 500, value=37),
        "data": Choice("data", ["x", "y", "z"]),
        "seed": Seed(),
        "text": TextBox("text", "one"),
    }
    assert select_values(controls, 1, presets=[{"n": 211, "seed": 77, "text": "two"}]) == {
        "n": [1, 37, 211, 500],
        "data": ["x", "y", "z"],
        "seed": [0, 1, 2, 3, 77],
        "text": ["one", "two"],
    }


@pytest.mark.parametrize(
    ("slider", "note", "expected"),
    [
        (Slider("n", 0, 5000), "Raise $n$ to 1,500.", 1500),
        (Slider("n", 0, 5000), "At $n = 2{,}608$", 2608),
        (Slider("n", 0, 5000), "Go to (7,250)", 250),
        (Slider("a", 0, 20, 0.1), "From (1, 4) to (3.7, 14.8).", 14.8),
        (Slider("μ", -2, 2, 0.1), r"Set $\mu = -0.7$.", -0.7),
        (Slider("μ", -2, 2, 0.1), "Set μ to −0.7.", -0.7),
        (Slider("p", 0, 1, 0.01), r"At $37\%$", 0.37),
        (Slider("p", 0, 1, 0.01), "Find the peak. <!-- settings: .63 -->", 0.63),
        (Slider.over("angle", {f"{d}°": d / 57 for d in range(360)}), "Turn to 114°.", 2.0),
    ],
)
def test_number_in_note_is_kept(slider, note, expected):
    assert expected in select_values({"x": slider}, 1, note)["x"]
    assert expected not in select_values({"x": slider}, 1)["x"]


def test_short_slider_stays_whole_and_long_one_steps_evenly():
    grid = select_values({"n": Slider("n", 1, 8), "p": Slider("p", 0, 1, 0.001, 0.5)}, 100)
    assert grid == {"n": [*range(1, 9)], "p": [tenths / 10 for tenths in range(11)]}


@pytest.mark.parametrize(("max_frames", "seed_count"), [(150, 3), (500, 10), (10_000, 20)])
def test_seeds_take_what_the_sliders_leave(max_frames, seed_count):
    grid = select_values({"n": Slider("n", 1, 50), "seed": Seed()}, max_frames)
    assert grid == {"n": [*range(1, 51)], "seed": [*range(seed_count)]}
