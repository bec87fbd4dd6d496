"""A tab of Chromium, driven over a bare DevTools socket.

Playwright makes a page keep a record of its websocket traffic, which is most of what a page with
explorers seems to gain. So memory is measured through this instead.
"""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import psutil
from websocket import WebSocket, create_connection

from tests.support.lab import CHROMIUM, QUIET, find_free_port


class Tab:
    def __init__(self, socket: WebSocket, browser: psutil.Process) -> None:
        self.socket, self.browser = socket, browser

    def call_method(self, method: str, **params: Any) -> Any:
        self.socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        while "id" not in (reply := json.loads(self.socket.recv())):
            pass
        if "error" in reply or "exceptionDetails" in reply["result"]:
            raise RuntimeError(reply)
        return reply["result"]

    def evaluate(self, code: str) -> Any:
        reply = self.call_method(
            "Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True
        )
        return reply["result"].get("value")

    def wait_for(self, condition: str) -> None:
        for _ in range(1200):
            if self.evaluate(f"Boolean({condition})"):
                return
            time.sleep(0.05)
        raise TimeoutError(condition)

    def drag_mouse(self, y: float, first: float, *others: float) -> None:
        """Press the mouse at x = `first`, move it through `others`, and release it."""
        moves = [("mouseMoved", x, 1) for x in others]
        ends = [("mouseMoved", first, 0), ("mousePressed", first, 1)]
        for kind, x, buttons in [*ends, *moves, ("mouseReleased", [first, *others][-1], 0)]:
            mouse = {"button": "left", "buttons": buttons, "clickCount": 1}
            self.call_method("Input.dispatchMouseEvent", type=kind, x=x, y=y, **mouse)

    def measure_memory(self) -> tuple[int, int]:
        """Return the bytes of the page's heap and of its process, after garbage collection."""
        for _ in range(2):  # what the first collection finalises goes in the second
            self.call_method("HeapProfiler.collectGarbage")
            time.sleep(1)
        usage = self.call_method("Runtime.getHeapUsage")
        children = self.browser.children(recursive=True)
        pages = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
        process = max(page.memory_info().rss for page in pages)
        return usage["usedSize"] + usage["backingStorageSize"], process


def _get_debugger_url(port: int) -> str:
    for _ in range(600):
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/json") as listing:
            for target in json.load(listing):
                if target["type"] == "page":
                    return target["webSocketDebuggerUrl"]
        time.sleep(0.05)
    raise TimeoutError("Chromium did not start.")


@contextmanager
def open_tab(url: str, profile: Path) -> Iterator[Tab]:
    port = find_free_port()
    options = ["--headless", "--window-size=1280,1000", *QUIET]
    options += ["--no-sandbox"] * (os.geteuid() == 0)
    options += [f"--remote-debugging-port={port}", f"--user-data-dir={profile}"]
    with psutil.Popen([CHROMIUM, *options, "about:blank"], stderr=subprocess.DEVNULL) as browser:
        try:
            with closing(
                create_connection(_get_debugger_url(port), suppress_origin=True)
            ) as socket:
                tab = Tab(socket, browser)
                tab.call_method("Emulation.setFocusEmulationEnabled", enabled=True)
                tab.call_method("Page.navigate", url=url)
                yield tab
        finally:
            browser.terminate()
