import json

from PIL import Image

from postman_robot.cli.main import main


def reproduce(folder, capsys, *options):
    quick = ["--seeds", "2", "--decisions", "1000", "--rounds", "1", "--json"]
    main(["reproduce", "thesis", "--out", str(folder), *quick, *options])
    return json.loads(capsys.readouterr().out.splitlines()[-1])


def test_tables_pictures_and_variants(tmp_path, capsys):
    plain = reproduce(tmp_path, capsys)
    assert set(plain["periodic"]) == {"flat_q", "three_level_q", "rbi_full", "rbi_reduced"}
    flat = plain["poisson"]["flat_q"]
    assert flat["thesis"] == 0.9
    assert 1 < flat["low"] <= flat["median"] <= flat["high"]  # it is still exploring
    assert plain["skill"]["trials_arrived"]["median"] > 15
    for name in ("coordination", "navigation"):
        assert Image.open(tmp_path / f"{name}.png").width == 800

    variant = ["--rule", "sarsa", "--traces", "replacing", "--exploration", "boltzmann"]
    other = reproduce(tmp_path, capsys, *variant)
    assert other["poisson"]["flat_q"]["each"] != flat["each"]
    assert other["skill"] == plain["skill"]
