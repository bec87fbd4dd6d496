"""The result of marking, and the quoting of a student's values in its message."""

import re
import reprlib
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Outcome = Literal["right", "wrong", "not attempted"]
MAX_QUOTED_CHARACTERS = 400
MAX_QUOTED_VALUES = 8


@dataclass(frozen=True)
class Mark:
    """The result of `Exercise.mark`.

    Attributes
    ----------
    outcome : {"right", "wrong", "not attempted"}
        Whether the answer is accepted.
    message : str
        The feedback, in Markdown.
    """

    outcome: Outcome
    message: str


NOT_ATTEMPTED = Mark("not attempted", "Replace the `...` with your answer and run the cell again.")


def format_value(value: Any) -> str:
    """Format `value` as plain text, with long sequences truncated."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, list | tuple):
        suffix = [f"… {len(value):,} values in all"] if len(value) > MAX_QUOTED_VALUES else []
        return f"[{', '.join([*map(format_value, value[:MAX_QUOTED_VALUES]), *suffix])}]"
    return reprlib.repr(value)


def quote_text(text: str) -> str:
    """Quote `text` as code that neither Markdown, HTML nor MathJax interprets."""
    truncated = text[:MAX_QUOTED_CHARACTERS]
    escaped = re.sub(r"[^A-Za-z0-9 ,.()=]", lambda match: f"&#{ord(match[0])};", truncated)
    return f"<code>{escaped}</code>"


def quote_value(value: Any) -> str:
    """Format `value` and quote it as code."""
    return quote_text(format_value(value))
