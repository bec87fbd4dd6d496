"""Where a table comes from. Each source reads itself, and writes the Python that does the same.

That Python needs the source's `names` from `lecture_lib`, and its further `imports`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from lecture_lib.data.bundled import TABLES
from lecture_lib.data.delimited import decode_text, normalize_text
from lecture_lib.data.notation import format_row
from lecture_lib.data.options import ReadOptions
from lecture_lib.data.reading import load_file, read_bytes, read_text
from lecture_lib.data.report import Reading
from lecture_lib.data.workbook import read_sheet
from lecture_lib.errors import DataError
from lecture_lib.own_data.choices import Choices

EXAMPLES = {
    "Ozone in New York": ("new_york_ozone", Choices(values="ozone_ppb", family="Gamma")),
    "Eruptions of Old Faithful": ("old_faithful", Choices(values="eruption_min")),
    "Galton's heights": ("galton_heights", Choices(values="height_in", family="Normal")),
    "Alpha particles": (
        "rutherford_geiger",
        Choices(values="particles", counts="intervals", family="Poisson"),
    ),
    "Boys in Saxon families": (
        "saxony_families",
        Choices(values="boys", counts="families", trials="12"),
    ),
}


def format_keywords(options: dict[str, Any]) -> str:
    """Format `options` to follow the first arguments of a call."""
    return "".join(f", {name}={value!r}" for name, value in options.items())


@dataclass(frozen=True)
class File:
    """A file on the kernel's computer."""

    path: str
    names = ("read_table",)
    imports: ClassVar[tuple[str, ...]] = ()

    def read_table(self, options: dict[str, Any]) -> Reading:
        if not self.path:
            raise DataError("The path is empty. Type one, such as data/heights.csv.")
        return read_bytes(load_file(self.path), Path(self.path).name, **options)

    def read_lines(self, options: dict[str, Any]) -> list[str]:
        data = load_file(self.path)
        if data.startswith(b"PK"):
            grid = read_sheet(data, ReadOptions(sheet=options.get("sheet"), decimal="."))[0]
            return list(map(format_row, grid.to_numpy()))
        return normalize_text(decode_text(data, options.get("encoding"))[0]).split("\n")

    def format_call(self, options: dict[str, Any]) -> str:
        return f"read_table({self.path!r}{format_keywords(options)})"


@dataclass(frozen=True)
class Example(File):
    """A bundled table, with its title in EXAMPLES."""

    title: str
    imports = ("from lecture_lib.data.bundled import TABLES",)

    @classmethod
    def from_title(cls, title: str) -> "Example":
        return cls(str(TABLES / f"{EXAMPLES[title][0]}.csv"), title)

    def format_call(self, options: dict[str, Any]) -> str:
        return f"read_table(TABLES / {Path(self.path).name!r}{format_keywords(options)})"


@dataclass(frozen=True)
class Paste:
    """Pasted text, which has neither an encoding nor sheets."""

    text: str
    names = ()
    imports = ("from lecture_lib.data.reading import read_text",)

    def read_table(self, options: dict[str, Any]) -> Reading:
        return read_text(self.text, **options)

    def read_lines(self, options: dict[str, Any]) -> list[str]:
        return normalize_text(self.text).split("\n")

    def format_call(self, options: dict[str, Any]) -> str:
        return f"read_text({self.text!r}{format_keywords(options)}).frame"


Source = File | Paste
