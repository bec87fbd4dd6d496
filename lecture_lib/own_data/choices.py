"""The text of the panel's fields, and the keyword arguments that it stands for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from lecture_lib.errors import DataError
from lecture_lib.stats.verdict.comparison import FAMILIES

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": ""}
COMPARE = "compare"
FAMILIES_BY_NAME = {family.__name__: family for family in FAMILIES}
FIXED_PARAMETERS = ("trials", "components")
READING_FIELDS = {"decimal", "separator", "header", "encoding", "sheet", "skip_lines", "keep_lines"}


@dataclass(frozen=True)
class Choices:
    """Each field's text. An empty field leaves the option at its default."""

    decimal: str = ""
    separator: str = ""
    header: str = ""
    encoding: str = ""
    sheet: str = ""
    skip_lines: str = ""
    keep_lines: str = ""
    values: str = ""
    counts: str = ""
    group: str = ""
    family: str = COMPARE
    trials: str = ""
    components: str = ""
    step: str = ""

    def parse_reading_options(self) -> dict[str, Any]:
        """Return the options for `read_table`."""
        return _drop_unset(
            decimal=self.decimal or None,
            separator=SEPARATORS.get(self.separator),
            header=_parse_header(self.header.strip()),
            encoding=self.encoding.strip("\"' ") or None,
            sheet=self.sheet or None,
            skip_lines=_parse_lines(self.skip_lines),
            keep_lines=_parse_lines(self.keep_lines),
        )

    def list_fixed_parameters(self) -> tuple[str, ...]:
        """Return the fields, such as "trials", that the chosen family takes as given."""
        family = FAMILIES_BY_NAME.get(self.family)
        return family.fixed_parameters if family else FIXED_PARAMETERS

    def parse_fitting_options(self) -> dict[str, Any]:
        """Return the options for `assess` or `compare`."""
        fixed = {
            name: _parse_count(name, getattr(self, name).strip())
            for name in self.list_fixed_parameters()
        }
        return _drop_unset(**fixed, step=_parse_step(self.step.strip()))


def format_field(option: str, value: Any) -> str:
    """Return the field text that stands for a reading option's `value`."""
    if option == "separator":
        return next(name for name, sign in SEPARATORS.items() if sign == value)
    if not option.endswith("_lines"):
        return str(value)
    lines = set(value)
    starts, ends = (sorted(n for n in lines if n + step not in lines) for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def _parse_lines(text: str) -> Collection[int] | None:
    parts = re.sub(r"\s*[-–]\s*", "-", text).strip("[] ").replace(",", " ").split()
    if not all(re.fullmatch(r"\d{1,8}(-\d{1,8})?", part) for part in parts):
        raise DataError(f"The lines are {text!r}. Give numbers or ranges, such as 2, 26-28.")
    ends = [sorted(map(int, part.split("-"))) for part in parts]
    ranges = [range(pair[0], pair[-1] + 1) for pair in ends]
    if len(ranges) == 1 and len(ranges[0]) > 5:
        return ranges[0]
    return sorted({line for lines in ranges for line in lines}) or None


def _drop_unset(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _parse_header(text: str) -> bool | int | None:
    words = {"": None, "true": True, "false": False}
    if text.lower() in words:
        return words[text.lower()]
    if not text.isdecimal():
        raise DataError(
            f"`header` is {text!r}. Give the line of the column names, counting from 1, "
            "or False if the columns have no names."
        )
    return int(text)


def _parse_count(name: str, text: str) -> int | None:
    if not text:
        return None
    if not text.isdecimal() or int(text) == 0:
        raise DataError(f"`{name}` is {text!r}. Give a whole number above 0, in digits alone.")
    return int(text)


def _parse_step(text: str) -> float | None:
    if not text:
        return None
    number = re.fullmatch(r"\d*[.,]?\d+([eE][-+]?\d{1,2})?", text)
    thousands = re.fullmatch(r"[1-9]\d*,\d{3}", text)
    if not number or thousands or not (step := float(text.replace(",", "."))):
        raise DataError(
            f"The rounding step is {text!r}. Give a number above 0, such as 0.5 or 1000, "
            "or leave the field empty."
        )
    return step
