import json
import re
from base64 import b64decode, b64encode
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

import nbformat
import pytest
from bs4 import BeautifulSoup

from lecture_lib.cli import main
from lecture_lib.launch.lessons import list_lessons, read_lesson
from lecture_lib.publish.export import render_pages
from lecture_lib.publish.sources import select_notebooks


@pytest.fixture(scope="module")
def pages():
    return {
        name: BeautifulSoup(html, "html.parser")
        for name, html in render_pages(list_lessons()).items()
    }


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_links_resolve_and_index_lists_every_page(pages):
    for page in pages.values():
        for link in page.select("a:not([href^=http])"):
            name, _, fragment = unquote(link["href"]).partition("#")
            target = pages[name] if name else page
            assert not fragment or target.find(id=fragment), link
    assert {link["href"] for link in pages["index.html"].select("a")} == set(pages)


def test_course_formulas_are_all_converted(pages):
    for page in pages.values():
        assert not page.select(".unconverted")
        assert not [m.text for m in page.select("math") if re.search(r"[\\&]", m.text)]
        assert not [p.text for p in page.select("p, li, td") if "$" in p.text]
    assert pages["02_B_poisson.html"].select("munder")


def test_images_have_readouts_as_alt_text_and_details_are_closed(pages):
    for lesson in list_lessons():
        page = pages[f"{lesson.stem}.html"]
        outputs = [o for cell in read_lesson(lesson).cells for o in cell.get("outputs", [])]
        readouts = [o.data["text/plain"] for o in outputs if "image/png" in o.get("data", {})]
        assert [image["alt"] for image in page.select("img")] == readouts
        assert all(details.select("p, pre") for details in page.select("details"))
        assert not page.select("details[open]")
        assert "Not attempted yet. Replace" not in page.text


def test_export_uses_edited_copy_and_replaces_only_unmodified_pages(tmp_path, capsys):
    assert main(["export", "out"]) == 0
    copy = tmp_path / list_lessons()[0].name
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# Mine")]), copy)
    assert main(["export", "out"]) == 0
    assert f"Using your {copy}" in capsys.readouterr().out
    index, credits = tmp_path / "out/index.html", tmp_path / "out/credits.html"
    assert ">Mine</a>" in index.read_text("utf-8")

    index.unlink()
    for content in (credits.read_bytes().replace(b"Data", b"Our data"), b"my own page", b""):
        credits.write_bytes(content)
        assert main(["export", "out"]) == 1
        assert "credits.html" in capsys.readouterr().err
        assert credits.read_bytes() == content
        assert not index.exists()


def test_export_omits_jupyter_only_cells(pages):
    assert not [name for name, page in pages.items() if "Run ▸ Run All Cells" in str(page)]


def export_cells(*cells):
    """Export a notebook of `cells`, given as JSON, from ./source and return its page."""
    Path("source").mkdir(exist_ok=True)
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    Path("source/week.ipynb").write_text(json.dumps(notebook))
    assert main(["export", "out", "--source", "source"]) == 0
    return BeautifulSoup(Path("out/week.html").read_text("utf-8"), "html.parser")


def make_markdown_cell(source, **fields):
    return {"cell_type": "markdown", "metadata": {}, "source": source, **fields}


@pytest.mark.parametrize(
    ("name", "markdown"),
    [
        ("my plot.png", "![](my%20plot.png)"),
        ("my plot.png", "![](<my plot.png>)"),
        ("my plot.png", '<img src="my plot.png" width="50">'),
        ("Größe.PNG", "![](Größe.PNG)"),
        (normalize("NFD", "Höhe.jpg"), "![](Höhe.jpg)"),
        ("a&b.svg", "![](./a&b.svg?raw=true)"),
        ("../figures/a.webp", "[![](../figures/a.webp)](#top)"),
        ("a.gif", "<details><summary>Answer</summary>\n\n![](a.gif)\n\n</details>"),
    ],
)
def test_linked_image_is_embedded(name, markdown):
    path = Path("source", name).resolve()
    path.parent.mkdir()
    path.write_bytes(b"pixels")
    header, content = export_cells(make_markdown_cell(markdown)).img["src"].split(",")
    assert header.startswith("data:image/")
    assert b64decode(content) == b"pixels"


