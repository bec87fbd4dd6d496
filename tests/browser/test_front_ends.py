"""An explorer outside JupyterLab: in Notebook 7, and in a page written by nbconvert."""

import subprocess
import sys
from contextlib import closing

import nbformat

from tests.support.lab import ExplorerDriver, Server

SOURCE = """from lecture_lib import explore
explorer = explore(n=(1, 9))(lambda ax, n: f"n is {n}")"""


def test_arrow_keys_move_slider_and_keep_cell_in_notebook_7(browser, tmp_path):
    arguments = "-m", "notebook", "--allow-root", f"--notebook-dir={tmp_path}"
    with Server(tmp_path, *arguments) as server, closing(browser.new_page()) as page:
        name = server.write_notebook("before = 1", SOURCE, "after = 1")
        page.set_default_timeout(60_000)
        page.goto(f"http://127.0.0.1:{server.port}/notebooks/{name}?token={server.token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )
        page.evaluate(
            "async () => void await jupyterapp.commands.execute('notebook:run-all-cells')"
        )
        driver = ExplorerDriver(page.locator(".ll-explorer"))
        driver.sliders.click(position={"x": 8, "y": 10})
        for key in ["ArrowUp", "ArrowUp", "ArrowRight", "ArrowDown", "ArrowUp"]:
            page.keyboard.press(key)
        assert driver.get_readout() == "n is 4"
        assert page.evaluate("document.activeElement.type") == "range"


def test_nbconvert_page_shows_picture_and_readout(browser, tmp_path):
    path = tmp_path / "lesson.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SOURCE)]), path)
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to", "html", path]
    subprocess.run(command, check=True, capture_output=True)
    with closing(browser.new_page()) as page:
        page.route("http*://**", lambda route: route.abort())
        page.goto(path.with_suffix(".html").as_uri())
        assert page.locator("img:visible").evaluate("(img) => img.naturalWidth") == 1600
        assert page.locator(".ll-caption:visible").inner_text() == "n is 1"
