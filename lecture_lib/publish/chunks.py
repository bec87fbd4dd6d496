"""An explorer's frames as chunk files. The functions here run in worker processes.

The page has the opening frame. The frames that differ from it in one control are in *track*
chunks, so that a first drag loads nothing else. The others are in *block* chunks, which are boxes
of the grid, so that one holds the neighbours in every direction. `static/chunks.js` finds a
frame's chunk by the same rule as `get_chunk_name`.
"""

import json
import os
import pickle
import sys
import warnings
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import sha256
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import matplotlib

from lecture_lib.publish.capture import is_library_file
from lecture_lib.publish.subgrid import select_subgrid
from lecture_lib.widgets.batches import RecordedFrame, encode_batch, make_frame_key
from lecture_lib.widgets.controls import Index
from lecture_lib.widgets.renderer import FrameRenderer

Setting = tuple[Index, ...]
"""The index of each control, in the order of the spec."""

TARGET_CHUNK_BYTES = 40_000  # of distant frames; neighbours deflate to about half of that
MAX_CHUNK_CHARACTERS = 300_000  # of JSON, which the page parses and caches whole
MAX_CHUNK_FRAMES = 128
IGNORED_SUFFIXES = (".py", ".pyc", ".ttf", ".otf", ".ttc", ".afm")


@dataclass(frozen=True)
class FramePlan:
    """Which frames of one explorer the site has, and in which chunks."""

    pickle_path: Path
    key: str  # a hash of everything that the frames depend on
    page_config: dict[str, Any]
    opening_readout: str
    opening_definitions: list[str]
    chunks: dict[str, list[Setting]]


@dataclass(frozen=True)
class ChunkReport:
    """What happened while a chunk was drawn."""

    errors: list[str]
    has_read_files: bool


def plan_frames(pickle_path: Path, spec: dict[str, Any], note: str, max_frames: int) -> FramePlan:
    """Select the frames of the explorer with this pickle, `spec` and Try `note`."""
    opening = tuple(spec["initialIndices"])
    with _open_renderer(pickle_path) as renderer:
        names = list(renderer.controls)
        named_settings = [opening, *(indices for _, indices in spec["presets"])]
        settings = [dict(zip(names, setting, strict=True)) for setting in named_settings]
        grid = list(select_subgrid(renderer.controls, settings, note, max_frames).values())
        first = _record_frames(renderer, [opening])
        samples = _record_frames(renderer, _list_samples(grid, opening))
    [opening_frame] = first.values()
    definitions = sorted(opening_frame.definitions)
    track_length = _estimate_chunk_length(samples, definitions)
    is_slider = [control["kind"] == "slider" for control in spec["controls"]]
    block_shape = choose_block_shape(list(map(len, grid)), is_slider, track_length)
    # Settings that share a background are drawn together, since the renderer keeps only a few.
    setup_names = {name for panel in renderer.layout.panels for name in panel.setup_controls}
    axis_order = sorted(range(len(names)), key=lambda axis: names[axis] not in setup_names)
    origin = [options.index(index) for options, index in zip(grid, opening, strict=True)]
    chunks = defaultdict(list)
    all_positions = product(*(range(len(options)) for options in grid))
    for positions in sorted(all_positions, key=lambda each: [each[axis] for axis in axis_order]):
        if name := get_chunk_name(positions, origin, track_length, block_shape):
            chunks[name].append(tuple(map(list.__getitem__, grid, positions)))
    controls = [c | {"options": options} for c, options in zip(spec["controls"], grid, strict=True)]
    config = {
        "spec": spec | {"controls": controls},
        "openingBatch": b64encode(encode_batch(first, level=9)).decode(),
        "trackLength": track_length,
        "blockShape": block_shape,
    }
    key = sha256(json.dumps([pickle_path.name, config]).encode()).hexdigest()[:16]
    readout = json.loads(opening_frame.content)["readout"]
    return FramePlan(pickle_path, key, config, readout, definitions, dict(chunks))


