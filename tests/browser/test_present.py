import json
import time
from base64 import b64encode
from io import BytesIO
from urllib.parse import urlsplit
from urllib.request import urlopen

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from lecture_lib.launch.lessons import find_lesson, list_lessons, read_lesson
from lecture_lib.publish.present import DATA_DIRECTORY
from tests.support.assertions import find_accessibility_violations
from tests.support.presentation import get_page_count, go_to_next_explorer, open_presentation

FIND_LAYOUT_FAULTS = """() => {
    const stage = document.getElementById("stage");
    stage.querySelectorAll("details").forEach((details) => (details.open = true));
    const shown = [...stage.querySelectorAll(".block:not([hidden])")];
    const boxes = [stage, ...stage.querySelectorAll(".explorer:not([hidden])")];
    const isForm = shown.length === 1 && shown[0].matches(".live:not(.explorer)");
    const isSmall = (block) => parseFloat(getComputedStyle(block).fontSize) < 15;
    const faults = {
        tall: !isForm && boxes.some((box) => box.scrollHeight > box.clientHeight + 1),
        wide: shown.some((block) => block.scrollWidth > block.clientWidth + 1),
        small: shown.some(isSmall),
        orphan: /^H\\d$/.test(shown.findLast((block) => !block.matches(".explorer"))?.tagName)
            && !shown.at(-1).matches(".explorer"),
        tex: stage.innerText.includes("$") || stage.querySelector("mjx-merror"),
    };
    return Object.keys(faults).filter((name) => faults[name]);
}"""


def read_all_pages(page):
    """Return the text of every page, and assert that none has a layout fault."""
    texts = []
    for number in range(1, get_page_count(page) + 1):
        assert page.evaluate(FIND_LAYOUT_FAULTS) == [], f"page {number}"
        texts.append(page.inner_text("#stage"))
        page.keyboard.press("PageDown")
    return texts


@pytest.mark.parametrize("lesson", list_lessons(), ids=lambda lesson: lesson.stem)
def test_present_lesson_fits_every_page_and_requests_only_loopback(browser, lesson):
    with open_presentation(browser, lesson) as page:
        text = "".join(read_all_pages(page))
        code = [cell.source for cell in read_lesson(lesson).cells if cell.cell_type == "code"]
        assert not [source for source in code if source in text]
        assert "Not attempted yet. Replace" not in text
        assert page.locator(".error").count() == 0
        remote = [url for url in page.requested_urls if url.startswith(("http", "ws"))]
        assert {urlsplit(url).hostname for url in remote} == {"127.0.0.1"}


def test_present_keyboard_controls_pages_answers_and_sliders(browser):
    with open_presentation(browser, find_lesson("B")) as page:
        with urlopen(page.url.split("?")[0]) as without_token:
            assert "/login" in without_token.url
        page.keyboard.press("PageDown")
        assert "It doubles" not in page.inner_text("#stage")
        page.keyboard.press("a")
        assert "It doubles" in page.inner_text("#stage")
        assert find_accessibility_violations(page, "#screen") == []

        driver = go_to_next_explorer(page)
        assert "Try." in page.inner_text("#stage")
        opening, number = driver.get_readout(), page.inner_text("#number")
        driver.sliders.first.press("ArrowRight")
        moved = driver.get_readout()
        assert moved != opening
        assert find_accessibility_violations(page, "#screen") == []
        for away, back in (("PageDown", "PageUp"), ("PageUp", "PageDown")):
            driver.sliders.first.press(away)
            assert page.inner_text("#number") != number
            page.keyboard.press(back)
            assert driver.get_readout() == moved

        page.keyboard.press("f")
        page.wait_for_function("document.fullscreenElement !== null")
        page.reload()
        get_page_count(page)
        assert page.inner_text("#number") == number


def test_present_own_notebook_paginates_and_reports_failed_cell(browser, tmp_path):
    points = [f"point {i}." for i in range(30)]
    cells = [
        new_markdown_cell("# Mine\n\n" + "\n".join(f"1. {point}" for point in points)),
        new_code_cell("x = 6\nprint('aside')", metadata={"tags": ["self-study"]}),
        new_code_cell("raise ValueError('<b>bad</b>')"),
        new_code_cell("print('<i>', 7 * x)"),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "my talk.ipynb")
    with open_presentation(browser, tmp_path / "my talk.ipynb") as page:
        assert "A cell failed" in page.inner_text("#topic")
        text = "".join(read_all_pages(page))
        for part in [*points, "Cell 3 failed. ValueError: <b>bad</b>", "<i> 42"]:
            assert text.count(part) == 1
        assert "aside" not in text


