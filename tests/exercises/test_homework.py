"""The seeded data and the assertions that the homework notebooks import."""

import numpy as np
import pytest

from lecture_lib.exercises.homework import Homework, HomeworkError, assert_correct, assert_numbers


def make_homework(student_id, name="A"):
    return Homework(name, student_id, lambda rng: {"values": rng.normal(size=3)})


def test_data_depend_on_id_and_assignment_but_not_on_case_or_spaces():
    values = make_homework("ab12").get_data("values")
    assert np.array_equal(make_homework(" AB12 ").get_data("values"), values)
    for other in (make_homework("ab13"), make_homework("ab12", name="B")):
        assert not np.isclose(other.get_data("values"), values).any()


def test_changing_data_leaves_hidden_test_unaffected():
    homework, received = make_homework(12345), []
    original = homework.get_data("values").tolist()
    homework.get_data("values")[:] = 0
    homework.run_test(lambda values: received.extend(values))
    assert received == original


def test_empty_id_raises():
    with pytest.raises(HomeworkError, match="STUDENT_ID is empty"):
        make_homework(" ")


@pytest.mark.parametrize("answer", [..., None, "many", [1, 2], np.nan, np.eye(2), abs])
def test_assert_numbers_wrong_type_or_shape_raises(answer):
    with pytest.raises(HomeworkError, match=r"no answer yet|one finite number"):
        assert_numbers(answer)


def test_assert_correct_right_rounding_passes_beside_close_mistake(capsys):
    assert_correct(1.235, 1.23456, {"n − 1": 1.235})
    assert "right" in capsys.readouterr().out


def test_assert_correct_failure_is_plain_text():
    with pytest.raises(HomeworkError, match=r"^Sign\. <lambda>\(2\) gave -2, and should give 2\.$"):
        assert_correct(lambda x: -x, abs, {"Sign.": np.negative}, [(2,)])
