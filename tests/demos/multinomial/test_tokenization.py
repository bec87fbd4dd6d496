"""Tokenization in many scripts."""

import unicodedata

import pytest

from lecture_lib.demos.multinomial import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'Tis the DOG’s well-worn ﬁrst_bowl—2day", "tis the dog's well worn first bowl day"),
        ("बिल्ली दूध पीती है।", "बिल्ली दूध पीती है"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("كَتَبَ الوَلَدُ، می\u200cخواهم", "كَتَبَ الوَلَدُ می\u200cخواهم"),
        ("שָׁלוֹם תנ״ך", "שָׁלוֹם תנ״ך"),
        ("ΟΔΟΣ Straße İzmir Ёж", "οδος straße izmir ёж"),
        (unicodedata.normalize("NFD", "Café Việt 한국어 말"), "café việt 한국어 말"),
        ("猫はPythonが好き。", "猫 は python が 好 き"),
        ("人々のコーヒー", "人 々 の コ ー ヒ ー"),
        ("แมวกินปลา แมว\u200bนอน", "แมวกินปลา แมว นอน"),
        ("hy\u00adphen Acme™ ❤️ 👩\u200d🔬 42 <b>", "hyphen acme b"),
        ("", ""),
    ],
)
def test_words_any_script_returns_normalised_tokens(text, expected):
    assert words(text) == expected.split()
