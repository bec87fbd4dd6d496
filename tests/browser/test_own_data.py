"""The panel of notebook 08 in JupyterLab, on one page."""

import re
import shutil

import numpy as np
import pytest

from lecture_lib.data.limits import FILE_BYTES
from tests.support.assertions import find_accessibility_violations
from tests.support.lab import PANEL, Notebook

COPY = "my_data.ipynb"
HEIGHTS = np.random.default_rng(1).normal(1.7, 0.08, 200).round(2)
NAME = "Größe <b>$m$</b>"
ROWS = "".join(f"Ann;{height:.2f}\r\n".replace(".", ",") for height in HEIGHTS)
EXPORT = f"Klasse 9\r\n\r\nName;{NAME}\r\nBo;\r\n{ROWS}".encode("cp1252")


@pytest.fixture(scope="module")
def notebook(browser, server):
    shutil.copy(server.directory / "08_your_own_data.ipynb", server.directory / COPY)
    with Notebook(browser, server, COPY, size=(1280, 1600)) as opened:
        opened.page.set_default_timeout(30_000)
        opened.run_all()
        yield opened


def list_sources(notebook):
    cells = f"[...{PANEL}.content.model.cells]"
    return notebook.page.evaluate(f"{cells}.map((cell) => cell.toJSON().source)")


def find_panel_cell(notebook):
    return notebook.scroll_to_cell(list_sources(notebook).index("own_data.panel()"))


@pytest.fixture
def panel(notebook):
    yield find_panel_cell(notebook).locator(".ll-own")
    assert notebook.errors == []


def wait_for_text(panel):
    panel.and_(panel.page.locator('[data-state="current"]')).wait_for()
    return panel.inner_text()


def upload_file(panel, name, data):
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    panel.get_by_label("Upload a file").set_input_files(file)
    return wait_for_text(panel)


