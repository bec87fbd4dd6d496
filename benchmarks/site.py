"""Build the site, and time its sliders on the classroom link at density 2, beside the peers'."""

import argparse
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.gestures import SliderDriver
from benchmarks.sliders import measure_reference, print_header, print_now, print_row
from lecture_lib.launch.lessons import copy_lessons, list_lessons
from tests.support.lab import ExplorerDriver, Notebook, Server, launch_chromium
from tests.support.relay import CLASSROOM_LINK, Link, open_slow_link
from tests.support.site import serve_directory

SLIDER = ".ll-explorer input[type=range]"


def measure_builds(directory: Path, max_frames: int) -> None:
    """Time a full build into the empty `directory`, and a rebuild after editing each lesson."""
    with TemporaryDirectory() as source:
        copy_lessons(Path(source))
        command = [sys.executable, "-m", "lecture_lib", "site", directory, "--source", source]
        for name in ("Full build", "Rebuild after editing prose"):
            start = time.perf_counter()
            subprocess.run(
                [*command, f"--max-frames={max_frames}"], check=True, stdout=subprocess.DEVNULL
            )
            print_now(f"{name}: {time.perf_counter() - start:.0f} s")
            for path in Path(source).glob("*.ipynb"):
                notebook = nbformat.read(path, as_version=4)
                notebook.cells[0].source += "\n\nAn added sentence."
                nbformat.write(notebook, path)


def measure_peers(browser: Browser, rounds: int) -> np.ndarray:
    """Return the step and the first drag of the best peer, in JupyterLab on the classroom link."""
    with (
        TemporaryDirectory() as directory,
        Server(Path(directory)) as server,
        open_slow_link(server.port, **CLASSROOM_LINK) as link,
    ):

        def open_notebook(name: str) -> Notebook:
            link.down.bits_per_second = 1e10  # JupyterLab's own scripts are not what is measured.
            notebook = Notebook(browser, server, name, port=link.port, density=2)
            link.down.bits_per_second = CLASSROOM_LINK["bits_per_second"]
            return notebook

        return measure_reference(open_notebook, server, link, rounds)


def open_page(browser: Browser, link: Link, lesson: Path) -> Page:
    """Open the page of `lesson` with an empty cache."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=2)
    page.goto(f"http://127.0.0.1:{link.port}/{lesson.stem}.html")
    return page


def measure_first_answer(browser: Browser, link: Link, lesson: Path) -> int:
    """Print the bytes and time until the first slider answers. Return the number of sliders."""
    byte_count, start = link.down.byte_count, time.perf_counter()
    with closing(open_page(browser, link, lesson)) as page:
        if slider_count := page.locator(SLIDER).count():
            slider = page.locator(SLIDER).first
            slider.press("ArrowRight" if slider.input_value() == "0" else "ArrowLeft")
            ExplorerDriver(page.locator(".ll-explorer:has(input[type=range])").first).get_readout()
            kilobytes = (link.down.byte_count - byte_count) / 1000
            print_now(
                f"| {lesson.stem} | {kilobytes:.0f} kB | {time.perf_counter() - start:.1f} s |"
            )
        return slider_count


def measure_slider(browser: Browser, link: Link, lesson: Path, number: int) -> tuple[str, list]:
    """Return the slider's name, the ms of a step and of a first drag, and the kB for both."""
    with closing(open_page(browser, link, lesson)) as page:
        slider = page.locator(SLIDER).nth(number)
        explorer = slider.locator("xpath=ancestor::*[@data-explorer]")
        index = slider.evaluate(
            "(s) => [...s.closest('.ll-controls').querySelectorAll('[type=range]')].indexOf(s)"
        )
        name = f"{explorer.get_attribute('id')}: {slider.get_attribute('aria-label')}"
        driver = SliderDriver(explorer.locator(".view"), index)
        page.wait_for_timeout(500)  # for the layout, and the font
        byte_count = link.down.byte_count
        drag_ms, step_ms = driver.measure_first_drag(), driver.measure_steps()
        return name, [step_ms, drag_ms, (link.down.byte_count - byte_count) / 1000]


def measure_site(browser: Browser, link: Link, best: np.ndarray, every: int) -> None:
    print_now("\n| Lesson | Received until the first slider answers | Time |\n|---|--:|--:|")
    counts = {lesson: measure_first_answer(browser, link, lesson) for lesson in list_lessons()}
    sliders = [(lesson, number) for lesson in counts for number in range(counts[lesson])]
    print_header("Slider")
    rows = []
    for lesson, number in sliders[::every]:
        name, row = measure_slider(browser, link, lesson, number)
        rows.append(row)
        print_row(f"{lesson.name[:2]} {name}", np.array(row), best)
    print_row(f"Median of {len(rows)}", np.median(rows, axis=0), best)
    print_row(f"Worst of {len(rows)}", np.max(rows, axis=0), best)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.site", description=__doc__)
    parser.add_argument("directory", type=Path, help="a site in it is measured without a build")
    parser.add_argument("--max-frames", type=int, default=10_000)
    parser.add_argument("--every", type=int, default=1, help="measure every Nth slider")
    parser.add_argument("--reference-rounds", type=int, default=3, help="0 skips the peers")
    options = parser.parse_args()
    if not (options.directory / "index.html").exists():
        measure_builds(options.directory, options.max_frames)
    sizes = [path.stat().st_size for path in options.directory.rglob("*") if path.is_file()]
    print_now(f"Size: {sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files")
    with launch_chromium() as browser, serve_directory(options.directory) as port:
        rounds = options.reference_rounds
        best = measure_peers(browser, rounds) if rounds else np.full(2, np.nan)
        with open_slow_link(port, **CLASSROOM_LINK) as link:
            measure_site(browser, link, best, options.every)


if __name__ == "__main__":
    main()
