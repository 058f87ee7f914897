import pytest

from postman_robot.cli.main import main
from postman_robot.cli.seeds import run_all


def test_jobs_come_back_in_order():
    assert run_all(abs, [-3, 1, -2], "jobs") == [3, 1, 2]


@pytest.mark.parametrize("seeds", ["1", "ten", "2.5", "99999"])
def test_a_bad_seed_count_is_refused(seeds, capsys):
    with pytest.raises(SystemExit):
        main(["reproduce", "tile-world", "--seeds", seeds])
    assert "from 2 to 1,000" in capsys.readouterr().err
