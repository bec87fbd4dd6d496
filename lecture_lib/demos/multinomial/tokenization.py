"""Tokenization of a text in any script."""

import unicodedata

import regex

WORD_PATTERN = regex.compile(
    r"""
    (?&unspaced) (?&mark)*
    | (?&letter) (?: (?&letter) | (?&mark) | ['\u05F3\u05F4] (?&letter) )*  # Geresh, gershayim.
    (?(DEFINE)
        (?<unspaced> [\p{L}&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]] )
        (?<letter> (?!(?&unspaced)) \p{L} )
        (?<mark> [\p{M}\p{Join_Control}] )
    )
    """,
    regex.VERBOSE | regex.VERSION1,
)
REPLACEMENTS = str.maketrans({"’": "'", "\N{SOFT HYPHEN}": None, "\N{TRADE MARK SIGN}": " "})


def words(text: str) -> list[str]:
    """Split a text into words: runs of letters, with combining marks and inner apostrophes.

    Each Chinese or Japanese character is one word. Thai, Lao, Khmer and Burmese would need a
    dictionary, so they are split only at spaces and punctuation.

    Parameters
    ----------
    text : str
        The text, in any script.

    Returns
    -------
    list of str
        The words in order, in lower case and in Unicode's NFKC form.

    Examples
    --------
    >>> words("It’s 9 o'clock: time-out!")
    ["it's", "o'clock", 'time', 'out']
    >>> words("हिन्दी में 猫吃鱼")
    ['हिन्दी', 'में', '猫', '吃', '鱼']
    """
    text = unicodedata.normalize("NFKC", text.translate(REPLACEMENTS)).replace("İ", "i").lower()
    return [match[0] for match in WORD_PATTERN.finditer(text)]
