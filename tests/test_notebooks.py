"""The committed lessons: their outputs, links, glossary and lengths, and that nbval checks them."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from lecture_lib.launch.lessons import find_lesson, list_lessons, read_lesson
from lecture_lib.launch.saving import WIDGET_VIEW_MIME_TYPE

START, *LESSONS = list_lessons()
LINK = re.compile(r"\[([^\]]+)\]\(<?([^\s#)]+\.ipynb)?(?:#(\S+?))?>?\)(?!>)")
REQUIRED_TERMS = [
    "Bernoulli",
    "MLE",
    "sample mean",
    "sampling distribution",
    "null hypothesis",
    "goodness-of-fit",
    "Poisson process",
    "Fisher information",
    "efficien",
    "invariance",
    "censoring",
    "conjugate prior",
    "credible interval",
    "Kolmogorov–Smirnov",
    "Jensen's inequality",
    "naive Bayes",
]
WRONG_POISSON_FIT = """
from lecture_lib import Poisson as _Poisson
_fit = _Poisson.fit
_Poisson.fit = lambda *args, **kwargs: _Poisson(1.05 * _fit(*args, **kwargs).rate)
"""


@cache
def read_cells(path):
    return read_lesson(path).cells


def read_markdown(path):
    return "\n".join(cell.source for cell in read_cells(path) if cell.cell_type == "markdown")


def get_section(path, fragment):
    """Return the Markdown under the one heading whose JupyterLab anchor is `fragment`."""
    assert fragment.isascii(), "JupyterLab does not decode a percent-encoded fragment"
    sections = re.findall(r"^#+ (.*)\n((?:(?!#+ ).*\n?)*)", read_markdown(path), re.MULTILINE)
    matches = [text for heading, text in sections if heading.replace(" ", "-") == fragment]
    assert len(matches) == 1, f"{path.name} has {len(matches)} headings for #{fragment}"
    return matches[0]


def estimate_minutes(path):
    """Return the minutes for the core and the optional sections, by the rule that 00 states."""
    minutes, enclosing_headings, is_optional = [0, 0], {}, False
    for cell in read_cells(path):
        if "exercise" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "code":
            minutes[is_optional] += 3 if cell.source.startswith("demos.") else 1
            continue
        for level, heading in re.findall(r"^(#+) (.*)", cell.source, re.MULTILINE):
            enclosing_headings = {k: text for k, text in enclosing_headings.items() if k < level}
            enclosing_headings[level] = heading
            is_optional = any(text.endswith("(optional)") for text in enclosing_headings.values())
        prose, formula_count = re.subn(r"\$\$.*?\$\$", "", cell.source, flags=re.DOTALL)
        minutes[is_optional] += formula_count + len(prose.split()) / 120
    return minutes


@pytest.mark.parametrize("path", list_lessons(), ids=lambda path: path.stem)
def test_lesson_is_stored_executed_with_static_outputs(path):
    code = [cell for cell in read_cells(path) if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    for output in outputs:
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert WIDGET_VIEW_MIME_TYPE not in output.get("data", {})


@pytest.mark.parametrize("path", list_lessons(), ids=lambda path: path.stem)
def test_lesson_links_reach_notebook_and_heading(path):
    for _, name, fragment in LINK.findall(read_markdown(path)):
        target = path.with_name(name or path.name)
        assert target.exists()
        if fragment:
            get_section(target, fragment)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lesson_has_written_question_and_no_remark_on_lecture(path):
    questions = [cell for cell in read_cells(path) if "**Written question.**" in cell.source]
    assert len(questions) == 1
    assert "<summary>Model answer</summary>" in questions[0].source
    assert "exercise" in questions[0].metadata.tags
    assert not re.search(r"\b[Tt]he lecture\b", read_markdown(path))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_listed_length_matches_lesson(path):
    row = re.search(rf"\({path.name}\) \|.*\| (\d+)(?: \+ (\d+))? \|", read_markdown(START))
    assert [int(row[1]), int(row[2] or 0)] == pytest.approx(estimate_minutes(path), abs=7)


def test_glossary_links_reach_definitions_in_bold():
    glossary = get_section(START, "Glossary")
    entries = LINK.findall(glossary)
    assert len(entries) == glossary.count("\n- ") + 1  # and the link to the next lesson
    for term, name, fragment in entries[:-1]:
        assert f"**{term.lower()}**" in get_section(START.with_name(name), fragment).lower(), term
    assert [term for term in REQUIRED_TERMS if term.lower() not in glossary.lower()] == []


def test_teaching_plans_name_existing_sections():
    plans = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text("utf-8")
    rows = re.findall(r"^\|[\d |]+ ([A-F]): (.*?) \|", plans, re.MULTILINE)
    assert len(rows) > 15
    for lesson, heading in rows:
        assert re.search(rf"^#+ .*{re.escape(heading)}", read_markdown(find_lesson(lesson)), re.M)


def test_nbval_fails_when_poisson_fit_is_wrong(tmp_path):
    startup = tmp_path / "profile_default" / "startup"
    startup.mkdir(parents=True)
    (startup / "fault.py").write_text(WRONG_POISSON_FIT)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", find_lesson("B")],
        env=os.environ | {"IPYTHONDIR": str(tmp_path), "PYTEST_ADDOPTS": "-p no:cacheprovider"},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == pytest.ExitCode.TESTS_FAILED
    assert "Cell outputs differ" in run.stdout
    assert "model = Poisson.fit(k, counts=intervals)" in run.stdout