@pytest.mark.parametrize(
    ("key", "markdown"),
    [
        ("image.png", "![image.png](attachment:image.png)"),
        ("Bildschirmfoto ö.png", "![](attachment:Bildschirmfoto%20ö.png)"),
        ("Screen%20Shot.png", "![](attachment:Screen%20Shot.png)"),
        ("a b.png", '<img src="attachment:a b.png" width="50">'),
    ],
)
def test_pasted_image_is_embedded(key, markdown):
    content = b64encode(b"pixels").decode()
    page = export_cells(make_markdown_cell(markdown, attachments={key: {"image/png": content}}))
    assert page.img["src"] == f"data:image/png;base64,{content}"


@pytest.mark.parametrize(
    "url", ["missing.png", "attachment:missing.png", "week.ipynb", "https://example.org/a.png"]
)
def test_unavailable_image_is_reported_and_replaced_by_its_name(url, capsys):
    page = export_cells(make_markdown_cell(f"![My plot]({url})"))
    assert page.img is None
    assert "[Image: My plot]" in page.text
    assert f"Left out the image {url}" in capsys.readouterr().err


@pytest.mark.parametrize("cell_type", ["markdown", "code", "raw"])
def test_cell_without_source_is_skipped(cell_type):
    page = export_cells({"cell_type": cell_type, "metadata": {}}, make_markdown_cell("# Kept"))
    assert page.h1.text == "Kept"


def test_export_names_every_notebook_used_or_omitted(tmp_path, capsys):
    first, *others = list_lessons()
    (tmp_path / "lessons").mkdir()
    for name in (first.name, f"lessons/{first.name}", "lessons/exam.ipynb"):
        nbformat.write(nbformat.v4.new_notebook(), tmp_path / name)
    assert main(["export", "out"]) == 0
    output = capsys.readouterr().out
    assert f"Using your {tmp_path / first.name}" in output
    assert all(f"Using the course's {lesson.name}" in output for lesson in others)
    assert f"Left out {tmp_path / 'lessons' / first.name}" in output
    assert f"Left out {tmp_path / 'lessons/exam.ipynb'}" in output
    assert not (tmp_path / "out/exam.html").exists()


def test_source_directory_is_in_numeric_order_without_scratch_or_homework(tmp_path):
    for stem in ("week10", "week2", "week2-Copy1", "Untitled"):
        nbformat.write(nbformat.v4.new_notebook(), tmp_path / f"{stem}.ipynb")
    homework = nbformat.v4.new_code_cell("### BEGIN SOLUTION", metadata={"nbgrader": {}})
    nbformat.write(nbformat.v4.new_notebook(cells=[homework]), tmp_path / "homework.ipynb")
    selected, omitted = select_notebooks(tmp_path)
    assert [path.stem for path in selected] == ["week2", "week10"]
    assert {path.stem for path in omitted} == {"week2-Copy1", "Untitled", "homework"}


def test_printed_table_scrolls_and_printed_sentence_wraps():
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": text}
        for text in ("n     mean\n10    <1.5\n", "The fit is good.\nIt is.\n")
    ]
    cell = {"cell_type": "code", "metadata": {}, "source": "f()", "outputs": outputs}
    table, sentence = export_cells(cell).select(".output pre")
    assert (table["class"], table.text) == (["scroll"], "n     mean\n10    <1.5")
    assert sentence["class"] == ["wrap"]


def test_notebook_named_as_another_page_is_refused(tmp_path, capsys):
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "Index.ipynb")
    assert main(["export", "out", "--source", "."]) == 1
    assert "Two pages would be called index.html" in capsys.readouterr().err


def test_embedded_video_becomes_a_link():
    page = export_cells(make_markdown_cell('<iframe src="https://example.org/v"></iframe>'))
    assert page.iframe is None
    assert page.main.a["href"] == page.main.a.text == "https://example.org/v"
