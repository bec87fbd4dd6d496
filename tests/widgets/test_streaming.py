"""A frame stream sends the urgent frame first, each frame once, and a limited number of bytes."""

import json
import zlib

import pytest

from lecture_lib import explore
from lecture_lib.widgets import streaming


@pytest.fixture
def stream():
    def draw_line(ax, n):
        if n == 9:
            raise KeyboardInterrupt
        ax.plot([0, n])

    def send_batch(header, buffers):
        stream.batches.append(header | json.loads(zlib.decompress(buffers[0])))

    renderer = explore(n=(0, 9), xlim=(0, 1), ylim=(0, 9))(draw_line).renderer
    stream = streaming.FrameStream(renderer, send_batch, "session")
    stream.batches = []
    return stream


def request_frames(stream, indices, urgent=False, ack=0):
    stream.apply_request(
        {"keys": [f"[{index}]" for index in indices], "urgent": urgent, "ack": ack}
    )
    while stream.is_ready():
        stream.send_batch()
    return [json.loads(key)[0] for batch in stream.batches for key in batch["frames"]]


def test_urgent_frame_is_sent_alone_with_the_only_background(stream):
    assert request_frames(stream, [5, 1, 2], urgent=True) == [5, 1, 2]
    assert list(stream.batches[0]["frames"]) == ["[5]"]
    assert [batch for batch in stream.batches if batch["definitions"]] == stream.batches[:1]


def test_frames_in_flight_are_not_sent_again(stream):
    request_frames(stream, [1, 2])
    assert request_frames(stream, [2, 3], urgent=True) == [1, 2, 3]


def test_byte_limit_holds_back_prefetch_until_acknowledged_but_not_urgent_frame(
    stream, monkeypatch
):
    monkeypatch.setattr(streaming, "MAX_BYTES_IN_FLIGHT", 1)
    assert request_frames(stream, [1, 2], urgent=True) == [1]
    assert request_frames(stream, [3, 2], urgent=True) == [1, 3]
    assert request_frames(stream, [2], ack=2) == [1, 3, 2]


def test_interrupt_sends_message_and_ends_prefetch(stream):
    assert request_frames(stream, [9, 1]) == [9]
    assert stream.batches[0]["frames"]["[9]"] == {"readout": streaming.INTERRUPTED}
    assert stream.batches[0]["frameMs"] is None
    assert request_frames(stream, [2], ack=0) == [9]
    assert request_frames(stream, [2], ack=1) == [9, 2]
