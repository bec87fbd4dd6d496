"""The whole course, built with the smallest budget and opened from file:// unless stated."""

import json
import random
import re
from contextlib import ExitStack
from importlib import import_module
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lecture_lib.demos import poisson
from lecture_lib.exercises.answers import parse_numbers
from lecture_lib.exercises.checker import get_exercise
from lecture_lib.launch.lessons import list_lessons, read_lesson
from lecture_lib.publish.markup import render_markdown
from lecture_lib.publish.site import build_site
from tests.support.assertions import assert_shows, find_accessibility_violations
from tests.support.lab import ExplorerDriver
from tests.support.site import serve_directory

LESSONS = pytest.mark.parametrize("lesson", list_lessons(), ids=lambda path: path.stem)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
POISSON = "02_B_poisson.html"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    directory = tmp_path_factory.mktemp("host") / "my course"
    build_site(list_lessons(), directory, max_frames=1, repository="me/course")
    return directory


@pytest.fixture(scope="module")
def http_root(site):
    """The site's URL on a web server. Local storage is unspecified for file:// URLs."""
    with serve_directory(site) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def open_page(browser, site):
    """Open a page of the site. The test fails on a script error or an outside request."""
    faults = []

    def open_url(name, root=None, **options):
        root = root or site.as_uri()
        context = stack.enter_context(browser.new_context(**options))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda log: "Content Security" in log.text and faults.append(log.text))
        page.on("request", lambda r: r.url.startswith((root, "blob:")) or faults.append(r.url))
        page.goto(f"{root}/{name}")
        return page

    with ExitStack() as stack:
        yield open_url
    assert faults == []


def parse_page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def find_explorer(page, explorer_id):
    return ExplorerDriver(page.locator(f"#{explorer_id} .ll-explorer"))


def list_demos(lesson, site):
    """List the id, the spec on the site, the Python explorer and the Try note of each demo."""
    cells = read_lesson(lesson).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    page, demos = parse_page(site / f"{lesson.stem}.html"), []
    for cell, next_cell in zip(cells, [*cells[1:], cells[0]], strict=True):
        call = cell.cell_type == "code" and re.search(r"(?m)^demos\.(\w+)\(.*\)\Z", cell.source)
        if call and (element := page.select_one(f".explorer#{call[1]}")):
            module = import_module("lecture_lib.demos." + re.search(r"(\w+) as demos", code)[1])
            spec = json.loads(element.extract().script.text)["spec"]
            note = next_cell.source if "**Try" in next_cell.source else ""
            demos.append((call[1], spec, eval(call[0], {"demos": module}), note))
    return demos


def set_control(driver, control, index):
    position = control["options"].index(index)
    if control["kind"] == "seed":
        for _ in range(position):
            driver.click_button(control["label"])
        return
    field = driver.root.get_by_label(control["label"], exact=True)
    if control["kind"] == "slider":
        field.fill(str(position))
    elif control["kind"] == "choice":
        field.select_option(index=position)
    else:
        field.set_checked(bool(index))


@LESSONS
def test_random_setting_and_preset_match_python(lesson, site, open_page):
    page, rng = open_page(f"{lesson.stem}.html", device_scale_factor=2), random.Random(lesson.stem)
    for explorer_id, spec, explorer, _ in list_demos(lesson, site):
        driver = find_explorer(page, explorer_id)
        driver.root.scroll_into_view_if_needed()
        indices = explorer.get_indices()
        for control in (each for each in spec["controls"] if each["kind"] != "text"):
            indices[control["name"]] = index = rng.choice(control["options"])
            set_control(driver, control, index)
        assert_shows(driver, explorer, **explorer.renderer.get_values(indices))
        for name, preset in list(explorer.presets.items())[-1:]:
            driver.click_button(name)
            assert driver.get_readout() == explorer.renderer.frame(preset).readout


@LESSONS
def test_setting_in_try_note_is_on_its_slider(lesson, site):
    for explorer_id, spec, _, note in list_demos(lesson, site):
        symbols = {r"\lambda": "λ", r"\mu": "μ", r"\sigma": "σ", r"\theta": "θ", r"\alpha": "α"}
        for tex, text in (symbols | {r"\beta": "β", "^*": "*", "{,}": "", "−": "-"}).items():
            note = note.replace(tex, text)
        for control in (each for each in spec["controls"] if each["kind"] == "slider"):
            symbol = re.escape(control["label"].split()[-1])
            named = set(map(float, re.findall(rf"\${symbol} = (-?[\d.]+)\$", note)))
            captions = [control["captions"][index] for index in control["options"]]
            offered = {re.sub("[,%°]", "", caption).replace("−", "-") for caption in captions}
            assert {f"{number:g}" for number in named} <= offered, (explorer_id, control["label"])


