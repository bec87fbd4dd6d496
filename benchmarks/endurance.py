"""Measure the memory of kernel and page over re-runs of a cell, then minutes of random drags."""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks.tab import Tab, open_tab
from tests.support.lab import PANEL, Server

# The course's heaviest explorer with four controls.
EXPLORER = "from lecture_lib.demos import likelihood\nlikelihood.contour_map()"
MEASURE_BOXES = """[...document.querySelectorAll("{}")].map((part) => part.getBoundingClientRect())
  .map((box) => [box.left, box.width, box.top + box.height / 2])"""


@contextmanager
def open_notebook(cell: str) -> Iterator[tuple[Tab, psutil.Process]]:
    """Yield a tab with a notebook of this one cell, and its kernel."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, Server(Path(name)) as lab:
        url = f"http://127.0.0.1:{lab.port}/lab/tree/{lab.write_notebook(cell)}?token={lab.token}"
        with open_tab(url, Path(name) / ".chromium") as tab:
            tab.wait_for(
                f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"
            )
            children = psutil.Process(lab.process.pid).children()
            yield tab, next(child for child in children if "ipykernel_launcher" in child.cmdline())


def drag_slider(tab: Tab, rng: random.Random) -> None:
    """Drag one of the sliders to two random positions, and wait for the picture."""
    left, width, y = rng.choice(tab.evaluate(MEASURE_BOXES.format(".ll-slider input")))
    stops = [left + rng.random() * width for _ in range(3)]
    tab.drag_mouse(y, *np.interp(np.linspace(0, 2, 13), range(3), stops).tolist())
    tab.wait_for("!document.querySelector('.ll-explorer:not([data-state=current])')")


def rerun_cell(tab: Tab, rng: random.Random) -> None:
    tab.evaluate("jupyterapp.commands.execute('notebook:run-cell').then(() => {})")
    tab.wait_for("document.querySelector('.ll-explorer[data-state]')")
    time.sleep(0.2)
    drag_slider(tab, rng)


def use_explorer(tab: Tab, rng: random.Random, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        drag_slider(tab, rng)
        if rng.random() < 0.2:  # "New sample", so that new frames never stop coming
            for left, width, y in tab.evaluate(MEASURE_BOXES.format(".ll-seed")):
                tab.drag_mouse(y, left + width / 2)
        time.sleep(0.3)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.endurance", description=__doc__)
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--minutes", type=int, default=10)
    options, rng = parser.parse_args(), random.Random(0)
    with open_notebook(EXPLORER) as (tab, kernel):

        def print_memory(label: str) -> None:
            sizes = [kernel.memory_info().rss, *tab.measure_memory()]
            print(f"| {label} |", *(f"{size / 1e6:.1f} MB |" for size in sizes), flush=True)

        print("| After | Kernel | Page's objects | Page's process |\n|---|--:|--:|--:|")
        for run in range(1, options.runs + 1):
            rerun_cell(tab, rng)
            if run == 1 or run % 10 == 0:
                print_memory(f"Run {run}")
        for minute in range(1, options.minutes + 1):
            use_explorer(tab, rng, 60)
            print_memory(f"Minute {minute}")


if __name__ == "__main__":
    main()