def encode_png(width):
    buffer = BytesIO()
    Image.new("RGB", (width, 900), "teal").save(buffer, "png")
    return buffer.getvalue()


def test_present_shows_linked_and_pasted_images(browser, tmp_path):
    (tmp_path / "talk").mkdir()
    for width, name in enumerate(["talk/a.png", "talk/Gö del.png", "up.png"], start=101):
        (tmp_path / name).write_bytes(encode_png(width))
    attachments = {"Screen shot.png": {"image/png": b64encode(encode_png(104)).decode()}}
    cells = [
        new_markdown_cell('![a](a.png)\n\n![b](<Gö del.png>)\n\n<img src="../up.png" alt="c">'),
        new_markdown_cell("![d](attachment:Screen%20shot.png)", attachments=attachments),
        new_markdown_cell("![lost](attachment:lost.png) ![](missing.png)"),
        new_code_cell("from IPython.display import HTML\nHTML('<img src=a.png alt=e>')"),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "talk" / "talk.ipynb")
    with open_presentation(browser, tmp_path / "talk" / "talk.ipynb") as page:
        assert "[Image: lost] [Image: missing.png]" in "".join(read_all_pages(page))
        widths = page.locator("#stage img").evaluate_all("all => all.map(i => i.naturalWidth)")
        assert widths == [101, 102, 103, 104, 101]


def wait_for_kernel_count(server, expected):
    url = f"http://127.0.0.1:{server.port}/api/kernels?token={server.token}"
    deadline = time.monotonic() + 60
    while True:
        with urlopen(url) as response:
            kernels = json.load(response)
        if len(kernels) == expected:
            return
        assert time.monotonic() < deadline, kernels
        time.sleep(0.1)


def test_present_on_reload_or_exit_shuts_kernel_down(browser, tmp_path):
    source = "import os, time\nwhile os.path.exists('pause'): time.sleep(0.05)"
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), tmp_path / "talk.ipynb")
    with open_presentation(browser, tmp_path / "talk.ipynb") as page:
        (tmp_path / "pause").touch()
        page.reload(wait_until="commit")
        page.locator("#progress").wait_for()
        page.reload(wait_until="commit")  # while the notebook is still running
        (tmp_path / "pause").unlink()
        get_page_count(page)
        wait_for_kernel_count(page.server, 1)
        page.goto("about:blank")
        wait_for_kernel_count(page.server, 0)


def test_static_page_section_list_works_with_mouse_and_keyboard(browser, tmp_path):
    template = (DATA_DIRECTORY / "voila" / "templates" / "lecture").as_uri()
    sections = "".join(
        f'<div class="prose"><h2 id="é{number}">Part {number} &lt;b&gt;</h2>'
        '<p style="height: 40rem">Text</p></div>'
        for number in range(1, 5)
    )
    (tmp_path / "talk.html").write_text(
        '<!DOCTYPE html><meta charset="utf-8">'
        f'<link rel="stylesheet" href="{template}/present.css">'
        f'<div id="screen"><main id="stage">{sections}</main></div>'
        f'<script src="{template}/pages.js"></script><script src="{template}/present.js"></script>'
        "<script>startPresentation()</script>",
        encoding="utf-8",
    )
    with browser.new_page() as page:
        page.goto((tmp_path / "talk.html").as_uri() + "?rate=2#é2")
        assert get_page_count(page) == 4
        assert page.url.endswith("talk.html?rate=2#2")
        page.get_by_role("button", name="Sections").click()
        assert find_accessibility_violations(page, "#screen") == []
        page.get_by_role("button", name="Part 3 <b>").click()
        assert page.inner_text("#topic") == "Part 3 <b>"
        for keys, expected in [
            (["Space"], 4),
            (["s", "ArrowUp", "ArrowUp", "Enter"], 2),
            (["s", "End", "Escape"], 2),
            (["s", "End", "ArrowDown", "Space"], 1),
        ]:
            for key in keys:
                page.keyboard.press(key)
            assert page.inner_text("#number") == f"{expected} / 4"
            assert not page.get_by_role("dialog").is_visible()
