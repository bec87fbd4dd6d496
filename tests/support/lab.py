"""Drive a real JupyterLab in Chromium. The browser tests and the benchmarks share this."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import urlopen

import nbformat

from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE

BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PANEL = "jupyterapp.shell.currentWidget"


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def launch_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


class Server:
    """`lecture lab` on a directory, or Python with other `arguments`, with settings of its own."""

    def __init__(self, directory, *arguments, options=()):
        self.directory, self.port, self.token = directory, find_free_port(), secrets.token_hex(16)
        self.arguments = (*(arguments or ("-m", "lecture_lib", "lab", directory)), *options)

    def __enter__(self):
        config_directory = self.directory / ".jupyter"
        config_directory.mkdir(parents=True, exist_ok=True)
        variables = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        options = ["--no-browser", f"--port={self.port}", "--expose-app-in-browser"]
        with (config_directory / "log").open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, *self.arguments, *options],
                env=os.environ
                | dict.fromkeys(variables, str(config_directory))
                | {"JUPYTER_TOKEN": self.token},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        for _ in range(3000):
            try:
                urlopen(f"http://127.0.0.1:{self.port}/api").close()
                return self
            except OSError:
                if self.process.poll() is not None:
                    break
                time.sleep(0.02)
        self.__exit__()
        raise RuntimeError(f"JupyterLab did not start:\n{(config_directory / 'log').read_text()}")

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)

    def write_notebook(self, *sources):
        """Save a new notebook of these code cells, and return its name."""
        name = f"scratch_{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.directory / name)
        return name


class Notebook:
    """One notebook, open in a browser window of its own."""

    def __init__(self, browser, server, name, port=None, size=(1280, 900), density=1, **options):
        self.name = name
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, device_scale_factor=density, **options
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        url_path = f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={server.token}"
        self.page.goto(f"http://127.0.0.1:{port or server.port}/{url_path}")
        self.page.wait_for_selector(".jp-Notebook .jp-Cell")
        self.page.evaluate("jupyterapp.restored")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        self.wait_until_idle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        self.context.close()

    def run_command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => void await jupyterapp.commands.execute(name, args)",
            [name, arguments],
        )

    def call_kernel(self, call):
        """Call a method of the page's connection to the kernel."""
        self.page.evaluate(f"async () => void await {PANEL}.sessionContext.session.kernel.{call}")

    def wait_until_idle(self):
        self.page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def run_all(self):
        self.run_command("notebook:run-all-cells")

    def select_cell(self, cell):
        self.page.evaluate(
            f"{{ {PANEL}.content.deselectAll(); {PANEL}.content.activeCellIndex = {cell} }}"
        )

    def run_cell(self, cell, wait=True):
        self.select_cell(cell)
        if wait:
            self.run_command("notebook:run-cell")
        else:
            self.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")

    def evaluate_in_kernel(self, expression):
        """The value in the kernel of an expression that JSON can carry. No cell is run."""
        reply = self.page.evaluate(
            f"""async (x) => (await {PANEL}.sessionContext.session.kernel.requestExecute(
                {{code: "", silent: true, user_expressions: {{x}}}}).done).content""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )["user_expressions"]["x"]
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def find_explorer_cells(self):
        return self.page.evaluate(
            f"""(type) => [...{PANEL}.content.model.cells].flatMap((cell, i) =>
                (cell.toJSON().outputs ?? []).some((output, j, all) => output.data?.[type]
                    && all[j + 2]?.data?.["text/html"]?.includes("ll-caption")) ? [i] : [])""",
            WIDGET_VIEW_MIME_TYPE,
        )

    def scroll_to_cell(self, index):
        """Scroll to a cell and return it."""
        self.page.evaluate(f"{PANEL}.content.scrollToItem({index}, 'center')")
        return self.page.locator(f'.jp-Notebook .jp-Cell[data-windowed-list-index="{index}"]')

    def find_explorer(self, cell):
        root = self.scroll_to_cell(cell).locator(".ll-explorer[data-state]")
        root.evaluate("(root) => root.scrollIntoView({block: 'center'})")
        return ExplorerDriver(root)


class ExplorerDriver:
    """One explorer on a page."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.sliders = root.get_by_role("slider")
        self.note = root.locator(".ll-note")

    def wait_for_state(self, state="current"):
        self.root.and_(self.page.locator(f'[data-state="{state}"]')).wait_for()

    def press_keys(self, label, *keys):
        handle = self.root.get_by_role("slider", name=label, exact=True)
        for key in keys:
            handle.press(key)

    def click_button(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def measure_track(self, index):
        """Return the left end, width and y of a slider's track, and its handle's fraction."""
        slider = self.sliders.nth(index)
        box, handle_width = slider.bounding_box(), 16
        fraction = slider.evaluate("(input) => input.value / input.max")
        left, width = box["x"] + handle_width / 2, box["width"] - handle_width
        return left, width, box["y"] + box["height"] / 2, fraction

    def drag_slider(self, index, *stops, steps=6):
        """Drag a handle through these fractions of its track."""
        left, width, y, fraction = self.measure_track(index)
        self.page.mouse.move(left + fraction * width, y)
        self.page.mouse.down()
        for stop in stops:
            self.page.mouse.move(left + stop * width, y, steps=steps)
        self.page.mouse.up()

    def get_readout(self):
        self.wait_for_state()
        return self.root.locator(".ll-readout").text_content()
