"""The part of `lecture site` that runs in a notebook's kernel.

An explorer's drawing function exists only there. Each one that a cell displays is therefore
pickled, with the values that it reads at that moment, so that worker processes can draw it.
"""

import os
import pickle
import sys
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import _lru_cache_wrapper, lru_cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import ipykernel.compiler
import ipywidgets
import matplotlib
from IPython.display import display

from lecture_lib.launch.lessons import PACKAGE
from lecture_lib.widgets.explorer import Explorer
from lecture_lib.widgets.layout import WIDTH
from lecture_lib.widgets.lifecycle import get_execution_id
from lecture_lib.widgets.renderer import HIGH_DENSITY

EXPLORER_KEY = "lecture_explorer"
"""The key of an explorer's description in the metadata of its output."""

LIBRARY_DIRECTORIES = (PACKAGE, Path(sys.prefix), Path(sys.base_prefix))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also pickles a `functools.cache` function that a worker could not import by its name."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _lru_cache_wrapper):
            function = value.__wrapped__
            file_name = getattr(sys.modules.get(function.__module__), "__file__", "")
            if "<" in function.__qualname__ or not is_library_file(Path(file_name)):
                return _wrap_in_cache, (function, value.cache_parameters())
        return super().reducer_override(value)


def _wrap_in_cache(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def install_capture(pickle_directory: str) -> None:
    """Make each displayed explorer write a pickle into `pickle_directory`, and show its still."""
    displayed: list[tuple[Explorer, str | None]] = []

    def display_explorer(explorer: Explorer) -> None:
        # `explore` displays an explorer, which may then be the value of the same cell as well.
        if (explorer, get_execution_id()) not in displayed:
            displayed.append((explorer, get_execution_id()))
            _publish_explorer(explorer, Path(pickle_directory))

    Explorer._ipython_display_ = display_explorer  # type: ignore[method-assign, assignment]
    ipywidgets.Box._ipython_display_ = _display_container
    # The default has the process id in it, which would get into the pickles through the file
    # names of functions, and so change their hash in every build.
    ipykernel.compiler.get_tmp_directory = lambda: "cells"


def is_library_file(path: Path) -> bool:
    """Return whether `path` belongs to Python or to an installed package, and not to the user."""
    is_installed = {"site-packages", "dist-packages"} & set(path.parts)
    return bool(is_installed) or any(map(path.is_relative_to, LIBRARY_DIRECTORIES))


def _display_container(container: ipywidgets.Box) -> None:
    """Display the children of a container one by one, if there is an explorer among them."""
    leaves = list(_list_leaves(container))
    if not any(isinstance(leaf, Explorer) for leaf in leaves):
        raise NotImplementedError  # IPython then displays the container as usual.
    for leaf in leaves:
        if isinstance(leaf, ipywidgets.HTML | ipywidgets.Label):
            mime_type = "text/html" if isinstance(leaf, ipywidgets.HTML) else "text/plain"
            display({mime_type: leaf.value}, raw=True)
        else:
            display(leaf)


def _list_leaves(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    if isinstance(widget, Explorer) or not isinstance(widget, ipywidgets.Box):
        yield widget
    else:
        for child in widget.children:
            yield from _list_leaves(child)


def _publish_explorer(explorer: Explorer, pickle_directory: Path) -> None:
    spec = explorer.spec
    description: dict[str, Any] = {"spec": spec, "name": _get_name(explorer)}
    try:
        description["pickle_path"] = str(_write_pickle(explorer, pickle_directory))
    except Exception as error:  # Pickling calls arbitrary code of the objects.
        description["error"] = f"{type(error).__name__}: {error}"
    frame = explorer.renderer.frame(explorer.get_indices(), HIGH_DENSITY)
    display(
        {"image/png": b64encode(frame.png).decode(), "text/plain": frame.readout},
        metadata={"image/png": {"width": WIDTH}, EXPLORER_KEY: description},
        raw=True,
    )


def _get_name(explorer: Explorer) -> str:
    """Return the name of the outermost function around the drawing function, as in `demos.hill`."""
    return str(getattr(explorer.renderer.draw, "__qualname__", "figure")).split(".")[0]


def _write_pickle(explorer: Explorer, directory: Path) -> Path:
    """Pickle the explorer's renderer, under a name that changes with any code that it can run."""
    file_names = set(map(str, (PACKAGE / "data" / "tables").iterdir()))
    working_directory = os.getcwd()
    for module in list(sys.modules.values()):
        if isinstance(file_name := getattr(module, "__dict__", {}).get("__file__"), str):
            file_names.add(file_name)
            if file_name.startswith(working_directory) and not is_library_file(Path(file_name)):
                cloudpickle.register_pickle_by_value(module)  # with the state that cells gave it
    style = {name: value for name, value in dict.items(matplotlib.rcParams) if name != "backend"}
    # The paths come first, since they are needed to import what the second pickle refers to.
    pickle.dump((working_directory, sys.path), buffer := BytesIO())
    _Pickler(buffer).dump((explorer.renderer, style))
    content = buffer.getvalue()
    versions = [
        (name, os.path.getmtime(name)) for name in sorted(filter(os.path.isfile, file_names))
    ]
    path = directory / sha256(content + repr(versions).encode()).hexdigest()
    # Two notebooks can show the same explorer at once, and then write the same bytes.
    with suppress(FileExistsError), path.open("xb") as file:
        file.write(content)
    return path
