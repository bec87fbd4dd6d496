"""A slow link: a relay on loopback that adds latency and limits bandwidth in each direction."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from tests.support.lab import find_free_port

CLASSROOM_LINK = {"round_trip": 0.1, "bits_per_second": 5e6}
PACKET_BYTES = 8192


@dataclass
class Channel:
    """One direction of the link, which all connections share."""

    latency: float
    bits_per_second: float
    byte_count: int = 0
    free_time: float = 0

    async def forward_data(self, reader, writer):
        loop, arrival = asyncio.get_running_loop(), 0
        with suppress(ConnectionError):
            while data := await reader.read(PACKET_BYTES):
                self.byte_count += len(data)
                start = max(self.free_time, loop.time())
                self.free_time = start + 8 * len(data) / self.bits_per_second
                arrival = self.free_time + self.latency
                loop.call_at(arrival, lambda data=data: writer.is_closing() or writer.write(data))
                # A short send buffer makes parallel connections take turns, as TCP's do.
                await asyncio.sleep(start - loop.time() - 0.02)
        await asyncio.sleep(max(arrival - loop.time(), 0) + self.latency)
        writer.close()


@dataclass
class Link:
    """The `port` that leads through the relay, and the channels `up` and `down`."""

    port: int
    up: Channel
    down: Channel


@contextmanager
def open_slow_link(target_port, round_trip=0.1, bits_per_second=1e10):
    """Yield a `Link` to `target_port`. `**CLASSROOM_LINK` gives that of the benchmarks."""
    link = Link(find_free_port(), *(Channel(round_trip / 2, bits_per_second) for _ in range(2)))
    listening, stop = threading.Event(), threading.Event()

    async def relay_connection(reader, writer):
        with suppress(asyncio.CancelledError, ConnectionError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target_port)
            try:
                await asyncio.gather(
                    link.up.forward_data(reader, far_writer),
                    link.down.forward_data(far_reader, writer),
                )
            finally:
                writer.close()
                far_writer.close()

    async def run_server():
        server = await asyncio.start_server(relay_connection, "127.0.0.1", link.port)
        listening.set()
        await asyncio.to_thread(stop.wait)
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(run_server()), daemon=True)
    thread.start()
    listening.wait(10)
    try:
        yield link
    finally:
        stop.set()
        thread.join(10)
