from types import SimpleNamespace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from postman_robot.coordination.events import Event
from postman_robot.monitor import tables
from postman_robot.monitor.run_log import Letters


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 9), st.integers(0, 500)), min_size=1, max_size=40))
def test_waits_count_each_letter_of_a_bundle(bundles):
    figures = tables.wait_figures([Letters("a", n, 7, 7 + wait) for n, wait in bundles], 1000)
    each = sorted(wait for n, wait in bundles for _ in range(n))
    assert figures["mean_wait_s"] == round(float(np.mean(each)), 1)
    assert figures["p95_wait_s"] == each[-(-95 * len(each) // 100) - 1]
    assert figures["worst_wait_s"] == each[-1]


def test_a_letter_that_is_never_collected_is_the_worst():
    figures = tables.wait_figures([Letters("a", 1, 0, 10), Letters("a", 1, 100)], 1000)
    assert (figures["worst_wait_s"], figures["still_waiting"]) == (900, 1)


def test_each_errand_gets_its_ending_and_cause():
    events = [
        (0, "held", "", 0, "waiting for guard"),
        (1, "errand", "a", 0, "highest index"),
        (5, "reached", "a", 0, "4 s"),
        (6, "collected", "a", 3, ""),
        (6, "errand", "b", 0, "highest index"),
        (8, "interrupted", "b", 0, "a letter is due"),
        (8, "errand", "c", 0, "a letter is due"),
        (9, "errand", "d", 0, "sent by the operator"),
        (12, "reached", "d", 0, "3 s"),
        (20, "failed", "d", 0, "not confirmed"),
        (21, "errand", "a", 0, "highest index"),
        (22, "held", "", 0, "paused"),
        (30, "errand", "b", 0, "highest index"),
    ]
    run = SimpleNamespace(events=[Event(*event) for event in events])
    keys = "place", "outcome", "seconds", "letters", "cause"
    assert [tuple(row[key] for key in keys) for row in tables.errands(run)] == [
        ("a", "done", 4, 3, ""),
        ("b", "interrupted", 2, 0, "a letter is due"),
        ("c", "dropped", 1, 0, ""),
        ("d", "failed", 11, 0, "not confirmed"),
        ("a", "held", 1, 0, "paused"),
        ("b", "under way", None, 0, ""),
    ]
    assert [row["cause"] for row in tables.troubles(run)] == ["not confirmed", "paused"]
    never_started = SimpleNamespace(events=run.events[:1])
    assert tables.troubles(never_started)[0]["cause"] == "waiting for guard"
