"""The ternary plot's projection."""

import numpy as np
import pytest

from lecture_lib.demos.triangle import project_proportions


def test_project_proportions_vertices_form_equilateral_triangle():
    vertices = np.transpose(project_proportions(np.eye(3)))
    sides = np.linalg.norm(vertices - np.roll(vertices, 1, axis=0), axis=1)
    assert sides == pytest.approx([2 / np.sqrt(3)] * 3)


def test_project_proportions_y_equals_second_proportion():
    assert project_proportions([0.1, 0.7, 0.2])[1] == pytest.approx(0.7)
