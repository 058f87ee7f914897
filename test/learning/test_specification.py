import numpy as np
import pytest

from postman_robot.learning.specification import (
    ALL_ERRANDS,
    Constraint,
    Cost,
    Specification,
    hamiltonian,
    reinforcement,
)

QUANTITIES, ERRANDS = ["dust", "water", "noise"], ["sweep", "fill"]
CHORES = Specification(
    (
        Cost("dust", 2.0, errand="sweep"),
        Constraint("water", 0.5, at_least=10, at_most=20, errand="fill"),
    )
)


@pytest.mark.parametrize(("water", "penalty"), [(4, 3.0), (10, 0.0), (20, 0.0), (22, 1.0)])
def test_a_constraint_costs_only_outside_its_bounds(water, penalty):
    criterion = CHORES.criterion(QUANTITIES, ERRANDS)
    assert hamiltonian(criterion, np.array([3.0, water, 0.0]), ALL_ERRANDS) == 6 + penalty


def test_an_errands_share_has_its_own_terms_and_the_common_ones():
    criterion = CHORES.adding(Cost("noise")).criterion(QUANTITIES, ERRANDS)
    state = np.array([3.0, 4.0, 100.0])
    assert [hamiltonian(criterion, state, errand) for errand in (0, 1)] == [106, 103]


def test_the_reward_is_the_scaled_and_bounded_fall():
    rewards = [reinforcement(10.0, after, 4.0) for after in (8.0, 11.0, -50.0, 50.0)]
    assert rewards == pytest.approx([0.05, -0.025, 0.1, -0.1])


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (Cost("dirt"), "unknown quantity 'dirt'; choose from dust, water, noise"),
        (Cost("dust", errand="mop"), "unknown errand 'mop'; choose from sweep, fill"),
        (Cost("dust", np.nan), "finite weight"),
        (Constraint("dust", -1.0), "penalty"),
        (Constraint("dust", 1.0, at_least=2, at_most=1), "at_least <= at_most"),
    ],
)
def test_a_bad_term_is_named(term, message):
    with pytest.raises(ValueError, match=message):
        CHORES.adding(term).criterion(QUANTITIES, ERRANDS)
