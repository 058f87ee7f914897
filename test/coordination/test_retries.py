from postman_robot.coordination.retries import LONGEST_PAUSE_S, Retries


def test_pauses_double_up_to_a_limit_and_a_success_ends_them():
    retries = Retries(places=3, charger=2)
    for pause_s in (30, 60, 120, 240, 480, 960, LONGEST_PAUSE_S, LONGEST_PAUSE_S):
        retries.note(0, 0, 1, succeeded=False)
        assert not retries.ready(pause_s - 1)[0] and retries.ready(pause_s).all()
    retries.note(0, 0, 1, succeeded=True)
    assert retries.ready(0).all()


def test_the_charger_is_always_tried_again_soon():
    retries = Retries(places=3, charger=2)
    for _ in range(9):
        retries.note(0, 2, 500, succeeded=False)
    assert retries.ready(30).all()
