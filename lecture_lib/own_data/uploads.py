"""Save an uploaded file beside the notebook, where the panel's Python can read it again."""

import re
from itertools import count
from pathlib import Path

from lecture_lib.errors import DataError

DIRECTORY = Path("uploads")


def save_upload(name: str, data: bytes | bytearray) -> str:
    """Save a copy under a name that no other content has, and return its path."""
    # The browser's system may allow characters in a name that the kernel's does not.
    file = Path(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).strip(". ") or "table")
    paths = (DIRECTORY / (f"{file.stem} ({n}){file.suffix}" if n > 1 else file) for n in count(1))
    try:
        if not DIRECTORY.exists():
            DIRECTORY.mkdir()
            (DIRECTORY / ".gitignore").write_text(
                "*\n"
            )  # Data should not be committed by accident.
        path = next(p for p in paths if not p.exists() or _has_content(p, data))
        if not path.exists():
            path.write_bytes(data)
    except OSError as error:
        raise DataError(
            f"The upload cannot be saved in {str(DIRECTORY.absolute())!r}: {error.strerror}. "
            "Give the file's path instead, or paste its cells."
        ) from None
    return path.as_posix()


def _has_content(path: Path, data: bytes | bytearray) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
