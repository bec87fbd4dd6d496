"""`lecture site` on an instructor's own notebook. The course's site is tested in the browser."""

import json
import zlib
from base64 import b64decode

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecture_lib.cli import main
from lecture_lib.publish.site_pages import format_binder_url

CELLS = [
    """
import functools, sqlite3, warnings
from pathlib import Path
import ipywidgets
import helpers
from lecture_lib import explore
warnings.warn("a private warning")
helpers.offset = 100
scale = int(Path("scale.txt").read_text())

@explore(n=(0, 500))
def scaled(ax, n):
    return f"scaled {scale * n}"
scaled
""",
    "# Week 1\n\n**Try.** Go to 137. ![](<my plot.png>)",
    """
scale = None  # This comes after `scaled` was displayed.

@explore(n=(0, 2))
def reading(ax, n):
    return Path("label.txt").read_text() if n else "opening"

@functools.cache
def count_up(n):
    return 1 + count_up(n - 1) if n else 0

@explore(n=(0, 2), auto_display=False)
def boxed(ax, n):
    return f"boxed {helpers.add_offset(count_up(n))}"
ipywidgets.VBox([ipywidgets.Label("My label"), boxed])
""",
    """
connection = sqlite3.connect(":memory:")

@explore(n=(0, 2))
def unpicklable(ax, n):
    return f"database {connection.total_changes}"

@explore(n=(0, 2))
def failing(ax, n):
    return f"{1 / (2 - n)}"
""",
]


def write_notebook(directory, sources):
    cells = [(new_markdown_cell if text[0] == "#" else new_code_cell)(text) for text in sources]
    nbformat.write(new_notebook(cells=cells), directory / "my week.ipynb")


def build_site(directory):
    return main(["site", str(directory / "out"), "--source", str(directory), "--max-frames", "3"])


def read_page(directory):
    return BeautifulSoup((directory / "out/my week.html").read_text("utf-8"), "html.parser")


def list_chunks(directory, explorer_id):
    config = json.loads(read_page(directory).find(id=explorer_id).script.text)
    return sorted((directory / "out" / config["chunkDirectory"]).iterdir())


def read_readouts(directory, explorer_id):
    texts = (path.read_text().split('"')[1] for path in list_chunks(directory, explorer_id))
    batches = (json.loads(zlib.decompress(b64decode(text))) for text in texts)
    return {frame["readout"] for batch in batches for frame in batch["frames"].values()}


def read_tree(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_own_explorers_are_built_and_rebuilt_only_when_their_inputs_change(tmp_path, capsys):
    (tmp_path / "helpers.py").write_text("offset = 0\ndef add_offset(n): return n + offset")
    (tmp_path / "my plot.png").write_bytes(b"pixels")
    (tmp_path / "scale.txt").write_text("2")
    (tmp_path / "label.txt").write_text("first")
    write_notebook(tmp_path, CELLS)
    assert build_site(tmp_path) == 0
    assert read_readouts(tmp_path, "scaled") == {"scaled 2", "scaled 274", "scaled 1000"}
    assert read_readouts(tmp_path, "boxed") == {"boxed 101", "boxed 102"}
    assert read_readouts(tmp_path, "reading") == {"first"}
    page, messages = read_page(tmp_path), capsys.readouterr().err
    ids = [element["id"] for element in page.select("[data-explorer]")]
    assert ids == ["scaled", "reading", "boxed", "failing"]
    assert (tmp_path / "out" / page.select_one(".prose img")["src"]).read_bytes() == b"pixels"
    assert "My label" in [element.text for element in page.select(".output pre")]
    assert "database 0" in page.select_one(".needs-python + .still").text
    assert "unpicklable in my week.ipynb is a still" in messages
    assert "failing in my week.ipynb shows an error at 1 of its settings" in messages
    for content in read_tree(tmp_path / "out").values():
        assert b"UserWarning" not in content
        assert str(tmp_path).encode() not in content

    [chunk] = list_chunks(tmp_path, "boxed")
    modification_time = chunk.stat().st_mtime_ns
    (tmp_path / "scale.txt").write_text("3")
    (tmp_path / "label.txt").write_text("second")
    write_notebook(tmp_path, ["# New prose", *CELLS])
    assert build_site(tmp_path) == 0
    assert read_page(tmp_path).h1.text == "New prose"
    assert read_readouts(tmp_path, "scaled") == {"scaled 3", "scaled 411", "scaled 1500"}
    assert read_readouts(tmp_path, "reading") == {"second"}
    assert list_chunks(tmp_path, "boxed") == [chunk]
    assert chunk.stat().st_mtime_ns == modification_time

    old_site = read_tree(tmp_path / "out")
    write_notebook(tmp_path, ["# Broken", "1 / 0"])
    assert build_site(tmp_path) == 1
    notebook_path = tmp_path / "my week.ipynb"
    assert f"cell 2 of {notebook_path} failed with ZeroDivisionError" in capsys.readouterr().err
    assert read_tree(tmp_path / "out") == old_site


def test_foreign_page_is_refused_before_any_cell_runs(tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index.html").write_text("my home page")
    write_notebook(tmp_path, ["open('has-run', 'w')"])
    assert build_site(tmp_path) == 1
    assert "index.html is not part of an earlier site" in capsys.readouterr().err
    assert list(read_tree(tmp_path / "out").values()) == [b"my home page"]
    assert not (tmp_path / "has-run").exists()


@pytest.mark.parametrize(
    ("marker", "expected"),
    [(".git", "lessons/a%2520b.ipynb"), ("other", "notebooks/a%2520b.ipynb")],
)
def test_binder_url_has_the_path_within_the_checkout(tmp_path, marker, expected):
    (tmp_path / marker).mkdir()
    url = format_binder_url("me/course", tmp_path / "lessons/a b.ipynb")
    assert url == f"https://mybinder.org/v2/gh/me/course/HEAD?urlpath=lab/tree/{expected}"