def click_button(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()
    return wait_for_text(panel)


def select_option(panel, label, option):
    panel.get_by_role("combobox", name=label).select_option(option)
    return wait_for_text(panel)


def test_spreadsheet_export_goes_from_upload_to_verdict(notebook, panel):
    assert "consistent with the Gamma" in wait_for_text(panel)
    text = upload_file(panel, "Größen.csv", EXPORT)
    assert "semicolon between cells, decimal comma" in text
    assert NAME in text and "1 empty cell: line 4" in text
    text = select_option(panel, "Family", "Normal")
    assert f"mean\t{HEIGHTS.mean():.4f}" in text
    assert "consistent with the Normal" in text
    assert "Q-Q plot" in panel.get_by_role("img").get_attribute("alt")
    code = panel.locator("pre").inner_text()
    mean = notebook.evaluate_in_kernel(
        f"(exec({code!r}, scope := {{}}), scope['result'].model.mean)[1]"
    )
    assert mean == pytest.approx(HEIGHTS.mean())
    assert "Read 202 rows" in click_button(panel, "Put line 1 back")


@pytest.mark.parametrize(
    ("cells", "family"),
    [
        ([f"{x:.2f}" for x in np.random.default_rng(2).lognormal(10, 0.8, 400)], "LogNormal"),
        (np.random.default_rng(3).negative_binomial(1.5, 0.3, 400), "NegativeBinomial"),
        (
            [
                "<0.04" if x < 0.04 else f"{x:.4f}"
                for x in np.random.default_rng(4).lognormal(-2.5, 1.2, 400)
            ],
            "LogNormal",
        ),
    ],
    ids=["incomes", "overdispersed counts", "detection limit"],
)
def test_column_goes_from_upload_to_a_model_with_intervals(panel, cells, family):
    text = upload_file(panel, "a.csv", "".join(["who,x\n", *(f"a,{c}\n" for c in cells)]).encode())
    assert f"The {family}, fitted to 400 values" in text and "95% interval\n" in text
    assert re.search(f"consistent with [^.]*{family}", text)
    assert family in panel.get_by_role("img").first.get_attribute("alt")


def test_button_writes_the_groups_code_to_a_new_cell(notebook, panel):
    select_option(panel, "Or try an example", "Galton's heights")
    assert "sex: female" in select_option(panel, "Group by", "sex")
    panel.get_by_role("button", name="Write to a new cell").click()
    index = list_sources(notebook).index("own_data.panel()") + 1
    assert list_sources(notebook)[index] == panel.locator("pre").inner_text()
    notebook.run_cell(index)
    notebook.scroll_to_cell(index).locator("img").nth(1).wait_for()
    assert notebook.evaluate_in_kernel("result.n") == 453
    notebook.select_cell(index)
    notebook.run_command("notebook:delete-cell")


def test_read_and_fit_errors_give_advice(panel):
    text = upload_file(panel, "scan.pdf", b"%PDF-1.7")
    assert "Save the table as CSV" in text and "Verdict" not in text
    text = upload_file(panel, "a.csv", b"x;y\na;-1,234\nb;2,345\nc;3,100")
    assert "Which is meant?" in text and "c;3,100" in text and "Verdict" not in text
    assert "Verdict" in click_button(panel, "-1.234")
    text = select_option(panel, "Family", "Beta")
    assert "on line 2 is -1.234" in panel.get_by_role("alert").inner_text()
    assert "Verdict" not in text and panel.get_by_role("img").count() == 0
    assert "Verdict" in select_option(panel, "Family", "Normal")


def test_large_upload_works_and_one_past_the_limit_is_refused(panel, tmp_path):
    large, huge = tmp_path / "large.csv", tmp_path / "huge.csv"
    large.write_text("note,x\n" + "".join(f"{'word' * 75},{i % 7}\n" for i in range(100_000)))
    with huge.open("wb") as file:
        file.truncate(FILE_BYTES + 1)
    assert large.stat().st_size > 30e6
    panel.get_by_label("Upload a file").set_input_files(large)
    assert "Read 100,000 rows" in wait_for_text(panel)
    panel.get_by_label("Upload a file").set_input_files(huge)
    text = wait_for_text(panel)
    assert "huge.csv is too large to upload" in text and "Verdict" not in text
    assert "it is empty" in upload_file(panel, "empty.csv", b"")
    assert "Read 201 rows" in upload_file(panel, "next.csv", EXPORT)


def test_path_and_a_paste_work_by_keyboard(panel, server):
    (server.directory / "kept.csv").write_bytes(EXPORT)
    keyboard = panel.page.keyboard
    panel.get_by_label("Or give a path").focus()
    keyboard.type("kept.csv\n")
    assert "from kept.csv" in wait_for_text(panel)
    keyboard.press("Tab")
    keyboard.press("Tab")
    keyboard.insert_text("k\tn\n0\t109\n1\t65\n2\t22\n3+\t4")
    keyboard.press("Tab")
    keyboard.press("Enter")
    assert "Choose the column" in wait_for_text(panel)
    panel.get_by_role("combobox", name="Values").focus()
    for key in ["ArrowDown", "Tab", "End", "Tab", "Tab", "p"]:
        keyboard.press(key)
    assert "The Poisson, fitted to 200 values" in wait_for_text(panel)


def test_typed_field_counts_on_enter_or_after_a_pause(panel):
    assert "steps of 1" in select_option(panel, "Or try an example", "Galton's heights")
    step = panel.get_by_label("Rounding step")
    step.fill("3")
    step.press("Enter")
    assert "steps of 3" in wait_for_text(panel)
    step.fill("")
    step.press_sequentially("2,0")
    assert "steps of 2" in wait_for_text(panel)


def test_axe_finds_no_serious_fault_in_either_theme(notebook, panel):
    upload_file(panel, "next.csv", EXPORT)
    assert find_accessibility_violations(notebook.page, ".ll-own") == []
    notebook.run_command("apputils:change-theme", theme="JupyterLab Dark")
    notebook.page.wait_for_selector('body[data-jp-theme-light="false"]', state="attached")
    notebook.page.wait_for_selector("#jupyterlab-splash", state="detached")
    try:
        assert find_accessibility_violations(notebook.page, ".ll-own") == []
    finally:
        notebook.run_command("apputils:change-theme", theme="JupyterLab Light")
        notebook.page.wait_for_selector('body[data-jp-theme-light="true"]', state="attached")


def test_saved_copy_reopens_on_the_example_with_no_kernel(notebook, panel, server):
    upload_file(panel, "private.csv", EXPORT)
    notebook.run_command("docmanager:save")
    assert "private.csv" not in (server.directory / COPY).read_text("utf-8")
    notebook.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    notebook.page.evaluate(f"{PANEL}.context.save().then(() => {PANEL}.dispose())")
    notebook.run_command("docmanager:open", path=COPY, kernelPreference={"shouldStart": False})
    notebook.page.wait_for_selector(".jp-Notebook .jp-Cell")
    cell = find_panel_cell(notebook)
    for words in ["Read 116 rows", "consistent with the Gamma", "assess(Gamma, values)"]:
        cell.get_by_text(words).wait_for()
    assert cell.locator("img").evaluate("async (i) => (await i.decode(), i.naturalWidth)") > 800
    assert "model not found" not in notebook.page.content()
    # JupyterLab's widget manager throws for a notebook that has no kernel.
    notebook.errors[:] = [error for error in notebook.errors if "reading 'kernel'" not in error]
