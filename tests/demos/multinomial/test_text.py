"""The bag-of-words explorer, and the numbers that lesson E states about it."""

from collections import Counter

import numpy as np

from lecture_lib.demos.multinomial import bag_of_words, words
from lecture_lib.demos.multinomial.text import PHRASE, TEXT
from tests.support.prose import assert_lesson_states

COUNTS = Counter(words(TEXT))


def test_bag_of_words_unseen_word_gives_probability_zero():
    assert bag_of_words().frame().readout.endswith("“moon” unseen, the phrase has probability 0.")


def test_bag_of_words_smoothed_probability_ignores_word_order():
    explorer, phrase = bag_of_words(), PHRASE.split()
    expected = np.prod([(COUNTS[w] + 1) / (COUNTS.total() + len(COUNTS) + 1) for w in phrase])
    for order in (phrase, sorted(phrase)):
        readout = explorer.frame(phrase=" ".join(order), smoothing=1).readout
        assert float(readout.split()[-1][:-1]) == float(f"{expected:.1e}")


def test_bag_of_words_long_phrase_does_not_underflow():
    readout = bag_of_words().frame(text="a b c d e f g h i j", phrase="a " * 500).readout
    assert readout.endswith("probability 1.0e-500.")


def test_bag_of_words_empty_phrase_asks_for_one():
    readout = bag_of_words().frame(text="Ho", phrase="?").readout
    assert readout == "1 word, 1 distinct (“ho” 1); type a phrase to get its probability."


def test_lesson_smoothed_probabilities_match_default_text():
    the, total, size = COUNTS["the"], COUNTS.total(), len(COUNTS) + 1
    assert_lesson_states(
        "E",
        f"The {size} words",
        f"1/{total + size} = {1 / (total + size):.3f}",
        f"{the}/{total} = {the / total:.3f}",
        f"{the + 1}/{total + size} = {(the + 1) / (total + size):.3f}",
    )