def test_every_notebook_explorer_is_live(site):
    for lesson in list_lessons():
        outputs = [o for cell in read_lesson(lesson).cells for o in cell.get("outputs", [])]
        stills = [o for o in outputs if "ll-caption" in o.get("data", {}).get("text/html", "")]
        assert len(parse_page(site / f"{lesson.stem}.html").select("[data-explorer]")) == len(
            stills
        )


def test_every_link_and_asset_exists(site):
    pages = {path.name: parse_page(path) for path in site.glob("*.html")}
    for page_name, page in pages.items():
        for element in page.select("[href], [src]"):
            url = urlsplit(element.get("href") or element["src"])
            name = unquote(url.path) or page_name
            assert url.scheme or (site / name).is_file(), element
            if url.fragment and not url.scheme:
                assert pages[name].find(id=unquote(url.fragment)), element


@LESSONS
def test_lesson_fits_a_phone(lesson, open_page):
    page = open_page(f"{lesson.stem}.html", **PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
    page.evaluate("document.fonts.ready")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    heights = "(elements) => elements.map((element) => element.offsetHeight)"
    controls = page.locator("input[type=range], .ll-button:visible, .answer button")
    assert min(controls.evaluate_all(heights), default=44) >= 40


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("index.html", {}),
        ("05_E_multinomial.html", {"color_scheme": "dark"}),
        (POISSON, PHONE),
        ("02_B_poisson.slides.html", {}),
        ("02_B_poisson.mass_function.embed.html", {}),
    ],
)
def test_page_has_no_serious_accessibility_fault(name, options, open_page):
    page = open_page(name, **options)
    page.locator("[data-state=current]").first.wait_for(state="attached")
    assert find_accessibility_violations(page, "html") == []


def test_url_keeps_setting_on_a_sub_path_and_in_the_embedded_page(site, open_page):
    with serve_directory(site.parent) as port:
        root = f"http://127.0.0.1:{port}/my%20course"
        page = open_page(POISSON, root)
        find_explorer(page, "mass_function").press_keys("rate λ", "End")
        page.wait_for_url("**?mass_function.rate=20#mass_function")
        page.locator("#mass_function").get_by_text("Link or embed").click()
        expect(page.get_by_label("Link to this setting").first).to_have_value(page.url)
        html = page.get_by_label("HTML for a course page").first.input_value()

        linked = open_page(page.url.removeprefix(f"{root}/"), root)
        assert_shows(find_explorer(linked, "mass_function"), poisson.mass_function(), rate=20)
        expect(linked.locator("#mass_function canvas")).to_be_in_viewport()
        linked.set_content(html)
        embedded = ExplorerDriver(linked.frame_locator("iframe").locator(".ll-explorer"))
        expect(embedded.root.locator(".ll-readout")).to_contain_text("Poisson(20)")


def test_url_with_unavailable_setting_says_so(open_page):
    page = open_page(f"{POISSON}?mass_function.rate=<b>7")
    expect(page.locator(".notice")).to_contain_text("no picture for rate λ = <b>7")
    assert_shows(find_explorer(page, "mass_function"), poisson.mass_function())


def test_failed_chunk_is_reported_and_retried(http_root, open_page):
    page = open_page(POISSON, http_root, viewport={"width": 900, "height": 300})
    page.route("**/frames/**", lambda route: route.abort())
    driver = find_explorer(page, "mass_function")
    driver.press_keys("rate λ", "End")
    expect(driver.note).to_contain_text("did not load")
    page.unroute("**/frames/**")
    assert_shows(driver, poisson.mass_function(), rate=20)


def test_play_and_new_sample_stay_within_the_subgrid(open_page):
    driver = find_explorer(open_page("index.html"), "first_fit")
    readouts = []
    for _ in range(5):
        readouts.append(driver.get_readout())
        driver.click_button("New sample")
    assert len(set(readouts)) == 4
    assert readouts[4] == readouts[0]
    driver.root.locator(".ll-play").click()
    expect(driver.root.locator(".ll-readout")).to_contain_text(re.compile("From 5,?000"))


