import os
from importlib.util import find_spec

import pytest

from tests.support.lab import CHROMIUM, Notebook, Server, launch_chromium


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None or find_spec("playwright") is None:
        missing = "needs Playwright, and Chromium or Chrome on the PATH"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    with launch_chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """JupyterLab on a scratch copy of the lessons."""
    with Server(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def scratch(browser, server):
    """Open a new notebook of the given cells."""
    return lambda *cells, **options: Notebook(
        browser, server, server.write_notebook(*cells), **options
    )
