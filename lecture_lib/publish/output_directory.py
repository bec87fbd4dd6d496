"""The site's output directory, in which only files of an earlier build are replaced or deleted."""

import json
import os
import shutil
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from lecture_lib.launch.lessons import LaunchError

MANIFEST_NAME = ".lecture-site.json"


def hash_file(path: Path) -> str | None:
    """Return the SHA-256 of the file at `path`, or None if it is not a regular file."""
    is_regular = path.is_file() and not path.is_symlink()
    return sha256(path.read_bytes()).hexdigest() if is_regular else None


class OutputDirectory:
    """A directory with a manifest of the files that `lecture site` wrote, and their hashes.

    Parameters
    ----------
    path
        The directory, which must exist.

    Raises
    ------
    LaunchError
        If the manifest is invalid.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest: dict[str, list[str]] = {}
        if os.path.lexists(manifest_path := path / MANIFEST_NAME):
            try:
                entries = json.loads(manifest_path.read_bytes())["sha256"]
                self.manifest = {name: list(hashes) for name, hashes in entries.items()}
            except (ValueError, LookupError, TypeError, AttributeError):
                raise LaunchError(
                    f"Nothing was written: {manifest_path} is not the manifest of a site. "
                    "Name another directory."
                ) from None

    def is_unmodified(self, name: str) -> bool:
        """Return whether the file `name` is as a build left it."""
        path = self.path / name
        is_inside = path.resolve().is_relative_to(self.path.resolve())
        return is_inside and hash_file(path) in self.manifest.get(name, [])

    def check_replaceable(self, names: Iterable[str]) -> None:
        """Raise `LaunchError` if one of `names` exists and is not as a build left it."""
        for name in names:
            if os.path.lexists(self.path / name) and not self.is_unmodified(name):
                raise LaunchError(
                    f"Nothing was written: {self.path / name} is not part of an earlier site, or "
                    "has been edited. Move it, or name another directory."
                )

    def install_files(self, staging_directory: Path, reused_names: Iterable[str]) -> None:
        """Replace the site by the files in `staging_directory` and its own `reused_names`.

        Everything is first copied in under a temporary name. Assets, whose names depend on their
        content, are then renamed before the pages, and obsolete files are deleted last. Every
        page therefore works whenever the process is stopped.
        """
        hashes = {
            path.relative_to(staging_directory).as_posix(): digest
            for path in staging_directory.rglob("*")
            if (digest := hash_file(path))
        }
        self.check_replaceable(hashes)
        changed = [name for name in hashes if hash_file(self.path / name) != hashes[name]]
        changed.sort(key=lambda name: name.endswith(".html"))
        manifest = {name: self.manifest[name] for name in reused_names}
        manifest |= {name: [digest] for name, digest in hashes.items()}
        with TemporaryDirectory(prefix=".lecture-site-", dir=self.path) as temporary_name:
            temporary = Path(temporary_name)
            for index, name in enumerate(changed):
                shutil.copyfile(staging_directory / name, temporary / str(index))
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            with _ignore_interrupts():
                both = {name: [*self.manifest.get(name, []), hashes[name]] for name in changed}
                self._write_manifest(self.manifest | both, temporary)
                for index, name in enumerate(changed):
                    (temporary / str(index)).replace(self.path / name)
                for name in filter(self.is_unmodified, self.manifest.keys() - manifest.keys()):
                    (self.path / name).unlink()
                    with suppress(OSError):  # The directory has other files.
                        (self.path / name).parent.rmdir()
                self._write_manifest(manifest, temporary)

    def _write_manifest(self, manifest: dict[str, list[str]], temporary: Path) -> None:
        (temporary / MANIFEST_NAME).write_text(json.dumps({"sha256": manifest}, sort_keys=True))
        (temporary / MANIFEST_NAME).replace(self.path / MANIFEST_NAME)
        self.manifest = manifest


@contextmanager
def _ignore_interrupts() -> Iterator[None]:
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
