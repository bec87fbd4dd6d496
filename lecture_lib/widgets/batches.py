"""The wire format of frames, which `static/frame-cache.js` decodes.

A batch is deflated JSON: `{"frames": {key: frame}, "definitions": {key: definition}}`.
A frame's key is the JSON of its controls' indices. A definition is a background or a text outline.
Its key is a hash of its content, so a page needs each one once.
"""

import json
import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

Definitions = dict[str, str]
"""The JSON of each definition, by key."""


@dataclass(frozen=True)
class RecordedFrame:
    """The JSON of a frame, and every definition that it refers to."""

    content: str
    definitions: Definitions = field(default_factory=dict)


encode_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def make_definition(value: Any) -> tuple[str, str]:
    """Return the key and the JSON of `value`."""
    content = encode_json(value)
    return blake2b(content.encode(), digest_size=8).hexdigest(), content


def make_frame_key(indices: Iterable[int | str]) -> str:
    """Return the key of the frame at these indices, as `JSON.stringify` writes it."""
    return json.dumps(list(indices), separators=(",", ":"), ensure_ascii=False)


def make_error_frame(message: str) -> RecordedFrame:
    """Return a frame with no picture, whose readout is `message`."""
    return RecordedFrame(encode_json({"readout": message}))


def encode_batch(
    frames: Mapping[str, RecordedFrame], known_keys: Collection[str] = (), level: int = 3
) -> bytes:
    """Encode `frames` by key, with their definitions that are not among `known_keys`."""
    definitions = {
        key: content
        for frame in frames.values()
        for key, content in frame.definitions.items()
        if key not in known_keys
    }
    members = [
        ",".join(f"{json.dumps(key)}:{content}" for key, content in part.items())
        for part in ({key: frame.content for key, frame in frames.items()}, definitions)
    ]
    return zlib.compress(
        '{{"frames":{{{}}},"definitions":{{{}}}}}'.format(*members).encode(), level
    )
