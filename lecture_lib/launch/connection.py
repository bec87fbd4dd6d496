"""Disables TCP's Nagle algorithm on the websocket between a page and its kernel."""

from typing import Any


def disable_nagle(connection: Any) -> type:
    """A kernel connection like this one, whose socket sends each message at once.

    By default TCP holds a frame back until the browser has acknowledged the message that went
    before it, which can take 40 ms.
    """

    class NoDelayConnection(connection):  # type: ignore[misc]
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    return NoDelayConnection
