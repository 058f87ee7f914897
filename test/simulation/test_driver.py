from navigation_scenes import driver_in, finish, room


def test_halting_brakes_and_goes_idle():
    driver = driver_in(room(), (1.0, 3.0, 0.0))
    assert driver.tick() is None
    driver.go((9, 3))
    steps = [driver.tick() for _ in range(30)]
    assert steps[-1].distance_remaining < steps[0].distance_remaining - 1
    driver.halt()
    assert [driver.tick() for _ in range(9)] == [None] * 9
    assert driver.base.velocity == (0, 0)


def test_the_same_seed_gives_the_same_run():
    def end(seed):
        driver = driver_in(room(), (1.0, 3.0, 2.0), seed=seed)
        driver.go((5, 1))
        finish(driver)
        return driver.base.true_pose

    assert end(1) == end(1) != end(2)
