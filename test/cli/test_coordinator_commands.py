import json

import pytest

from postman_robot.cli.main import main
from postman_robot.coordination import training

SITE = """
places:
  "=lab": {kind: office, letters: {per_hour: 30}}
  mailbox: {kind: mailbox}
  charger: {kind: charger}
travel_s: {mailbox: {"=lab": 20}, charger: {"=lab": 30, mailbox: 25}}
battery: {drain_percent_per_s: 0.1, threshold_percent: 50}
"""


@pytest.fixture(autouse=True)
def in_a_folder_with_a_site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site.yaml").write_text(SITE)


def evaluate(words):
    main(f"evaluate coordinator --site site.yaml --json {words}".split())


@pytest.mark.parametrize("method", ["rbi", "hq", "weighed"])
def test_a_trained_policy_beats_the_heuristic(method, monkeypatch, capsys):
    monkeypatch.setattr(training, "_SITE_DECISIONS", 10_000)
    main(f"train coordinator --site site.yaml --method {method} --out policy".split())
    for policy in ("policy", "heuristic"):
        evaluate(f"--policy {policy} --seconds 10000")
    trained, baseline = map(json.loads, capsys.readouterr().out.splitlines()[-2:])
    assert trained["method"] == method and trained["cost"] < baseline["cost"]


def test_the_trace_and_cost_of_a_log_out_of_order(tmp_path, capsys):
    (tmp_path / "log.csv").write_text("Office;Count;Time_s\n=LAB;9;500\n=lab;2;5\n")
    evaluate("--policy heuristic --letters log.csv --seconds 50 --trace trace.csv")
    assert (tmp_path / "trace.csv").read_text() == "time_s,place\n30,'=lab\n50,mailbox\n"
    assert json.loads(capsys.readouterr().out)["cost"] == (2 * 26 + 0.5 * 2 * 20) / 50


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,attic,1", "attic"), ("1,mailbox,1", "not an office"), ("1,=lab,-1", "negative")],
)
def test_a_bad_log_is_refused_with_its_line(tmp_path, row, cause):
    (tmp_path / "log.csv").write_text(f"time_s,office,count\n{row}\n")
    with pytest.raises(SystemExit, match=rf"log\.csv.*2.*{cause}"):
        evaluate("--letters log.csv")
