"""The manual's examples run, its links lead somewhere, and it names all that is public."""

import re
from pathlib import Path

import pytest

import lecture_lib

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def list_anchors(text):
    headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), name
        assert not anchor or anchor in list_anchors(target.read_text("utf-8")), anchor


def run_examples(page):
    scope = {}
    for code in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(code, scope)
    return scope


@pytest.mark.parametrize(
    "page", [page for page in sorted(PAGES) if "```python" in PAGES[page]], ids=lambda p: p.name
)
def test_examples_run_in_empty_directory(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples(page).keys() - {"__builtins__"}


def test_examples_give_their_stated_results():
    names = "README.md", "docs/teaching.md", "docs/reference.md"
    readme, teaching, reference = (run_examples(ROOT / name) for name in names)
    assert round(readme["model"].rate, 3) == 3.870
    assert reference["poisson"].frame(rate=2).readout.endswith("both 2.")
    assert reference["label"].value == "λ is 2.0"
    assert teaching["running_share"].frame(n=500).readout.startswith("After 500")
    assert teaching["spread"].mark(lecture_lib.Normal.fit([1, 3, 5]).variance).outcome == "right"


def test_reference_lists_every_public_name():
    for name in lecture_lib.__all__:
        assert f"`{name}" in PAGES[ROOT / "docs" / "reference.md"]


def test_plans_fill_their_minutes():
    rows = re.findall(r"^\| (\d*) ?\| (\d+) \|", PAGES[ROOT / "docs" / "teaching.md"], re.MULTILINE)
    assert [sum(int(m or 0) for m in plan) for plan in zip(*rows, strict=True)] == [50, 80]
