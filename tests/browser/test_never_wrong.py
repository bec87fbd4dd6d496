"""However an explorer is used, the picture at rest is that of the values on show."""

import random
from contextlib import nullcontext

import pytest

from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE
from tests.support.assertions import assert_shows
from tests.support.lab import PANEL, Notebook, Server
from tests.support.relay import CLASSROOM_LINK, open_slow_link

WAVES = """
import numpy as np
from lecture_lib import Seed, explore

@explore(a=(1, 60), b=(0.0, 3.0, 0.1), shape=["sin", "cos"], noisy=False, seed=Seed(),
         xlim=(0, 6), ylim=(-5, 5))
def waves(ax, a, b, shape, noisy, seed):
    x = np.linspace(0, 6, 200)
    noise = np.random.default_rng(seed).normal(0, 0.3 * noisy, x.size)
    ax.plot(x, b * getattr(np, shape)(a * x / 10) + noise)
    return f"{a} {b} {shape} {noisy} {seed}"
"""

LINE = """
import time
from pathlib import Path
from lecture_lib import explore

slope = 1

@explore(x=(0, 400), xlim=(0, 400), ylim=(0, 800))
def line(ax, x):
    while x == 397 and Path("hang").exists():
        Path("hanging").touch()
        time.sleep(600)
    time.sleep(0.02 * (x > 100))  # Too slow for the whole track to be prefetched.
    ax.plot([0, x], [0, slope * x])
    return f"<b>{slope * x}</b> ${1 / (x - 2):.2f}$"
"""

# Notes any refresh of the screen with a blank picture or with the explorer at another size.
WATCH_GLITCHES = """(root) => {
  const canvas = root.querySelector("canvas"), height = root.offsetHeight;
  window.glitches = [];
  (function check() {
    if (!canvas.getContext("2d").getImageData(2, 2, 1, 1).data[3]) glitches.push("blank");
    if (root.offsetHeight !== height) glitches.push("jump");
    requestAnimationFrame(check);
  })();
}"""

# Counts the messages that the page sends, and the timers that widget code sets.
COUNT_ACTIVITY = """() => {
  window.activity = 0;
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) { activity++; return send.call(this, data); };
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
    const set = window[name];
    window[name] = (...given) => {
      if (new Error().stack.includes("blob:")) activity++;
      return set(...given);
    };
  }
}"""

# Weak references to the first explorer's canvas and opening batch.
KEEP_WEAK_REFERENCES = f"""async (mimeType) => {{
  const output = {PANEL}.content.widgets[0].outputArea;
  const manager = await output.widgets[0].widgets[1]._manager.promise;
  let model = await manager.get_model(output.model.get(0).data[mimeType].model_id);
  while (model.has("children")) [model] = model.get("children");
  const opening = model.get("assets").batch.buffer;
  window.references = [output.node.querySelector("canvas"), opening].map((x) => new WeakRef(x));
}}"""


def wait_for_file(notebook, path):
    """Wait until the kernel has made this file, and remove it."""
    for _ in range(3000):
        if path.exists():
            break
        notebook.page.wait_for_timeout(20)
    path.unlink()


def move_to_far_end(driver):
    """Move the first slider until its frame shows. The view may be replaced in the meantime."""
    opening_key = driver.root.get_attribute("data-shown")
    key = "Home" if driver.sliders.first.evaluate("(s) => s.value > s.max / 2") else "End"
    for _ in range(100):
        driver.sliders.first.press(key)
        driver.page.wait_for_timeout(300)
        if driver.root.get_attribute("data-shown") != opening_key:
            return
    raise AssertionError(f"The explorer still shows {opening_key}.")


def build_explorer(source, name):
    scope = {}
    exec(source, scope)
    return scope[name]


