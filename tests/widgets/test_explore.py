"""Controls, and the calls that an author makes."""

import gc
import weakref

import ipywidgets
import numpy as np
import pytest

from lecture_lib import Choice, Panel, Slider, TextBox, explore


def test_slider_values_equal_their_captions():
    slider = Slider("p", -0.1, 0.35, step=0.1, value=0.3377)
    assert slider.values == [-0.1, 0, 0.1, 0.2, 0.3, 0.3377, 0.35]
    assert slider.captions == ["−0.1", "0", "0.1", "0.2", "0.3", "0.3377", "0.35"]
    assert slider.initial_index == 5
    assert Slider("c", 299_800.0, 299_801, step=0.5).captions[1] == "299800.5"
    assert [type(v) for v in Slider("n", np.int64(1), 2).values] == [int, int]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Slider("x", 1, 1), "low < high"),
        (lambda: Slider("x", 0, 1, step=0), "step above 0"),
        (lambda: Slider("x", 0, np.inf), "finite"),
        (lambda: Slider("x", 0, 1, value=2), "cannot open at 2"),
        (lambda: Slider("x", 0, 1, step=1e-12), "limit is 10,001"),
        (lambda: Slider.over("x", range(10**12)), "10,001"),
        (lambda: Choice("x", []), "no values"),
        (lambda: Choice("x", "ab", "c"), "'c' is not one of"),
        (lambda: TextBox("x").get_value("a" * 100_001), "Shorten"),
        (lambda: explore(x=3)(lambda ax, x: None), "not a control"),
        (lambda: explore(x=(0, 1))(lambda x: None), r"def draw\(ax, x\)"),
        (lambda: explore(x=(0, 1), presets={"a": {"y": 1}})(lambda ax, x: None), "no control 'y'"),
        (lambda: explore(x=(0, 1), presets={"a": {"x": 7}})(lambda ax, x: None), "7 is not one"),
        (lambda: explore(panels=[Panel(setup=lambda ax, y: None)]), "takes 'y'"),
        (lambda: explore(legend=["a", "b"]), "`legend` must be a list of labelled artists"),
        (lambda: explore(legend=True), r"`legend` must be.*ax\.legend\(\)"),
        (lambda: explore(panels="two"), "`panels` must be"),
        (lambda: explore(panels=0), "`panels` must be"),
        (lambda: explore(panels=[Panel()], xlim=(0, 1)), "to each Panel"),
        (lambda: explore(x=(0, 1), initial_values={"x": 7})(lambda ax, x: None), "7 is not one"),
    ],
)
def test_invalid_call_raises_with_its_cause(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()


def test_explore_accepts_short_forms_of_interact():
    @explore(n=(1, 9), p=(0.0, 1.0), kind=["a", "b"], on=True, name="x", size=np.arange(2, 5))
    def draw_nothing(ax, kind, on, name, size, n=4, p=0.25):
        pass

    assert draw_nothing.frame().readout == "n: 4, p: 0.25, kind: a, on: True, name: x, size: 2"
    assert len(draw_nothing.controls["p"].values) == 101


def test_choice_passes_value_of_its_caption():
    @explore(data={"few": np.arange(2), "many": np.arange(9)})
    def count_values(ax, data):
        return f"{data.size} values."

    assert count_values.frame(data="many").readout == "9 values."


def test_save_uses_suffix_and_keeps_file_on_failure(tmp_path):
    explorer = explore(n=(0, 2))(lambda ax, n: f"{1 / n}")
    explorer.save(tmp_path / "a.SVG", n=2)
    with pytest.raises(ZeroDivisionError):
        explorer.save(tmp_path / "a.SVG", n=0)
    assert "<svg" in (tmp_path / "a.SVG").read_text()


def test_panel_count_makes_that_many_axes():
    explorer = explore(panels=2, xlim=(0, 7))(lambda axes: str([ax.get_xlim()[1] for ax in axes]))
    assert explorer.frame().readout.count("7.0") == 2


def test_initial_values_change_opening_frame_but_not_presets_or_shared_control():
    slider = Slider("a", 0, 9, value=1)
    options = {"a": slider, "b": (0, 9), "presets": {"High": {"b": 9}}}
    explorer = explore(initial_values={"a": 5}, **options)(lambda ax, a, b: f"{a} {b}")
    assert explorer.frame().readout == "5 0"
    assert explorer.presets["High"] == {"a": 1, "b": 9}
    assert explore(**options)(lambda ax, a, b: f"{a} {b}").frame().readout == "1 0"


def test_values_can_be_read_set_and_observed():
    data = {"few": [np.arange(2)], "many": [np.arange(2) + 5]}
    explorer, observed = explore(n=(0, 9), data=data)(lambda ax, n, data: None), []
    explorer.observe(lambda change: observed.append(change.new["n"]), "values")
    explorer.values = {"n": 4}
    explorer.values = {"data": "many"}
    with pytest.raises(ValueError, match="12 is not one of"):
        explorer.values = {"n": 12, "data": "few"}
    assert observed == [4, 4]
    assert explorer.values["data"] is data["many"]


def test_explorer_in_container_follows_its_view():
    explorer = explore(n=(10, 50, 10))(lambda ax, n: None)
    assert ipywidgets.VBox([explorer]).get_state()["children"] == [f"IPY_MODEL_{explorer.model_id}"]
    (view,) = explorer.children
    view.set_state({"indices": [3]})
    assert explorer.values == {"n": 40}
    explorer.values = {"n": 20}
    assert view.indices == [1]


def test_explorer_outside_notebook_is_garbage_collected():
    reference = weakref.ref(explore(n=(0, 9))(lambda ax, n: None))
    gc.collect()
    assert reference() is None
