import pytest

from postman_robot.learning.value_learner import Settings
from postman_robot.thesis.behaviours import nearest, quantities
from postman_robot.thesis.experiments import thesis_task
from postman_robot.thesis.world import act, perceive

TASK = thesis_task("periodic", 100, Settings())
OFFICE3, MAILBOX, CHARGER = 2, 3, 4


def after(*places):
    world = TASK.world(seed=1)
    for decision, place in enumerate(places):
        act(world, decision, place)
    return world, dict(zip(quantities(TASK.site), world.state, strict=True))


def test_the_first_errand_worked_out_on_paper():
    world, state = after(OFFICE3)
    assert list(state.values()) == [1, 1, 0, 2, 89.5, 42, 0]
    inputs = perceive(world)
    assert len(inputs) == 40
    assert inputs[35:].tolist() == [0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("places", "fruitless"),
    [
        ([MAILBOX], 1),
        ([OFFICE3, MAILBOX], 0),
        ([OFFICE3, CHARGER], 1),
        ([OFFICE3, MAILBOX, OFFICE3, CHARGER], 0),
    ],
)
def test_an_errand_is_fruitless_if_its_end_does_not_lower_f(places, fruitless):
    assert after(*places)[1]["fruitless"] == fruitless


def test_the_battery_stops_at_zero():
    assert after(*[OFFICE3, MAILBOX] * 5)[1]["battery"] == 0


def test_nearest_minds_a_fruitless_errand_more_than_the_longest():
    assert nearest(TASK.site).terms[1].penalty == 65