def get_chunk_name(
    positions: Sequence[int], origin: Sequence[int], track_length: int, block_shape: Sequence[int]
) -> str | None:
    """Return the file name of the chunk for `positions` in the grid, or None at the `origin`.

    >>> [get_chunk_name(positions, (0, 0), 8, (4, 2)) for positions in [(0, 0), (0, 9), (5, 9)]]
    [None, 'track-1-1.js', 'block-1-4.js']
    """
    moved = [axis for axis, position in enumerate(positions) if position != origin[axis]]
    if len(moved) < 2:
        return f"track-{moved[0]}-{positions[moved[0]] // track_length}.js" if moved else None
    corner = (position // size for position, size in zip(positions, block_shape, strict=True))
    return f"block-{'-'.join(map(str, corner))}.js"


def choose_block_shape(lengths: list[int], is_slider: list[bool], max_frames: int) -> list[int]:
    """Return a box of at most `max_frames`, as near a cube along the sliders as `lengths` allow.

    >>> choose_block_shape([100, 3, 20], [True, True, False], 30)
    [10, 3, 1]
    """
    shape = [1] * len(lengths)
    while axes := [
        axis
        for axis, size in enumerate(shape)
        if size < lengths[axis] and prod(shape) // size * (size + 1) <= max_frames
    ]:
        shape[min(axes, key=lambda axis: (not is_slider[axis], shape[axis]))] += 1
    return shape


def write_chunk(
    pickle_path: Path, settings: list[Setting], known_definitions: list[str], path: Path
) -> ChunkReport:
    """Draw the frames at `settings` and write them to `path`, as a script for `chunks.js`."""
    with _open_renderer(pickle_path) as renderer:
        (opened_paths := _watch_opened_files()).clear()
        frames = _record_frames(renderer, settings)
    has_read_files = any(map(_is_data_file, list(opened_paths)))
    batch = b64encode(encode_batch(frames, known_definitions, level=9))
    # A page on file:// cannot fetch, but it can run a script.
    path.write_bytes(b'document.currentScript.batch="%b";\n' % batch)
    errors = [json.loads(f.content)["readout"] for f in frames.values() if not f.definitions]
    return ChunkReport(errors, has_read_files)


def _list_samples(grid: list[list[Index]], opening: Setting) -> list[Setting]:
    """List each control's first and last option, with the other controls as they open."""
    return [
        (*opening[:axis], index, *opening[axis + 1 :])
        for axis, options in enumerate(grid)
        for index in (options[0], options[-1])
    ]


def _estimate_chunk_length(samples: dict[str, RecordedFrame], known_definitions: list[str]) -> int:
    """Return the number of frames like `samples` that make a chunk of the target size."""
    contents = "".join(frame.content for frame in samples.values())
    size = len(encode_batch(samples, known_definitions))
    ratio = min(TARGET_CHUNK_BYTES / size, MAX_CHUNK_CHARACTERS / max(len(contents), 1))
    return max(1, min(int(ratio * len(samples)), MAX_CHUNK_FRAMES))


def _record_frames(renderer: FrameRenderer, settings: list[Setting]) -> dict[str, RecordedFrame]:
    return {
        make_frame_key(setting): renderer.record_frame_or_error(
            dict(zip(renderer.controls, setting, strict=True))
        )
        for setting in settings
    }


@contextmanager
def _open_renderer(pickle_path: Path) -> Iterator[FrameRenderer]:
    """Yield a pickled renderer, in its notebook's directory and style, with its printing muted."""
    renderer, style = _load_pickle(pickle_path)
    with (
        matplotlib.rc_context(style),
        warnings.catch_warnings(action="ignore"),
        redirect_stdout(None),
    ):
        yield renderer


@lru_cache(maxsize=1)
def _load_pickle(path: Path) -> Any:
    with path.open("rb") as file:
        working_directory, sys.path[:] = pickle.load(file)
        os.chdir(working_directory)
        try:
            return pickle.load(file)
        except Exception as error:  # Unpickling calls arbitrary code of the objects.
            raise pickle.UnpicklingError(f"{type(error).__name__}: {error}") from None


@cache
def _watch_opened_files() -> set[str]:
    """Return a set to which this process adds the path of every file that it opens."""
    paths: set[str] = set()

    def record_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            paths.add(os.fsdecode(arguments[0]))

    sys.addaudithook(record_event)
    return paths


def _is_data_file(name: str) -> bool:
    path = Path(name).absolute()
    return (
        path.suffix.lower() not in IGNORED_SUFFIXES and path.is_file() and not is_library_file(path)
    )
