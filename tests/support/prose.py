"""Assertions about the numbers that a lesson's Markdown and an explorer's readout state."""

import re
from functools import cache

from lecture_lib.launch.lessons import find_lesson, read_lesson


@cache
def read_prose(lesson):
    cells = read_lesson(find_lesson(lesson)).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def assert_lesson_states(lesson, *phrases):
    """Each phrase, built from independently computed numbers, occurs in the lesson's Markdown."""
    for phrase in phrases:
        found = re.search(rf"(?<![\d.]){re.escape(phrase)}(?!\d)", read_prose(lesson))
        assert found, f"Lesson {lesson} does not state {phrase!r}."


def parse_decimals(readout):
    """Every number in `readout` that has a decimal point."""
    text = re.sub(r"(?<=\d),(?=\d)", "", readout.replace("−", "-"))
    return [float(number) for number in re.findall(r"-?\d+\.\d+", text)]


def get_preset_readout(explorer, name):
    return explorer.renderer.frame(explorer.presets[name]).readout