@LESSONS
def test_answer_boxes_mark_as_python_does(lesson, open_page):
    page = open_page(f"{lesson.stem}.html")
    mark_answers = """(form, answers) => answers.map((texts) => {
        form.querySelectorAll("input").forEach((input, index) => (input.value = texts[index]));
        form.requestSubmit();
        return [form.dataset.outcome, form.querySelector(".mark").innerHTML];
    })"""
    for form in page.locator("form.answer").all():
        if (name := form.get_attribute("data-key")).isdigit():
            continue  # The notebook defines this exercise itself.
        exercise = get_exercise(name)
        known = [parse_numbers(each) for each in (exercise.answer, *exercise.mistakes.values())]
        answers = [
            [f"{number * factor:.{digits}g}" for number in numbers]
            for numbers in known
            if len(numbers) == len(known[0]) and np.isfinite(numbers).all()
            for factor, digits in [(1, 1), (1, 2), (1, 3), (1, 12), (1.004, 6), (100, 3)]
        ]
        for texts, (outcome, html) in zip(
            answers, form.evaluate(mark_answers, answers), strict=True
        ):
            mark = exercise.mark(texts)
            message = mark.message.split(" You gave")[0]  # The box shows what was given.
            expected = BeautifulSoup(render_markdown(message), "html.parser").text.strip()
            assert outcome == mark.outcome, (name, texts)
            assert BeautifulSoup(html, "html.parser").text.strip().endswith(expected), (name, texts)


def test_answer_is_parsed_and_survives_a_reload(http_root, open_page):
    page = open_page(POISSON, http_root)
    form = page.locator("form[data-key=B1]")  # The answer is exp(−6) = 0.002479.
    for text, outcome in [
        ("0,00248", "invalid"),
        ("1/0", "invalid"),
        ("−0.00248", "wrong"),
        ("2.48E-3", "right"),
        (" 0.248 % ", "right"),
        ("5/2017", "right"),
    ]:
        form.get_by_role("textbox").fill(text)
        expect(form.locator(".mark")).to_be_empty()
        form.get_by_role("textbox").press("Enter")
        expect(form).to_have_attribute("data-outcome", outcome)
    page.reload()
    expect(form.get_by_role("textbox")).to_have_value("5/2017")
    expect(form.locator(".mark")).to_contain_text("Right")


@pytest.mark.parametrize("stem", ["02_B_poisson", "05_E_multinomial", "08_your_own_data"])
def test_part_that_needs_python_links_to_notebook_and_binder(stem, site):
    links = parse_page(site / f"{stem}.html").select_one(".needs-python").select("a")
    assert [link["href"] for link in links] == [
        f"downloads/{stem}.ipynb",
        f"https://mybinder.org/v2/gh/me/course/HEAD?urlpath=lab/tree/notebooks/{stem}.ipynb",
    ]


def test_page_without_scripts_shows_stills_readouts_and_contents(open_page):
    page = open_page(POISSON, java_script_enabled=False, **PHONE)
    expect(page.locator("#mass_function img")).to_be_visible()
    expect(page.get_by_text(poisson.mass_function().frame().readout)).to_be_visible()
    page.get_by_role("button", name="Contents").click()
    expect(page.locator("#site-contents").get_by_role("link", name="Recap")).to_be_visible()


def test_theme_choice_carries_over_to_the_next_lesson(http_root, open_page):
    page = open_page(POISSON, http_root)
    page.get_by_role("button", name="Dark theme").click()
    page.locator("a[rel=next]").click()
    page.wait_for_url("**/03_*")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_projector_pages_have_sections_and_live_explorers(open_page):
    page = open_page("02_B_poisson.slides.html#mass_function")
    page.locator("#screen[data-pages]").wait_for()
    find_explorer(page, "mass_function").press_keys("rate λ", "End")
    assert "Poisson(20)" in find_explorer(page, "mass_function").get_readout()
    page.get_by_role("button", name="Sections").click()
    page.get_by_role("button", name="Recap").click()
    expect(page.get_by_role("heading", name="Recap")).to_be_visible()


def test_print_page_has_every_lesson_with_everything_open(site):
    page = parse_page(site / "print.html")
    assert len(page.select("article")) == len(list_lessons()) + 1  # and the credits
    assert len(page.select("details[open]")) == len(page.select("details")) > 0
    assert "demos.mass_function()" in page.text
