"""Students read the docstrings with Shift+Tab, so every public name has a numpydoc one."""

import inspect
import re

import pytest

import lecture_lib
from lecture_lib import own_data
from lecture_lib.data import reading
from lecture_lib.stats.verdict import pictures
from tests.support.course import find_explorers

PUBLIC_NAMES = {
    **{name: getattr(lecture_lib, name) for name in lecture_lib.__all__},
    **{f"own_data.{name}": getattr(own_data, name) for name in ("panel", "picture")},
    **{
        f"reading.{name}": getattr(reading, name)
        for name in ("read_bytes", "read_text", "Reading", "ReadingWarning")
    },
    **{
        f"pictures.{name}": getattr(pictures, name)
        for name in ("qq_points", "histogram", "rootogram")
    },
    **{f"demos.{name}": function for name, function in find_explorers().items()},
}
# What the widget machinery calls, and readers do not.
INTERNAL_METHODS = {"find_index", "get_caption", "get_value", "open"}
PUBLIC_METHODS = {
    f"{class_name}.{name}": method
    for class_name, value in PUBLIC_NAMES.items()
    if inspect.isclass(value)
    for name, method in inspect.getmembers(value, inspect.isroutine)
    if not name.startswith("_")
    and name not in INTERNAL_METHODS
    and (getattr(method, "__module__", "") or "").startswith("lecture_lib")
}


def parse_sections(docstring):
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring or "", flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def list_missing_parts(value):
    sections = parse_sections(inspect.getdoc(value))
    missing = [] if ">>>" in sections.get("Examples", "") else ["Examples"]
    if inspect.isclass(value) and issubclass(value, BaseException):
        return missing
    signature = inspect.signature(value)
    entries = "".join(
        sections.get(name, "") for name in ("Parameters", "Other Parameters", "Attributes")
    )
    documented = re.findall(r"\w+", " ".join(re.findall(r"^\S[^:\n]*", entries, re.MULTILINE)))
    missing += [
        f"parameter {name}"
        for name in signature.parameters
        if name not in ("self", *documented) and not name.startswith("_")
    ]
    returns_value = not inspect.isclass(value) and signature.return_annotation not in (None, "None")
    if returns_value and not {"Returns", "Yields"} & set(sections):
        missing.append("Returns")
    return missing


@pytest.mark.parametrize("name", PUBLIC_NAMES | PUBLIC_METHODS)
def test_public_docstring_has_parameters_returns_and_example(name):
    assert list_missing_parts((PUBLIC_NAMES | PUBLIC_METHODS)[name]) == []
