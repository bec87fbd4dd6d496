from contextlib import closing

from lecture_lib.launch.lessons import list_lessons
from lecture_lib.publish.export import export_handout
from tests.support.assertions import find_accessibility_violations


def test_handout_is_self_contained_and_accessible(browser, tmp_path):
    export_handout(list_lessons(), tmp_path)
    with closing(browser.new_page(viewport={"width": 900, "height": 700})) as page:
        requested_urls = []
        page.on("request", lambda request: requested_urls.append(request.url))
        files = [path.as_uri() for path in sorted(tmp_path.iterdir())]
        for file in files:
            page.goto(file)
            page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), file
            assert find_accessibility_violations(page, "html") == [], file
        assert requested_urls == files

        page.get_by_role("link", name="B. The Poisson distribution").click()
        answer = page.locator("details", has_text="It doubles.").locator("p")
        assert answer.is_hidden()
        page.get_by_text("Answer", exact=True).first.click()
        assert answer.is_visible()
