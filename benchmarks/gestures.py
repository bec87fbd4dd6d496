"""Gestures on a slider, timed in the page from the input event to the new picture."""

import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator

from tests.support.lab import ExplorerDriver

PROBE = Path(__file__).with_name("probe.js").read_text()
HAS_NEW_PICTURE = "probe.pictures.at(-1) > probe.events.at(-1).time"
IS_QUIET = "performance.now() - Math.max(probe.events.at(-1).time, ...probe.pictures) > 600"
VISIBLE_SECONDS, HOVER_SECONDS, DRAG_SECONDS, DRAG_MOVES = 0.5, 0.3, 0.3, 18


class SliderDriver:
    """Operates slider number `index` inside `output`, ours or a peer's. Results are in ms."""

    def __init__(self, output: Locator, index: int = 0) -> None:
        self.output, self.index, self.page = output, index, output.page
        self.handle = output.get_by_role("slider").nth(index)
        self.is_explorer = self.handle.evaluate("(handle) => handle.type === 'range'")
        self.page.evaluate(f"() => {{ {PROBE} }}")

    def _measure_track(self) -> tuple[float, float, float, float]:
        """Return the left end, width and y of the track, and the handle's fraction of it."""
        if self.is_explorer:
            return ExplorerDriver(self.output).measure_track(self.index)
        track = self.output.locator(".noUi-target").bounding_box()
        handle = self.handle.bounding_box()
        fraction = (handle["x"] + handle["width"] / 2 - track["x"]) / track["width"]
        return track["x"], track["width"], track["y"] + track["height"] / 2, fraction

    def _start_probe(self) -> None:
        self.output.evaluate("(root) => startProbe(root)")

    def _read_probe(self, event_type: str) -> tuple[list[float], list[float]]:
        """Wait for the last picture. A peer gives no signal, so it must be quiet for a while."""
        if self.is_explorer:
            self.page.wait_for_function(
                "(handle) => handle.closest('.ll-explorer').dataset.state === 'current'",
                arg=self.handle.element_handle(),
            )
        else:
            self.page.wait_for_function(f"probe.pictures.length && {IS_QUIET}")
        events, pictures = self.page.evaluate("[probe.events, probe.pictures]")
        return [event["time"] for event in events if event["type"] == event_type], pictures

    def measure_first_drag(self, is_prepared: bool = True) -> float:
        """Scroll into view, wait, point at the handle, and drag to the farther of 15% and 85%.

        The time is from the last move to the final picture, and 0 if that picture came before.
        Without `is_prepared` there is no waiting, so nothing is prefetched.
        """
        self._start_probe()
        self.output.evaluate("(output) => output.scrollIntoView({block: 'center'})")
        start = time.perf_counter()
        time.sleep(0.2 * is_prepared)  # A notebook lays the cell out again when it comes into view.
        left, width, y, fraction = self._measure_track()
        sleep_until(start + VISIBLE_SECONDS * is_prepared)
        self.page.mouse.move(left + fraction * width, y)
        sleep_until(start + (VISIBLE_SECONDS + HOVER_SECONDS) * is_prepared)
        self.page.mouse.down()
        start, end, progress = time.perf_counter(), 0.85 if fraction < 0.5 else 0.15, 0.0
        while progress < 1:
            sleep_until(start + DRAG_SECONDS * (progress + 1 / DRAG_MOVES))
            progress = min((time.perf_counter() - start) / DRAG_SECONDS, 1)
            self.page.mouse.move(left + (fraction + (end - fraction) * progress) * width, y)
        self.page.mouse.up()
        time.sleep(0.15)  # The driver keeps off the cores while the last frame is drawn.
        moves, pictures = self._read_probe("pointermove")
        return max(pictures[-1] - moves[-1], 0)

    def measure_steps(self, count: int = 5) -> float:
        """Return the median of arrow-key steps towards the middle, at five a second.

        A key waits for the picture of the one before, which would otherwise count as its own.
        """
        self._start_probe()
        self.handle.focus()
        key = "ArrowRight" if self._measure_track()[3] < 0.5 else "ArrowLeft"
        keys = [key] * count
        if self.is_explorer and int(self.handle.get_attribute("max")) < 2 * count:
            keys[1::2] = [{"ArrowRight": "ArrowLeft"}.get(key, "ArrowRight")] * (count // 2)
        for key in keys:
            deadline = time.perf_counter() + 0.2
            self.page.keyboard.press(key)
            sleep_until(deadline)
            self.page.wait_for_function(HAS_NEW_PICTURE)
        presses, pictures = self._read_probe("keydown")
        intervals = zip(presses, [*presses[1:], float("inf")], strict=True)
        return median(
            max(picture for picture in pictures if start < picture < end) - start
            for start, end in intervals
        )


def sleep_until(deadline: float) -> None:
    time.sleep(max(0, deadline - time.perf_counter()))
