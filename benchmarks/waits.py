"""Time what a student waits for, and each kernel's memory: python -m benchmarks.waits

Peak memory needs Linux.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.endurance import EXPLORER
from lecture_lib.launch.lessons import list_lessons
from tests.support.lab import PANEL, Notebook, Server, launch_chromium

START = Path(__file__).parents[1] / "start.py"
PEAK_MB = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024 / 1e6"
IMPORTS = [
    "pass",
    "import lecture_lib",
    "from lecture_lib import Poisson",
    "from lecture_lib import explore",
    "from lecture_lib import *",
]
EXECUTE = f"""async () => {{
  const start = performance.now();
  await {PANEL}.sessionContext.session.kernel.requestExecute({{code: "1 + 1"}}).done;
  return performance.now() - start;
}}"""


def measure_seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def time_second_start(directory: Path) -> float:
    """Return the seconds from the command until the server answers."""
    start = time.perf_counter()
    with Server(directory, START):
        return time.perf_counter() - start


def use_every_explorer(notebook: Notebook) -> None:
    """Press each preset, pick each option, and drag each slider from end to end."""
    for cell in notebook.find_explorer_cells():
        driver = notebook.find_explorer(cell)
        for preset in driver.root.locator(".ll-preset").all():
            preset.click()
        for select in driver.root.locator("select").all():
            for index in range(select.locator("option").count()):
                select.select_option(index=index)
                driver.wait_for_state()
        for index in range(driver.sliders.count()):
            driver.drag_slider(index, 0, 1, steps=12)
            driver.wait_for_state()


def time_cell_during_prefetch(notebook: Notebook) -> None:
    """Time a cell that is run while frames are being prefetched, and again afterwards."""
    notebook.run_cell(0)
    driver, rng, idle, busy = notebook.find_explorer(0), random.Random(0), [], []
    for _ in range(15):
        driver.click_button("New sample")  # so that nothing along the sliders is cached
        driver.sliders.first.focus()
        time.sleep(rng.uniform(0.05, 0.15))
        busy.append(notebook.page.evaluate(EXECUTE))
        time.sleep(2)
        idle.append(notebook.page.evaluate(EXECUTE))
    print("\n| A trivial cell | Median | Worst of 15 |\n|---|--:|--:|")
    for name, times in [("Explorer at rest", idle), ("During prefetching", busy)]:
        print(f"| {name} | {median(times):.0f} ms | {max(times):.0f} ms |")


def main() -> None:
    print("| Command | Median of 5 |\n|---|--:|")
    for code in IMPORTS:
        times = [
            measure_seconds(subprocess.check_call, [sys.executable, "-c", code]) for _ in range(5)
        ]
        print(f'| `python -c "{code}"` | {median(times):.2f} s |', flush=True)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        subprocess.run([sys.executable, START, "--version"], check=True, capture_output=True)
        times = [time_second_start(directory) for _ in range(5)]
        print(f"| A second `python3 start.py` | {median(times):.2f} s |\n")

        print("| Lesson | Run All, median of 3 | Kernel's peak |\n|---|--:|--:|")
        with Server(directory) as server, launch_chromium() as browser:
            for lesson in list_lessons():
                times = []
                for run in range(3):
                    with Notebook(browser, server, lesson.name, density=2) as notebook:
                        notebook.page.wait_for_timeout(1000)  # the saved page is still typesetting
                        times.append(measure_seconds(notebook.run_all))
                        if run == 0:
                            use_every_explorer(notebook)
                            peak = notebook.evaluate_in_kernel(PEAK_MB)
                print(f"| {lesson.stem} | {median(times):.1f} s | {peak:.0f} MB |", flush=True)
            with Notebook(browser, server, server.write_notebook(EXPLORER)) as notebook:
                time_cell_during_prefetch(notebook)


if __name__ == "__main__":
    main()
