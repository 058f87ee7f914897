import pytest

from postman_robot.cli.main import main
from postman_robot.cli.reproduce_common import interval, median_interval, run_all


def test_students_interval():
    mean, half = interval([1.0, 2.0, 3.0])
    assert (mean, half) == pytest.approx((2, 4.303 / 3**0.5), abs=1e-3)


@pytest.mark.parametrize(("count", "low", "high"), [(2, 1, 2), (10, 2, 9), (20, 6, 15)])
def test_the_medians_interval_has_the_tabled_ranks(count, low, high):
    figure = median_interval(range(count, 0, -1))
    assert figure == {"median": (count + 1) / 2, "low": low, "high": high}


def test_jobs_come_back_in_order():
    assert run_all(abs, [-3, 1, -2], "jobs") == [3, 1, 2]


@pytest.mark.parametrize("seeds", ["1", "ten", "2.5", "99999"])
def test_a_bad_seed_count_is_refused(seeds, capsys):
    with pytest.raises(SystemExit):
        main(["reproduce", "tile-world", "--seeds", seeds])
    assert "from 2 to 1,000" in capsys.readouterr().err