@pytest.mark.parametrize(("slow", "density"), [(False, 2), (True, 1)])
def test_random_use_ends_on_correct_frame(scratch, server, slow, density):
    model, rng, seed = build_explorer(WAVES, "waves"), random.Random(density), 0
    relay = open_slow_link(server.port, **CLASSROOM_LINK) if slow else nullcontext(server)
    with relay as link, scratch(WAVES, port=link.port, density=density) as notebook:
        notebook.run_all()
        driver = notebook.find_explorer(0)
        driver.wait_for_state()
        driver.root.evaluate(WATCH_GLITCHES)
        select, box = driver.root.locator("select"), driver.root.get_by_role("checkbox")
        for _ in range(8):
            for action in rng.choices(range(6), [4, 4, 1, 1, 1, 1], k=4):
                if action == 0:
                    driver.drag_slider(rng.randrange(2), rng.random(), rng.random(), steps=4)
                elif action == 1:
                    keys = ["ArrowLeft", "ArrowRight", "PageUp", "Home", "End"]
                    driver.press_keys(rng.choice("ab"), *rng.choices(keys, [3, 3, 1, 1, 1], k=4))
                elif action == 2:
                    select.select_option(index=rng.randrange(2))
                elif action == 3:
                    box.click()
                else:
                    driver.click_button("Reset" if action == 4 else "New sample")
                    seed = 0 if action == 4 else seed + 1
            notebook.page.wait_for_timeout(250)  # a late frame or echo would arrive by now
            a, b = driver.root.locator(".ll-value").all_text_contents()
            shape, noisy = select.input_value(), box.is_checked()
            assert_shows(driver, model, a=a, b=b, shape=shape, noisy=noisy, seed=seed)
        assert notebook.page.evaluate("glitches") == []
        assert notebook.errors == []


@pytest.fixture
def line(scratch):
    with scratch(LINE, "slope = 2", 'Path("sleeping").touch(); time.sleep(60)') as notebook:
        notebook.run_cell(0)
        driver = notebook.find_explorer(0)
        driver.wait_for_state()
        yield notebook, driver
        assert notebook.errors == []


def test_cell_that_changes_variable_invalidates_cache(line):
    notebook, driver = line
    driver.press_keys("x", *["ArrowRight"] * 5)
    assert driver.get_readout() == "<b>5</b> $0.33$"
    notebook.run_cell(1)
    driver.root.get_by_text("<b>10</b>").wait_for()
    for x in [4, 3]:
        driver.press_keys("x", "ArrowLeft")
        assert driver.get_readout().startswith(f"<b>{2 * x}</b>")


def test_error_is_shown_and_next_setting_recovers(line):
    _, driver = line
    driver.press_keys("x", "ArrowRight", "ArrowRight")
    assert "ZeroDivisionError" in driver.get_readout()
    assert "1 / (x - 2)" in driver.get_readout()
    driver.press_keys("x", "ArrowRight")
    assert_shows(driver, build_explorer(LINE, "line"), x=3)


def test_idle_explorer_sets_no_timers_and_sends_nothing(line):
    notebook, driver = line
    notebook.page.evaluate(COUNT_ACTIVITY)
    driver.press_keys("x", "ArrowRight")
    counts = [0, notebook.page.evaluate("activity")]
    assert counts[-1] > 0
    while counts[-1] != counts[-2] and len(counts) < 60:  # prefetching comes to an end
        notebook.page.wait_for_timeout(1500)
        counts.append(notebook.page.evaluate("activity"))
    notebook.page.wait_for_timeout(2000)
    assert notebook.page.evaluate("activity") == counts[-2]


