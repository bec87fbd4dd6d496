"""Lesson B in JupyterLab, as a student meets it."""

from base64 import b64decode

import pytest

from lecture_lib.demos import poisson as demos
from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE
from tests.support.assertions import assert_shows, find_accessibility_violations
from tests.support.lab import PANEL, Notebook, Server

LESSON = "02_B_poisson.ipynb"
WITHOUT_EXTENSION = "--ServerApp.jpserver_extensions=lecture_lib.launch.extension=False"


@pytest.fixture(scope="module")
def lesson(browser, server):
    with Notebook(browser, server, LESSON) as notebook:
        notebook.run_all()
        yield notebook
        assert notebook.errors == []


def find_cell(notebook, text):
    return notebook.page.evaluate(
        f"(t) => [...{PANEL}.content.model.cells].findIndex((c) => c.toJSON().source.includes(t))",
        text,
    )


def find_explorer(notebook, name):
    return notebook.find_explorer(find_cell(notebook, f"demos.{name}()"))


def test_slider_changes_picture_and_readout(lesson):
    driver, model = find_explorer(lesson, "mass_function"), demos.mass_function()
    driver.press_keys("rate λ", "ArrowRight", "ArrowUp")
    assert_shows(driver, model, rate=5.5)
    assert "mean 5.50 and variance 5.50" in driver.get_readout()
    assert driver.sliders.get_attribute("aria-valuetext") == "5.5"
    driver.press_keys("rate λ", "End")
    assert_shows(driver, model, rate=20)
    driver.click_button("Reset")
    assert_shows(driver, model)
    assert driver.sliders.get_attribute("aria-valuetext") == "5"


def test_preset_new_sample_and_play_work_by_keyboard(lesson):
    driver, model = find_explorer(lesson, "pieces_of_time"), demos.pieces_of_time()
    for name in ["Fine", "New sample"]:
        driver.root.get_by_role("button", name=name).press("Enter")
    assert_shows(driver, model, n=100, seed=1)
    # Each readout is shown too briefly for polling to see it, so the page records them.
    driver.root.locator(".ll-readout").evaluate(
        """(readout) => new MutationObserver(() => (window.readouts += readout.textContent))
            .observe(readout, { subtree: true, characterData: true })"""
    )
    driver.root.get_by_role("button", name="Play").press("Space")
    lesson.page.wait_for_function("window.readouts?.includes('With 10 pieces')")
    driver.root.locator('.ll-play[aria-pressed="false"]').wait_for()
    assert_shows(driver, model, n=100, seed=1)


@pytest.mark.parametrize(
    ("kind", "magic"), [("PNG", b"\x89PNG"), ("SVG", b"<?xm"), ("PDF", b"%PDF")]
)
def test_current_frame_can_be_saved(lesson, kind, magic):
    driver, model = find_explorer(lesson, "mass_function"), demos.mass_function()
    driver.click_button("Rare")
    with lesson.page.expect_download() as download:
        driver.click_button(f"Save as {kind}")
    saved = download.value.path().read_bytes()
    assert download.value.suggested_filename == f"{model.spec['name']}.{kind.lower()}"
    assert saved.startswith(magic)
    if kind == "PNG":
        assert saved == model.renderer.export_frame(model.get_indices(rate=0.5), "png")


def test_controls_have_no_serious_accessibility_violation(lesson):
    for cell in lesson.find_explorer_cells():
        lesson.find_explorer(cell)
        assert find_accessibility_violations(lesson.page, ".ll-explorer") == []


def test_predict_answer_is_hidden_until_opened(lesson):
    cell = lesson.scroll_to_cell(find_cell(lesson, "It doubles."))
    answer = cell.locator("details p")
    assert not answer.is_visible()
    cell.locator("summary").click()
    assert answer.is_visible()


def test_exercise_names_mistake_then_gives_hint_and_solution(lesson):
    index = find_cell(lesson, 'check("B1"')

    def submit_answer(code):
        lesson.page.evaluate(
            f"(s) => {PANEL}.content.model.cells.get({index}).sharedModel.setSource(s)",
            f'check("B1", {code})',
        )
        lesson.run_cell(index)
        return lesson.scroll_to_cell(index).locator(".jp-OutputArea")

    output = submit_answer("np.exp(-3)")
    output.get_by_text("That is for one minute").wait_for()
    assert not output.get_by_text("Worked solution").is_visible()
    output.get_by_text("Hint").click()
    assert not output.get_by_text("Two minutes bring").is_visible()
    output.get_by_text("Worked solution").click()
    assert output.get_by_text("Two minutes bring").is_visible()
    submit_answer('"<b>$x$ *y*"').get_by_text("'<b>$x$ *y*'").wait_for()
    submit_answer("0.00248").get_by_text("Right.").wait_for()


@pytest.mark.parametrize("options", [[], [WITHOUT_EXTENSION]], ids=["extension", "no extension"])
def test_saved_copy_reopens_at_current_setting_without_kernel(browser, tmp_path, options):
    expected = demos.mass_function().renderer.frame({"rate": 0}, density=2)
    with Server(tmp_path, options=options) as server:
        name = server.write_notebook(
            "from lecture_lib.demos import poisson\npoisson.mass_function()"
        )
        with Notebook(browser, server, name) as notebook:
            notebook.run_all()
            notebook.find_explorer(0).press_keys("rate λ", "Home")
            notebook.page.locator(".ll-caption", has_text=expected.readout).wait_for(
                state="attached"
            )
            assert (
                notebook.scroll_to_cell(0)
                .locator(".jp-OutputArea :is(img, .ll-caption):visible")
                .all()
                == []
            )
            notebook.run_command("docmanager:save")
        with Notebook(browser, server, name) as notebook:
            picture = (
                notebook.scroll_to_cell(0)
                .locator(".jp-OutputArea img:visible")
                .get_attribute("src")
            )
            assert b64decode(picture.split(",")[1]) == expected.png
            assert (
                notebook.scroll_to_cell(0).locator(".ll-caption:visible").text_content()
                == expected.readout
            )
        assert (WIDGET_VIEW_MIME_TYPE in (tmp_path / name).read_text("utf-8")) == bool(options)
