"""Drive `lecture present` in Chromium. The browser tests and the benchmarks share this."""

import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from tests.support.lab import ExplorerDriver, Server


@contextmanager
def open_presentation(browser, notebook, size=(1280, 720)):
    """Yield the Playwright page of a ready presentation, with `requested_urls` and `server`."""
    with (
        tempfile.TemporaryDirectory() as directory,
        Server(Path(directory), "-m", "lecture_lib", "present", notebook) as server,
        closing(browser.new_page(viewport={"width": size[0], "height": size[1]})) as page,
    ):
        page.set_default_timeout(90_000)
        page.requested_urls = []
        page.server = server
        page.on("request", lambda request: page.requested_urls.append(request.url))
        url_path = f"voila/render/{quote(notebook.name)}?token={server.token}"
        page.goto(f"http://127.0.0.1:{server.port}/{url_path}")
        get_page_count(page)
        yield page


def get_page_count(page):
    """Wait until pagination is done, and return the page count."""
    return int(page.locator("#screen[data-pages]").get_attribute("data-pages"))


def go_to_next_explorer(page):
    """Turn to the next page that has an explorer, and return it."""
    for _ in range(get_page_count(page)):
        page.keyboard.press("PageDown")
        if (root := page.locator(".ll-explorer:visible")).count():
            return ExplorerDriver(root)
    raise LookupError("No later page has an explorer.")
