"""`check`: mark an answer in the notebook, with a hint and a solution folded beneath."""

import os
from contextlib import suppress
from importlib import import_module
from inspect import cleandoc
from typing import Any

import numpy as np
from IPython.display import display

from lecture_lib.exercises.answers import PARSE_ERRORS, get_named_values, parse_numbers
from lecture_lib.exercises.exercise import Exercise

LESSONS = {
    "A": "normal",
    "B": "poisson",
    "C": "likelihood",
    "D": "binomial",
    "E": "multinomial",
    "F": "alternatives",
    "P": "postscript",
    "M": "model_choice",
}
"""Maps the first letter of an exercise's name to its module in `exercises.lessons`."""

HEADINGS = {"right": "✓ Right.", "wrong": "✗ Not yet.", "not attempted": "Not attempted yet."}
DESCRIBE_VARIABLE = "LECTURE_DESCRIBE_EXERCISES"
"""While this environment variable is set, `check` attaches `Exercise.describe` to its output."""
METADATA_KEY = "lecture_exercise"


def get_exercise(name: str) -> Exercise:
    """Return the course's exercise called `name`, such as "B2", or raise a `ValueError`."""
    name = name.upper()
    if name[:1] not in LESSONS:
        raise ValueError(f"There is no exercise {name!r}. Names start with {', '.join(LESSONS)}.")
    exercises: dict[str, Exercise] = import_module(
        f"{__package__}.lessons.{LESSONS[name[0]]}"
    ).EXERCISES
    if name not in exercises:
        raise ValueError(f"There is no exercise {name!r}. This lesson has {', '.join(exercises)}.")
    return exercises[name]


def _format_details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def check(exercise: str | Exercise, answer: Any) -> None:
    """Mark an answer, and display the mark above a folded hint and worked solution.

    Parameters
    ----------
    exercise : str or Exercise
        The name of one of the course's exercises, such as "B2", or an exercise of your own.
    answer : object
        Your answer: a number, several numbers, a model, a word, or the name of your function.
        `...` counts as not attempted.

    Raises
    ------
    ValueError
        If the course has no exercise of that name.

    Examples
    --------
    >>> check("D1", 0.296)  # doctest: +ELLIPSIS
    {...✓ Right...}
    """
    name = exercise.upper() if isinstance(exercise, str) else None
    exercise = get_exercise(exercise) if isinstance(exercise, str) else exercise
    mark = exercise.mark(answer)
    solution = _format_details("Worked solution", cleandoc(exercise.solution))
    hint = _format_details("Hint", f"{cleandoc(exercise.hint)}\n\n{solution}")
    heading = HEADINGS[mark.outcome]
    markdown = f"**{heading}** {mark.message}\n\n{solution if mark.outcome == 'right' else hint}"
    metadata = {}
    if os.environ.get(DESCRIBE_VARIABLE):
        description = {"name": name, "headings": HEADINGS, "given": None, **exercise.describe()}
        with suppress(*PARSE_ERRORS):
            given = parse_numbers(answer, list(get_named_values(exercise.answer)))
            description["given"] = given.tolist() if np.isfinite(given).all() else None
        metadata[METADATA_KEY] = description
    bundle = {"text/markdown": markdown, "text/plain": f"{heading} {mark.message}"}
    display(bundle, metadata=metadata, raw=True)
