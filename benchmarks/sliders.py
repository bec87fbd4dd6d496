"""Time sliders in JupyterLab at density 2: the reference demo and its peers, then the lessons."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Locator

from benchmarks import peers
from benchmarks.gestures import SliderDriver
from lecture_lib.launch.lessons import list_lessons
from tests.support.lab import PANEL, Notebook, Server, launch_chromium
from tests.support.relay import CLASSROOM_LINK, Link, open_slow_link

print_now = partial(print, flush=True)
LINKS = ["local", "classroom"]
# Makes every explorer's page drop its frames, as if it had just been displayed.
CLEAR_CACHES = (
    "len([setattr(view, 'cache_version', view.cache_version + 1) for explorer in "
    "__import__('lecture_lib.widgets.explorer', fromlist=['_']).displayed_explorers.values() "
    "for view in explorer.children if not explorer.renderer.clear_cache()])"
)
RESTORE_OPENING_FRAMES = (
    "len([explorer.renderer.record_frame(explorer.get_indices()) for explorer in "
    "__import__('lecture_lib.widgets.explorer', fromlist=['_']).displayed_explorers.values()])"
)
# Text after the demo, so that it can be scrolled out of view.
FILLER = "\n".join(["# filler"] * 80)


def find_output(notebook: Notebook, cell_index: int) -> Locator:
    output = notebook.scroll_to_cell(cell_index).locator(".jp-OutputArea-child").first
    output.get_by_role("slider").first.wait_for()
    return output


def reset_explorers(notebook: Notebook, output: Locator) -> None:
    """Scroll away from `output`, and leave page and kernel as they are just after Run All."""
    notebook.page.mouse.move(0, 0)
    if not output.locator(".ll-explorer").count():
        output.get_by_role("slider").press("Home")
    output.evaluate(
        """(output) => {
          output.querySelector(".ll-reset")?.click();
          document.activeElement.blur();
          output.closest(".jp-WindowedPanel-outer").scrollTop += 1000;
        }"""
    )
    notebook.page.wait_for_timeout(750)  # for the picture, or the still, of the reset slider
    if output.locator(".ll-explorer").count():
        notebook.evaluate_in_kernel(f"{CLEAR_CACHES} + {RESTORE_OPENING_FRAMES}")


def measure_slider(
    notebook: Notebook, output: Locator, index: int, link: Link | None, is_prepared: bool = True
) -> list[float]:
    """Return the ms of a step and of a first drag, and the kB received for both."""
    driver = SliderDriver(output, index)
    reset_explorers(notebook, output)
    byte_count = link.down.byte_count if link else 0
    drag_ms = driver.measure_first_drag(is_prepared)
    step_ms = driver.measure_steps()
    if link:
        notebook.page.wait_for_timeout(800)  # for the still
    return [step_ms, drag_ms, (link.down.byte_count - byte_count) / 1000 if link else np.nan]


def measure_reference(
    open_notebook: Callable[[str], Notebook], server: Server, link: Link | None, rounds: int
) -> np.ndarray:
    """Print the reference demo's table, and return the best peer's step and first drag."""
    sources = {**peers.PEERS, "`explore`": peers.EXPLORE, **peers.STUDENT}
    with ExitStack() as stack:
        measurements = {}
        for name, source in sources.items():
            notebook = stack.enter_context(
                open_notebook(server.write_notebook(peers.SHARED, source, FILLER))
            )
            notebook.run_all()
            output = find_output(notebook, 1)
            output.locator("canvas, img, .barlayer path, rect.bar").first.wait_for(state="attached")
            is_prepared = name not in peers.STUDENT
            measurements[name] = partial(measure_slider, notebook, output, 0, link, is_prepared)
        # The demos take turns, so that a change in the machine's speed affects all alike.
        results = [[measure() for measure in measurements.values()] for _ in range(rounds)]
    medians = dict(zip(sources, np.median(results, axis=0), strict=True))
    best = np.min([medians[name][:2] for name in peers.PEERS], axis=0)
    print_header("Reference demo")
    for name, row in medians.items():
        print_row(name, row, best)
    return best


def measure_lesson(
    notebook: Notebook, link: Link | None, rounds: int, selection: Iterator[bool]
) -> Iterator[tuple[str, np.ndarray]]:
    notebook.run_all()
    notebook.page.evaluate(f"{PANEL}.content.activeCellIndex = 0")
    for cell_index in notebook.find_explorer_cells():
        root = notebook.find_explorer(cell_index).root
        name = root.get_attribute("aria-label").removeprefix("Explorer: ")
        for index, slider in enumerate(root.get_by_role("slider").all()):
            if next(selection):
                output = find_output(notebook, cell_index)
                label = f"{name}: {slider.get_attribute('aria-label')}"
                rows = [measure_slider(notebook, output, index, link) for _ in range(rounds)]
                yield label, np.median(rows, axis=0)


def measure_link(browser: Browser, link_name: str, options: argparse.Namespace) -> None:
    with ExitStack() as stack:
        server = stack.enter_context(
            Server(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        )
        is_slow = link_name == "classroom"
        link = (
            stack.enter_context(open_slow_link(server.port, **CLASSROOM_LINK)) if is_slow else None
        )

        def open_notebook(name: str) -> Notebook:
            # JupyterLab's own 10 MB of scripts are not what is measured.
            if link:
                link.down.bits_per_second = 1e10
            notebook = Notebook(browser, server, name, port=link and link.port, density=2)
            if link:
                link.down.bits_per_second = CLASSROOM_LINK["bits_per_second"]
            return notebook

        best = measure_reference(open_notebook, server, link, options.reference_rounds)
        print_header("Slider")
        rows, selection = [], (number % options.every == 0 for number in range(10**6))
        for path in list_lessons():
            if path.name.startswith(tuple(options.lessons)):
                with open_notebook(path.name) as notebook:
                    for label, row in measure_lesson(notebook, link, options.rounds, selection):
                        rows.append(row)
                        print_row(f"{path.name[:2]} {label}", row, best)
        if rows:
            print_row(f"Median of {len(rows)}", np.median(rows, axis=0), best)
            print_row(f"Worst of {len(rows)}", np.max(rows, axis=0), best)


def print_header(title: str) -> None:
    print_now(f"\n| {title} | Step | ÷ best peer | First drag | ÷ best peer | Received |")
    print_now("|---|--:|--:|--:|--:|--:|")


def print_row(name: str, row: np.ndarray, best: np.ndarray) -> None:
    step, drag, kilobytes = row
    times = f"{step:.1f} ms | {step / best[0]:.3f} | {drag:.0f} ms | {drag / best[1]:.2f}"
    print_now(f"| {name} | {times} | {'' if np.isnan(kilobytes) else f'{kilobytes:.0f} kB'} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sliders", description=__doc__)
    parser.add_argument("--lessons", nargs="*", default=[""], help="numbers, such as 03; or none")
    parser.add_argument("--links", nargs="+", choices=LINKS, default=LINKS)
    parser.add_argument("--rounds", type=int, default=1, help="measurements of each slider")
    parser.add_argument("--reference-rounds", type=int, default=5, help="and of each peer")
    parser.add_argument("--every", type=int, default=1, help="measure every Nth slider")
    parser.add_argument("--quick", action="store_true", help="--every 4 --reference-rounds 3")
    options = parser.parse_args()
    if options.quick:
        options.every, options.reference_rounds = 4, 3
    with launch_chromium() as browser:
        for link_name in options.links:
            print_now(f"\n## {link_name.title()} link")
            measure_link(browser, link_name, options)


if __name__ == "__main__":
    main()
