"""Tells an outdated copy of a lesson from an edited copy of the current one.

A lesson's metadata records its revision: a hash of its cells' sources as published, and a number
that orders the hashes. Editing, running and saving a copy leave that record unchanged.
"""

import json
from hashlib import sha256
from typing import Any

Notebook = dict[str, Any]


def hash_sources(notebook: Notebook) -> str:
    """Return a hash of the cells' sources, which ignores outputs and metadata."""
    sources = ["".join(cell.get("source", "")) for cell in notebook["cells"]]
    return sha256(json.dumps(sources).encode()).hexdigest()[:16]


def get_revision(notebook: Notebook) -> tuple[int, str]:
    """Return the recorded number and hash. Version 0.1.0 recorded none, and is revision 0."""
    record = notebook["metadata"].get("lecture_lib", {})
    return int(record.get("revision", 0)), record.get("source_hash", "")


def stamp_revision(notebook: Notebook) -> None:
    """Record the next revision in the metadata, if the sources differ from the recorded one."""
    number, recorded_hash = get_revision(notebook)
    if (source_hash := hash_sources(notebook)) != recorded_hash:
        notebook["metadata"]["lecture_lib"] = {"revision": number + 1, "source_hash": source_hash}


def is_outdated(copy: Notebook, lesson: Notebook) -> bool:
    """Return whether `copy` derives from an earlier revision than the stamped `lesson`."""
    (copy_number, copy_hash), (number, source_hash) = get_revision(copy), get_revision(lesson)
    return copy_number <= number and source_hash not in (copy_hash, hash_sources(copy))
