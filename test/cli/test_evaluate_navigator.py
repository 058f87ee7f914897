import json

import numpy as np
import pytest
from navigation_scenes import HIGH_DOOR, LOW_DOOR, WALL, room
from PIL import Image

from postman_robot.cli.main import main

HEADER = "route,start_x,start_y,start_yaw,goal_x,goal_y"


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, map_ in {"map": room(*WALL), "shut": room(*WALL, LOW_DOOR, HIGH_DOOR)}.items():
        Image.fromarray(map_.free[::-1]).save(f"{name}.png")
        meta = {"image": f"{name}.png", "resolution": 0.05, "origin": [0, 0, 0], "negate": 0}
        (tmp_path / f"{name}.yaml").write_text(
            json.dumps(meta | {"occupied_thresh": 0.65, "free_thresh": 0.2})
        )


def evaluate(options):
    main(f"evaluate navigator --map map.yaml {options}".split())


def test_evaluate_scores_traces_and_draws(tmp_path, capsys):
    (tmp_path / "r.csv").write_text(f"{HEADER},shortest_m\n7,1,1,0,4,5,5\n9,1,1,0,9,1,8\n")
    evaluate("--world shut.yaml --routes r.csv --trace t.csv")
    failure, scores = capsys.readouterr().out.splitlines()
    assert failure.startswith("route 9: blocked")
    trace = np.genfromtxt("t.csv", delimiter=",", names=True)
    track = trace[trace["route"] == 7]
    assert track[0].tolist() == (7, 0, 1, 1, 0, 0)
    assert np.hypot(track["x"][-1] - 4, track["y"][-1] - 5) < 0.3
    expected = {"success": 0.5, "contacts": 0, "pace": round(10 / track["time_s"][-1], 3)}
    assert json.loads(scores).items() >= expected.items()
    assert Image.open("t.routes.png").width > 500


def test_evaluate_draws_its_own_routes(capsys):
    evaluate("--count 3 --robot turtlebot --policy follower")
    assert json.loads(capsys.readouterr().out).items() >= {"routes": 3, "success": 1}.items()


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("", "", "no routes"),
        ("1,5.05,3,0,1,1", "", "line 2: route 1 starts off the map, in a wall"),
        ("1,1,1,0,2,2\n1,1,1,0,2,2", "", "line 3: route 1 is repeated"),
        ("1,1,1,0,2,2", "--trace r.csv", "would overwrite"),
        ("1,1,1,0,2,2", "--picture p.doc", "must end in"),
        ("1,1,1,0,2,2", "--policy map.png", "not a policy file"),
    ],
)
def test_evaluate_names_bad_input(tmp_path, rows, options, cause):
    (tmp_path / "r.csv").write_text(f"{HEADER}\n{rows}\n")
    with pytest.raises(SystemExit, match=cause):
        evaluate(f"--routes r.csv {options}")
