import numpy as np
import pytest

from postman_robot.learning.streams import new_stream, normal, uniform


def test_streams_have_the_right_moments_and_repeat():
    stream = new_stream(3)
    flat, bell = np.array([(uniform(stream), normal(stream)) for _ in range(20_000)]).T
    assert 0 <= flat.min() < flat.max() < 1
    assert [flat.mean(), bell.mean(), bell.std()] == pytest.approx([0.5, 0, 1], abs=0.02)
    assert uniform(new_stream(3)) == flat[0] != uniform(new_stream(4))
