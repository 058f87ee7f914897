import pytest

from postman_robot.learning.intervals import interval, median_interval


def test_students_interval():
    mean, half = interval([1.0, 2.0, 3.0])
    assert (mean, half) == pytest.approx((2, 4.303 / 3**0.5), abs=1e-3)


@pytest.mark.parametrize(("count", "low", "high"), [(2, 1, 2), (10, 2, 9), (20, 6, 15)])
def test_the_medians_interval_has_the_tabled_ranks(count, low, high):
    figure = median_interval(range(count, 0, -1))
    assert figure == {"median": (count + 1) / 2, "low": low, "high": high}
