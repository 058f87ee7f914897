import numpy as np
import pytest

from postman_robot.learning.coarse_coding import coarse_code


def coded(value):
    units = np.empty(4)
    coarse_code(value, 10.0, 18.0, units)
    return units


def test_a_value_on_a_centre_half_fills_that_unit():
    assert coded(13.0) == pytest.approx([0.018, 0.5, 0.982, 1.0], abs=1e-3)


def test_units_fall_as_the_value_rises_and_saturate_far_outside():
    codes = np.array([coded(value) for value in (-1e9, *range(8, 21), 1e9)])
    assert (np.diff(codes, axis=0) <= 0).all()
    assert codes[0] == pytest.approx(1)
    assert codes[-1] == pytest.approx(0)
