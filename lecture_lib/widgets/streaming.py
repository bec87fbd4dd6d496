"""Draws the frames that pages request, in short batches between the kernel's other work.

The drawing runs on the kernel's main event loop, never in a message handler. So a newer request
replaces an older one and no queue forms. It also keeps the drawing off the subshell thread that
JupyterLab 4.4 to 4.6 gives to widgets, where it could not be interrupted and would race a cell.
"""

import json
import signal
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from lecture_lib.widgets.batches import RecordedFrame, encode_batch, make_error_frame
from lecture_lib.widgets.lifecycle import get_shell
from lecture_lib.widgets.renderer import FrameRenderer

BATCH_SECONDS = 0.012  # the longest wait of a cell or an urgent frame, besides one frame
PAUSE_SECONDS = 0.002  # between batches, for the kernel's threads to send and receive
MAX_BYTES_IN_FLIGHT = 48_000  # an urgent frame queues behind these: 77 ms at 5 Mbit/s
INTERRUPTED = "Drawing was interrupted. Move a control to draw again."


@dataclass(eq=False)
class FrameStream:
    """The frames that one page still lacks, and those that are on their way to it."""

    renderer: FrameRenderer
    send: Callable[[dict[str, Any], list[bytes]], None]
    session: str
    keys: list[str] = field(default_factory=list)
    is_urgent: bool = False
    batch_count: int = 0
    interrupted_batch: int = 0
    in_flight: dict[int, tuple[list[str], int]] = field(default_factory=dict)
    sent_definitions: set[str] = field(default_factory=set)

    def apply_request(self, request: dict[str, Any]) -> None:
        """Replace the keys to draw. The first is urgent if the page is waiting to show it."""
        if request["ack"] < self.interrupted_batch:
            return  # It was queued during the drawing that was interrupted, and would resume it.
        self.in_flight = {n: batch for n, batch in self.in_flight.items() if n > request["ack"]}
        sent = {key for keys, _ in self.in_flight.values() for key in keys}
        self.keys = [key for key in request["keys"] if key not in sent]
        self.is_urgent = request["urgent"] and request["keys"][0] not in sent

    def is_ready(self) -> bool:
        """Return whether there is a frame to draw that may be sent now."""
        byte_count = sum(size for _, size in self.in_flight.values())
        return bool(self.keys) and (self.is_urgent or byte_count < MAX_BYTES_IN_FLIGHT)

    def send_batch(self) -> float:
        """Draw and send the next frames. Return the seconds to wait before the next batch."""
        frames: dict[str, RecordedFrame] = {}
        start, was_urgent, self.is_urgent = perf_counter(), self.is_urgent, False
        deadline, is_interrupted = start + (0 if was_urgent else BATCH_SECONDS), False
        while self.keys and (not frames or perf_counter() < deadline):
            key = self.keys.pop(0)
            indices = dict(zip(self.renderer.controls, json.loads(key), strict=True))
            try:
                frames[key] = call_interruptibly(self.renderer.record_frame_or_error, indices)
            except KeyboardInterrupt:
                frames[key], self.keys, is_interrupted = make_error_frame(INTERRUPTED), [], True
        seconds = perf_counter() - start
        batch = encode_batch(frames, self.sent_definitions)
        self.sent_definitions.update(*(frame.definitions for frame in frames.values()))
        self.batch_count += 1
        self.in_flight[self.batch_count] = list(frames), len(batch)
        if is_interrupted:
            self.interrupted_batch = self.batch_count
        header = {"session": self.session, "number": self.batch_count}
        frame_ms = None if is_interrupted else 1000 * seconds / len(frames)
        self.send({**header, "frameMs": frame_ms}, [batch])
        # Another urgent frame is likely to follow, and should not wait behind a slow prefetch.
        return min(seconds, 0.25) + PAUSE_SECONDS if was_urgent else PAUSE_SECONDS


def call_interruptibly(function: Callable[..., Any], *args: Any) -> Any:
    """Call `function` with SIGINT raising KeyboardInterrupt. An idle kernel ignores the signal."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return function(*args)
    finally:
        signal.signal(signal.SIGINT, handler)


class FrameScheduler:
    """Serves the streams of all explorers: urgent frames first, then the latest request."""

    def __init__(self) -> None:
        self._streams: list[FrameStream] = []
        self._timer: object = None

    def submit_stream(self, stream: FrameStream) -> None:
        """Schedule `stream`, whose keys have changed. Call this on the main thread."""
        self._streams = [stream, *(other for other in self._streams if other is not stream)]
        if stream.is_urgent or self._timer is None:
            self._schedule_batch(0)

    def _schedule_batch(self, delay: float) -> None:
        loop = get_shell().kernel.io_loop
        if self._timer is not None:
            loop.remove_timeout(self._timer)
        self._timer = loop.call_later(delay, self._send_batch)

    def _send_batch(self) -> None:
        self._timer = None
        self._streams = [stream for stream in self._streams if stream.is_ready()]
        if self._streams:
            stream = max(self._streams, key=lambda stream: stream.is_urgent)
            self._schedule_batch(stream.send_batch())


scheduler = FrameScheduler()
