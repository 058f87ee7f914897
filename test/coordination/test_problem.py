import pytest
from errand_sites import CHARGER, site_with
from hypothesis import given, settings
from hypothesis import strategies as st

from postman_robot.coordination.problem import problem_of, shortfall
from postman_robot.site.model import Handover


@settings(deadline=None, derandomize=True)
@given(st.floats(-50, 50), st.sampled_from([0.0, 0.015, 0.25, 3.0]), st.integers(1, 300))
def test_the_shortfall_is_the_sum_over_each_second(margin, drain, seconds):
    expected = sum(max(0, drain * second - margin) for second in range(1, seconds + 1))
    assert shortfall(margin, drain, float(seconds)) == pytest.approx(expected, abs=1e-6)


def test_the_handover_lengthens_errands_but_not_waits_or_charging():
    errand_s = problem_of(site_with(handover=Handover(dwell_s=7))).errand_s
    assert (errand_s[CHARGER, 0], errand_s[0, CHARGER], errand_s[0, 0]) == (47, 40, 10)
