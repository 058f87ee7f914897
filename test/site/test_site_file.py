import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rooms import SITE_YAML, write_room

from postman_robot.site import InputError, Place, Site, load_robot, load_site
from postman_robot.site.shipped import config_path

TIMES_ONLY = """\
places:
  2.10: {kind: office, letters: {per_hour: 5}}
  NO: {kind: mailbox}
  c: {kind: charger}
travel_s:
  NO: {2.10: 30}
  c: {2.10: 20, NO: 40}
battery: {drain_percent_per_s: 0.05, threshold_percent: 60}
"""


def load(tmp_path, text):
    (tmp_path / "site.yaml").write_bytes(text.encode())
    return load_site(tmp_path / "site.yaml")


def test_default_routes_match_table_4_2():
    site = load_site()
    steps = {(0, 1): 39, (0, 2): 62, (1, 2): 41, (3, 0): 34, (3, 1): 43, (3, 2): 65}
    steps |= {(4, 0): 40, (4, 1): 29, (4, 2): 42, (4, 3): 44}
    for (a, b), count in steps.items():
        metres = site.distances.metres_from(site.places[a].position)[b]
        assert metres == pytest.approx(0.25 * count, rel=0.15)


@pytest.mark.parametrize(
    "saved",
    [
        TIMES_ONLY,
        "\ufeff" + TIMES_ONLY.replace("\n", "\r\n"),
        TIMES_ONLY.replace("0.05", "5e-2").replace(": ", ":\N{NO-BREAK SPACE}"),
        TIMES_ONLY.replace("kind: office", "Kind: Office").replace("battery", "BATTERY"),
        "---\n" + TIMES_ONLY.replace("{kind: mailbox}", "{<<: {kind: mailbox}}") + "\n\n",
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    site = load(tmp_path, saved)
    assert site.names == ["2.10", "NO", "c"]
    assert site.battery.drain_percent_per_s == 0.05
    assert site.travel_s.tolist() == [[10, 30, 20], [30, 10, 40], [20, 40, 10]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("battery", "batery", "line 8: batery: unknown key 'batery'; did you mean 'battery'"),
        ("travel_s:", "wait_s: 1\nwait_s: 2\ntravel_s:", "line 6: 'wait_s' is already on line 5"),
        ("0.05", "fast", "line 8: battery.drain_percent_per_s: expected a number"),
        ("0.05", ".nan", "expected a number"),
        ("0.05", "0,05", "line 8: battery.05: unknown key"),
        (", NO: 40", "", "no time between 'NO' and 'c'"),
        ("{2.10: 30}", "{2.10: 30, c: 41}", "41 s the other way"),
        ("{2.10: 30}", "{2.1: 30}", "unknown place '2.1'; did you mean '2.10'"),
        ("kind: mailbox", "kind: office", "one mailbox, not 0"),
        ("per_hour: 5", "per_hour: 5, every_s: 3", "either per_hour or every_s"),
        ("  c: {kind", "\tc: {kind", "line 4: YAML needs spaces"),
        ("places:", "version: 2\nplaces:", "upgrade postman_robot"),
        ("0.05", "!!python/object/apply:os.getpid []", "expected a number"),
    ],
)
def test_bad_sites_name_the_file_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"site.yaml.*{re.escape(message)}"):
        load(tmp_path, TIMES_ONLY.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3.6, 1.0", "5.0, 1.0", "line 3: places.desk.position: .5, 1. is inside a wall"),
        ("3.6, 1.0", "6.0, 2.0", "out of reach"),
        ("3.6, 1.0", "4.8, 2.0", "the robot needs 0.3"),
        ("3.6, 1.0", "-1, 2.0", "outside the map"),
        ("room.yaml", "gone.yaml", "line 1: map: no such file"),
    ],
)
def test_places_the_robot_cannot_use(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load_site(write_room(tmp_path, SITE_YAML.replace(old, new)))


def test_bombs_are_refused(tmp_path):
    aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
        f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]\n" for i in range(1, 30)
    )
    for text in (aliases, "a: " + "[" * 100_000, "#" * 21_000_000):
        with pytest.raises(InputError, match=r"limit|nesting depth"):
            load(tmp_path, text)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, len(TIMES_ONLY)), st.integers(0, 12), st.text("{}[]:,&*<!- \n1a", max_size=4))
def test_any_slip_gives_a_site_or_one_line(tmp_path_factory, at, cut, typed):
    try:
        site = load(
            tmp_path_factory.getbasetemp(), TIMES_ONLY[:at] + typed + TIMES_ONLY[at + cut :]
        )
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert (site.travel_s > 0).all()


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("aü_2. <=", min_size=1, max_size=4), min_size=1, max_size=8, unique=True))
def test_topic_names_are_valid_and_distinct(names):
    places = tuple(Place(name, "office") for name in names)
    topics = Site(places, None, np.zeros(0), robot=None).topic_names
    assert len(set(topics)) == len(names)
    assert all(re.fullmatch("[A-Za-z](_?[A-Za-z0-9])*", topic) for topic in topics)


def test_shipped_files_load_and_a_wrong_name_lists_them():
    assert all(load_site(path).offices for path in config_path("sites").glob("*.yaml"))
    assert all(load_robot(path.stem).beams for path in config_path("robots").glob("*.yaml"))
    with pytest.raises(InputError, match=r"nomad200.*turtlebot"):
        load_robot("roomba")
