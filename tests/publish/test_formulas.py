import pytest
from bs4 import BeautifulSoup

from lecture_lib.publish.formulas import convert_tex


def parse_formula(tex, display="block"):
    return BeautifulSoup(convert_tex(tex, display), "html.parser")


def test_overline_spans_its_whole_argument():
    assert parse_formula(r"\overline{\ln x}").select_one(".overline").text == "lnx"


def test_invalid_formula_is_escaped():
    assert convert_tex("<b>^", "inline") == '<code class="unconverted">&lt;b&gt;^</code>'


@pytest.mark.parametrize(
    ("tex", "expected_parts"),
    [
        ("a = b + c", ["a=b+c"]),
        (r"\Pr(X = k) = abcdefgh", ["Pr(X=k)", "=abcdefgh"]),
        (r"\Big(a = b\Big)^2 = abcdefgh = c", ["(a=b)2", "=abcdefgh", "=c"]),
        (r"\left(abcdefgh + abcdefgh\right)", ["(abcdefgh+abcdefgh)"]),
        (r"y = -abcdefgh + abcdefgh", ["y", "=−abcdefgh", "+abcdefgh"]),
        (r"abcd = efgh, \qquad ijkl = mnop", ["abcd=efgh,", "ijkl=mnop"]),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", ["a", "=b", "c", "=d"]),
    ],
)
def test_long_formula_is_split_outside_brackets(tex, expected_parts):
    assert [part.text for part in parse_formula(tex).select("math")] == expected_parts


@pytest.mark.parametrize("display", ["inline", "block"])
def test_boxed_result_has_one_box(display):
    assert len(parse_formula(r"\boxed{a = b}", display).select("menclose, .boxed")) == 1
