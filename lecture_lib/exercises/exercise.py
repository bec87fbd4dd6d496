"""An exercise, and the marking of an answer to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Any

import numpy as np

from lecture_lib.exercises.answers import PARSE_ERRORS, get_named_values, is_blank, parse_numbers
from lecture_lib.exercises.feedback import NOT_ATTEMPTED, Mark, quote_value
from lecture_lib.exercises.functions import mark_function
from lecture_lib.exercises.numeric import IntervalRule, build_rules

FALLBACK_MESSAGE = "That is not the answer."
PERCENT_MESSAGE = "That is the answer times 100. Give it as a fraction."


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A question that `check` can mark, with feedback for its likely mistakes.

    Parameters
    ----------
    answer : number, collection of numbers, model, str or function
        The right answer. If it is a dict or a model, a student's dict is matched to it by key.
    hint, solution : str
        Markdown, with LaTeX, shown folded beneath the mark.
    mistakes : dict, optional
        Maps each message to the wrong answer that gets it. If `answer` is a function, so is each
        mistake, or it is the class of the exception that the mistake raises. A number that is
        listed here never passes as a rounding of `answer`.
    alternatives : dict, optional
        Maps each message to other numbers that are right too, such as a variance with another
        divisor.
    cases : sequence of tuple, optional
        The arguments on which a function is tried. Results must agree to a relative 1e-6.
    tolerance : float, optional
        The absolute error allowed in numbers. By default three significant digits must agree, or
        two if only two are given, and whole numbers must be exact.
    lesson : str, optional
        A sentence shown after a right answer.

    Raises
    ------
    ValueError
        If `answer` is a function and `cases` is empty, or if `answer` is not numeric and there are
        `alternatives`.

    Examples
    --------
    >>> half = Exercise(answer=0.5, mistakes={"That is the odds.": 1}, hint="", solution="")
    >>> half.mark("1/2").outcome, half.mark(1).message
    ('right', 'That is the odds.')
    """

    answer: Any
    hint: str
    solution: str
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    alternatives: Mapping[str, Any] = field(default_factory=dict)
    cases: Sequence[tuple[Any, ...]] = ()
    tolerance: float | None = None
    lesson: str = ""

    def __post_init__(self) -> None:
        if self._kind == "function" and not self.cases:
            raise ValueError("`answer` is a function, so `cases` must list arguments to try it on.")
        if self._kind != "numbers" and self.alternatives:
            raise ValueError(f"`alternatives` needs a numeric `answer`, not a {self._kind}.")

    def mark(self, given: Any) -> Mark:
        """Mark an answer without displaying anything.

        Parameters
        ----------
        given : object
            The student's answer. Numbers may be text such as "3/8" or "60%", a collection or a
            model. `...`, or a function that returns it, counts as not attempted.

        Returns
        -------
        Mark
            The `outcome` ("right", "wrong" or "not attempted") and a `message` in Markdown.

        Examples
        --------
        >>> third = Exercise(answer=1 / 3, hint="", solution="")
        >>> [third.mark(given).outcome for given in (0.333, 0.3, ...)]
        ['right', 'wrong', 'not attempted']
        """
        if is_blank(given):
            return NOT_ATTEMPTED
        if self._kind == "function":
            return mark_function(given, self.answer, self.cases, self.mistakes, self.lesson)
        return self._mark_word(given) if self._kind == "word" else self._mark_numbers(given)

    def describe(self) -> dict[str, Any]:
        """Describe the exercise as JSON data, from which a web page can mark numbers.

        Returns
        -------
        dict
            `kind` ("numbers", "word" or "function"), `hint` and `solution`. For numbers there are
            also `labels` (a name or "" for each number), `rules` and `fallback`. A rule has
            `intervals` (for each number, a list of closed intervals), `outcome` and `message`.
            An answer gets the first rule whose intervals hold all its numbers; with none, it is
            wrong and its message is `fallback`. Rules for infinite values are omitted.

        Examples
        --------
        >>> rule = Exercise(answer=3, hint="", solution="").describe()["rules"][0]
        >>> [(low, high)] = rule["intervals"][0]
        >>> rule["outcome"], low <= 3 <= high
        ('right', True)
        """
        texts = {"hint": cleandoc(self.hint), "solution": cleandoc(self.solution)}
        if self._kind != "numbers":
            return {"kind": self._kind, **texts}
        names, size = list(get_named_values(self.answer)), parse_numbers(self.answer).size
        rules = [
            {"intervals": rule.region, "outcome": rule.mark.outcome, "message": rule.mark.message}
            for rule in self._build_rules()
            if len(rule.region) == size and np.isfinite(np.concatenate(rule.region)).all()
        ]
        labels = list(map(str, names)) if len(names) == size else [""] * size
        return {
            "kind": self._kind,
            **texts,
            "labels": labels,
            "rules": rules,
            "fallback": FALLBACK_MESSAGE,
        }

    @property
    def _kind(self) -> str:
        if callable(self.answer):
            return "function"
        return "word" if isinstance(self.answer, str) else "numbers"

    def _build_rules(self) -> list[IntervalRule]:
        names, expected = list(get_named_values(self.answer)), parse_numbers(self.answer)
        mistakes = dict(self.mistakes)
        if ((expected > 0) & (expected < 1)).all():
            mistakes[PERCENT_MESSAGE] = 100 * expected
        answers = [
            (value, Mark("right", f"{note} {self.lesson}".strip()))
            for note, value in [("", self.answer), *self.alternatives.items()]
        ] + [(value, Mark("wrong", message)) for message, value in mistakes.items()]
        parsed = [(parse_numbers(value, names), mark) for value, mark in answers]
        return build_rules(parsed, self.tolerance)

    def _mark_word(self, given: Any) -> Mark:
        word = str(given).strip().casefold()
        if word == self.answer.casefold():
            return Mark("right", self.lesson)
        messages = (text for text, mistake in self.mistakes.items() if word == mistake.casefold())
        return Mark("wrong", next(messages, f"{quote_value(given)} is not the answer."))

    def _mark_numbers(self, given: Any) -> Mark:
        size = parse_numbers(self.answer).size
        form = "one number" if size == 1 else f"{size} numbers in a tuple"
        try:
            numbers = parse_numbers(given, list(get_named_values(self.answer)))
        except PARSE_ERRORS:
            return Mark("wrong", f"The answer is {form}, and {quote_value(given)} is not.")
        for rule in self._build_rules():
            if rule.matches(numbers):
                return rule.mark
        if numbers.size != size:
            return Mark("wrong", f"The answer is {form}; you gave {numbers.size}.")
        return Mark("wrong", f"{FALLBACK_MESSAGE} You gave {quote_value(given)}.")