def test_endless_function_is_interrupted_and_explorer_recovers(line, server):
    notebook, driver = line
    hang = server.directory / "hang"
    hang.touch()
    driver.press_keys("x", "End", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    driver.wait_for_state("stalled")
    assert "kernel is busy" in driver.note.inner_text()
    wait_for_file(notebook, server.directory / "hanging")
    notebook.page.wait_for_timeout(2500)  # for the page to ask whether its request was lost
    notebook.call_kernel("interrupt()")
    driver.root.get_by_text("Drawing was interrupted").wait_for()
    notebook.call_kernel("interrupt()")
    hang.unlink()
    driver.press_keys("x", "ArrowLeft", "ArrowRight")
    assert_shows(driver, build_explorer(LINE, "line"), x=397)


def test_busy_kernel_marks_picture_as_stale(line, server):
    notebook, driver = line
    notebook.run_cell(2, wait=False)
    wait_for_file(notebook, server.directory / "sleeping")
    driver.press_keys("x", "End", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    driver.wait_for_state("stalled")
    assert "kernel is busy" in driver.note.inner_text()
    assert float(driver.root.locator("canvas").evaluate("(c) => getComputedStyle(c).opacity")) < 1
    notebook.call_kernel("interrupt()")
    assert_shows(driver, build_explorer(LINE, "line"), x=397)
    assert driver.note.inner_text() == ""


@pytest.mark.parametrize("kernel_call", ["restart()", "shutdown()"])
def test_lost_kernel_is_reported_with_remedy(line, kernel_call):
    notebook, driver = line
    notebook.call_kernel(kernel_call)
    driver.press_keys("x", "End", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    driver.wait_for_state("stalled")
    assert "run this cell again" in driver.note.inner_text()
    if kernel_call == "restart()":
        notebook.wait_until_idle()
        notebook.run_cell(0)
        driver.press_keys("x", "End")
        assert_shows(driver, build_explorer(LINE, "line"), x=400)


def test_rerun_frees_explorer(line):
    notebook, driver = line
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    before, page = notebook.evaluate_in_kernel(count), notebook.page
    page.evaluate(KEEP_WEAK_REFERENCES, WIDGET_VIEW_MIME_TYPE)
    for _ in range(3):
        notebook.run_cell(0)
    driver.press_keys("x", "ArrowRight")
    assert driver.get_readout().startswith("<b>1</b>")
    assert notebook.evaluate_in_kernel(count) == before > 0
    page.request_gc()
    assert page.evaluate("references.map((part) => Boolean(part.deref()))") == [False, False]
    assert page.evaluate("globalThis[Symbol.for('lecture_lib')].size") == 1


def test_keys_operate_controls_and_shortcuts_reach_jupyter(scratch, server):
    with scratch(WAVES, "a_second_cell = 1") as notebook:
        notebook.run_cell(0)
        driver = notebook.find_explorer(0)
        driver.root.locator("select").press("ArrowDown")
        driver.press_keys("a", "ArrowUp", "ArrowUp", "ArrowDown", "d", "d", "m")
        assert_shows(driver, build_explorer(WAVES, "waves"), a=2, shape="cos")
        with notebook.page.expect_response(lambda response: response.request.method == "PUT"):
            driver.press_keys("a", "Control+s")
        assert "image/png" in (server.directory / notebook.name).read_text("utf-8")


def test_text_replaced_by_preset_can_be_restored(scratch):
    source = """from lecture_lib import explore
@explore(text="one", presets={"Two": {"text": "two"}})
def echo(ax, text):
    return text"""
    with scratch(source) as notebook:
        notebook.run_cell(0)
        driver = notebook.find_explorer(0)
        driver.root.get_by_role("textbox").fill("my own words")
        for name, text in [("Two", "two"), ("Reset", "one"), ("Your text", "my own words")]:
            driver.click_button(name)
            assert driver.get_readout() == driver.root.get_by_role("textbox").input_value() == text


def test_python_reads_sets_and_observes_explorer_in_container(scratch):
    source = """import ipywidgets
from lecture_lib import explore
explorer = explore(n=(1, 9), auto_display=False)(lambda ax, n: f"n is {n}")
label = ipywidgets.Label()
explorer.observe(lambda change: setattr(label, "value", f"observed {change.new}"), "values")
ipywidgets.VBox([explorer, label])"""
    with scratch(source, "explorer.values = {'n': 7}") as notebook:
        notebook.run_cell(0)
        driver = notebook.find_explorer(0)
        driver.press_keys("n", "ArrowRight")
        notebook.scroll_to_cell(0).get_by_text("observed {'n': 2}", exact=True).wait_for()
        notebook.run_cell(1)
        driver.root.get_by_text("n is 7").wait_for()
        assert driver.sliders.get_attribute("aria-valuetext") == "7"
        assert notebook.evaluate_in_kernel("explorer.values") == {"n": 7}


def test_touch_drags_slider(scratch):
    with scratch(WAVES, has_touch=True) as notebook:
        notebook.run_cell(0)
        driver, devtools = (
            notebook.find_explorer(0),
            notebook.context.new_cdp_session(notebook.page),
        )
        left, width, y, _ = driver.measure_track(0)
        for kind, stops in [("Start", [0]), ("Move", [0.4]), ("Move", [1.02]), ("End", [])]:
            points = [{"x": left + stop * width, "y": y} for stop in stops]
            devtools.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        driver.root.get_by_text("60 0.0 sin").wait_for()
        assert_shows(driver, build_explorer(WAVES, "waves"), a=60)


@pytest.mark.parametrize("lesson", ["01_A_normal.ipynb", "07_postscript.ipynb"])
def test_run_all_on_slow_cpu_leaves_every_explorer_working(browser, server, lesson):
    with Notebook(browser, server, lesson) as notebook:
        devtools = notebook.context.new_cdp_session(notebook.page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 6})
        notebook.run_all()
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        cells = notebook.find_explorer_cells()
        assert len(cells) >= 4
        for cell in cells:
            driver = notebook.find_explorer(cell)
            if driver.sliders.count():
                move_to_far_end(driver)
            else:
                driver.root.locator(".ll-seed").click()
            driver.wait_for_state()


def test_model_that_loads_too_slowly_is_replaced(scratch):
    with scratch(WAVES) as notebook:
        # anywidget's limit on the loading time expires at once, for the first model alone.
        notebook.page.evaluate("""() => {
          const { timeout } = AbortSignal;
          AbortSignal.timeout = () => (AbortSignal.timeout = timeout, AbortSignal.timeout(0));
        }""")
        notebook.run_cell(0)
        driver = notebook.find_explorer(0)
        move_to_far_end(driver)
        assert_shows(driver, build_explorer(WAVES, "waves"), a=60)
        assert "Failed to initialize model" in notebook.errors[0]
        assert not notebook.scroll_to_cell(0).locator(".jp-OutputArea img").is_visible()


@pytest.fixture(scope="module")
def subshell_server(browser, tmp_path_factory):
    """JupyterLab set as 4.4 to 4.6 are by default: widgets' messages go to a second thread."""
    directory = tmp_path_factory.mktemp("subshells")
    settings = directory / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "kernels-settings.jupyterlab-settings").write_text(
        '{"commsOverSubshells": "perCommTarget"}'
    )
    with Server(directory) as server:
        yield server


def test_drawing_stays_on_main_thread_with_subshells(browser, subshell_server):
    source = """import threading, time
from pathlib import Path
from lecture_lib import explore
threads = set()
@explore(n=(0, 1), is_endless=False)
def explorer(ax, n, is_endless):
    threads.add(threading.current_thread().name)
    if n and is_endless:
        Path("hanging").touch()
        time.sleep(600)
    ax.set_title(f"$x^{n}$")
explorer.observe(lambda _: globals().update(observer=threading.current_thread().name), "values")"""
    with Notebook(browser, subshell_server, subshell_server.write_notebook(source)) as notebook:
        notebook.run_cell(0)
        driver = notebook.find_explorer(0)
        driver.press_keys("n", "End")
        driver.root.get_by_role("checkbox").click()
        wait_for_file(notebook, subshell_server.directory / "hanging")
        notebook.page.wait_for_timeout(500)
        notebook.call_kernel("interrupt()")
        driver.root.get_by_text("Drawing was interrupted").wait_for()
        assert notebook.evaluate_in_kernel("list(threads)") == ["MainThread"]
        assert notebook.evaluate_in_kernel("observer") != "MainThread"


@pytest.mark.parametrize("lost", ["request", "batch"])
def test_lost_message_is_recovered(line, lost):
    notebook, driver = line
    method = {"request": "_handle_message", "batch": "send"}[lost]
    # The stream of this page holds on to `send`, so the comm's own method is replaced.
    target = "line.children[0]" + ".comm" * (lost == "batch")
    notebook.page.wait_for_timeout(3000)  # for prefetching to end
    notebook.evaluate_in_kernel(f"setattr({target}, {method!r}, lambda *_, **__: None)")
    driver.press_keys("x", "End", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    driver.wait_for_state("stalled")
    notebook.evaluate_in_kernel(f"delattr({target}, {method!r})")
    assert_shows(driver, build_explorer(LINE, "line"), x=397)
