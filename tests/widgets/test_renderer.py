"""A recorded frame depends on its indices alone, whatever was drawn before it."""

import json
import zlib

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecture_lib import Panel, explore
from lecture_lib.widgets import renderer
from lecture_lib.widgets.batches import encode_batch, make_frame_key
from lecture_lib.widgets.layout import exceeds_figure_bounds, list_axis_artists
from tests.support.assertions import assert_equals_full_redraw
from tests.support.gallery import BLITTABLE, GALLERY, X

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", GALLERY)
def test_frame_equals_full_redraw_after_other_frames(name):
    explorer = explore(n=(0, 3))(lambda ax, n: GALLERY[name](ax, n) if n else ax.plot([0, 1]))
    for n in [0, 3, 0]:
        assert_equals_full_redraw(explorer, {"n": n})
    assert explorer.renderer.can_blit or name not in BLITTABLE
    assert plt.get_fignums() == []


@pytest.mark.parametrize("name", ["lines", "histogram", "beneath the axis", "legend", "one limit"])
@pytest.mark.parametrize("style", [{}, {"axis": "y", "color": np.ones(3) / 2, "linestyle": ":"}])
def test_grid_requested_by_every_frame_stays_in_background(name, style):
    # With no arguments, each call of `grid` turns it on or off.
    explorer = explore(n=(0, 3))(lambda ax, n: (BLITTABLE[name](ax, n), ax.grid(**style)))
    for n in [1, 3, 1]:
        assert_equals_full_redraw(explorer, {"n": n})
    assert explorer.renderer.can_blit


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, n: ax.grid(alpha=n / 3),
        lambda ax, n: ax.grid() if n == 1 else None,
        lambda ax, n: (ax.grid(), ax.get_xgridlines()[1].set_linewidth(n)),
        lambda ax, n: (ax.grid(), ax.clear()),
    ],
)
def test_changing_grid_equals_full_redraw(draw):
    explorer = explore(n=(0, 3))(draw)
    for n in [1, 3, 1]:
        assert_equals_full_redraw(explorer, {"n": n})


def test_cached_background_restores_position_of_equal_axes():
    panel = Panel(setup=lambda ax: ax.set_aspect("equal"))
    explorer = explore(n=(0, 3), panels=[panel])(lambda ax, n: ax.plot([0, 1], [0, n]))
    for n in [1, 3, 1]:
        assert_equals_full_redraw(explorer, {"n": n})


def test_setup_runs_once_for_each_setting_that_it_names():
    calls = []

    def set_up(ax, word):
        calls.append(word)
        ax.set_xticks([0.5], [word])
        ax.axvspan(0.2, 0.6, zorder=9)

    @explore(word=["a", "b"], n=(1, 3), panels=[Panel((0, 1), (0, 4), setup=set_up), Panel()])
    def explorer(axes, word, n):
        axes[0].axhline(n, color="red")

    for n, word in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        explorer.renderer.record_frame({"word": word, "n": n})
    assert calls == ["a", "b"]
    assert_equals_full_redraw(explorer, {"word": 1, "n": 2})


def test_3d_panel_gives_different_frames():
    explorer = explore(n=(1, 2), panels=[Panel(projection="3d")])(
        lambda ax, n: ax.plot(np.sin(X * n), np.cos(X * n), X)
    )
    assert explorer.renderer.record_frame({"n": 0}) != explorer.renderer.record_frame({"n": 1})


def test_wide_labels_stay_inside_figure():
    explorer = explore(ylabel="debt")(lambda ax: ax.plot(X, -X * 1e5))
    figure, _ = explorer.renderer.build_figure({})
    figure.draw_without_rendering()
    assert not exceeds_figure_bounds(figure, list_axis_artists(figure))


def test_error_frame_names_its_line_and_affects_no_later_frame():
    @explore(n=(0, 2))
    def explorer(ax, n):
        ax.set_facecolor("red") if n == 0 else ax.plot(X)
        return f"{1 / n}"

    expected = explorer.renderer.record_frame({"n": 1})
    failed = json.loads(explorer.renderer.record_frame_or_error({"n": 0}).content)
    assert "background" not in failed
    assert "ZeroDivisionError" in failed["readout"]
    assert "1 / n" in failed["readout"]
    assert explorer.renderer.record_frame({"n": 1}) == expected


def test_new_pyplot_figure_raises_and_user_figure_stays_current():
    plt.switch_backend("agg")
    own_figure, show = plt.figure(), plt.show
    with pytest.raises(TypeError, match=r"remove plt\.figure and plt\.subplots"):
        explore(n=(1, 2))(lambda ax, n: plt.subplots()).frame()
    assert (plt.get_fignums(), plt.gcf(), plt.show) == ([own_figure.number], own_figure, show)
    plt.close(own_figure)


def test_blit_managers_of_all_explorers_share_one_limit(monkeypatch):
    monkeypatch.setattr(renderer, "MAX_BLIT_MANAGERS", 2)
    renderer._blit_managers.clear()
    for _ in range(3):
        explore(n=(1, 2))(lambda ax, n: None).renderer.record_frame({"n": 0})
    assert len(renderer._blit_managers) == 2


def test_batch_omits_known_definitions():
    explorer = explore(n=(1, 2), xlim=(0, 5), ylim=(0, 9))(lambda ax, n: ax.plot(X, X * n))
    first, second = (explorer.renderer.record_frame({"n": n}) for n in (0, 1))
    batch = json.loads(zlib.decompress(encode_batch({"[1]": second}, first.definitions)))
    assert batch["definitions"] == {}
    assert batch["frames"]["[1]"]["background"] in first.definitions


def test_frame_key_matches_javascript():
    assert make_frame_key([3, 'é"\n猫']) == '[3,"é\\"\\n猫"]'
