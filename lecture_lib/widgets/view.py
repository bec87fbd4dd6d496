"""The anywidget model of an explorer. It answers `static/kernel-source.js`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import traitlets

from lecture_lib.widgets.batches import encode_batch, make_frame_key
from lecture_lib.widgets.host import STATIC_DIRECTORY, ScriptView, bundle_modules
from lecture_lib.widgets.lifecycle import get_shell
from lecture_lib.widgets.renderer import FrameRenderer, Indices, describe_error
from lecture_lib.widgets.streaming import FrameStream, call_interruptibly, scheduler

MAX_STREAMS = 4  # pages that show one explorer at the same time


class ExplorerView(ScriptView):
    """The controls and the canvas of one explorer. It opens with the frame at `indices`."""

    _css = (STATIC_DIRECTORY / "explorer.css").read_text("utf-8")

    spec = traitlets.Dict().tag(sync=True)
    indices: "traitlets.List[Any]" = traitlets.List().tag(sync=True)
    cache_version = traitlets.Int(0).tag(sync=True)

    def __init__(
        self,
        renderer: FrameRenderer,
        indices: Indices,
        update_still: Callable[[], None],
        **traits: Any,
    ) -> None:
        self._renderer, self._update_still = renderer, update_still
        self._streams: dict[str, FrameStream] = {}
        frames = {make_frame_key(indices.values()): renderer.record_frame_or_error(indices)}
        script = bundle_modules(STATIC_DIRECTORY / "notebook.js")
        assets = {"script": script, "batch": encode_batch(frames)}
        super().__init__(assets=assets, indices=list(indices.values()), **traits)
        self.on_msg(self._defer_message)

    def close(self) -> None:
        super().close()
        for stream in self._streams.values():
            stream.keys = []

    def _defer_message(self, _view: object, message: dict[str, Any], _buffers: object) -> None:
        get_shell().kernel.io_loop.add_callback(self._handle_message, message)

    def _handle_message(self, message: dict[str, Any]) -> None:
        match message:
            case {"session": session, "probe": True}:
                batch_count = self._streams[session].batch_count if session in self._streams else -1
                self.send({"session": session, "batchCount": batch_count})
            case {"session": session} if self.comm is not None:
                stream = self._streams.pop(session, None)
                self._streams[session] = stream or FrameStream(self._renderer, self.send, session)
                self._streams[session].apply_request(message)
                scheduler.submit_stream(self._streams[session])
                for old in {message["replaces"], *list(self._streams)[:-MAX_STREAMS]}:
                    if old in self._streams:
                        self._streams.pop(old).keys = []
            case {"still": True}:
                with suppress(KeyboardInterrupt):
                    call_interruptibly(self._update_still)
            case {"export": file_format, "id": request_id, "indices": values}:
                indices = dict(zip(self._renderer.controls, values, strict=True))
                try:
                    file = call_interruptibly(self._renderer.export_frame, indices, file_format)
                    self.send({"id": request_id}, [file])
                except (Exception, KeyboardInterrupt) as error:
                    self.send({"id": request_id, "error": describe_error(error)})
