"""The explorers of lesson E."""

from lecture_lib.demos.multinomial.die import three_faced_die
from lecture_lib.demos.multinomial.federalist import disputed_papers
from lecture_lib.demos.multinomial.text import bag_of_words
from lecture_lib.demos.multinomial.tokenization import words

__all__ = ["bag_of_words", "disputed_papers", "three_faced_die", "words"]
