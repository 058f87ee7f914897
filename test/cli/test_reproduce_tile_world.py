import json

import numpy as np

from postman_robot.cli.main import main


def test_two_seeds_of_the_whole_table(capsys):
    main(["reproduce", "tile-world", "--seeds", "2", "--json"])
    *text, last = capsys.readouterr().out.splitlines()
    table = json.loads(last)
    # Two seeds scatter more than the ten of the documented table.
    assert (np.array(table["best"]) > [980, 250, 300, 280]).all()
    assert min(table["best_carried"]) > 200
    assert table["mixed"][0] > 600 and table["scratch"][0] > 900
    assert table["noisier"][1] > table["mixed"][1]
    assert table["weight_steps"] < 10_000
    assert any("938" in line for line in text)
