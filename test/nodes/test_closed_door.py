from graph_rig import Rig
from rooms import SITE_YAML, write_room

ANNEX = "  annex: {kind: office, position: [6.0, 2.0], letters: {every_s: 5}}\n  mailbox:"


def test_a_door_that_stays_closed_is_named_and_the_other_offices_are_served(ros, tmp_path):
    (closed := tmp_path / "closed").mkdir()
    world = write_room(closed).with_name("room.yaml")
    site = write_room(tmp_path, SITE_YAML.replace("  mailbox:", ANNEX), door=True)
    with Rig(site=str(site), world=str(world), speed=0.0, state_dir=str(tmp_path / "s")) as rig:
        failures = rig.until(lambda: [e for e in rig.events if e["kind"] == "failed"], "failure")
        assert (failures[0]["place"], failures[0]["detail"][:7]) == ("annex", "blocked")
        before = rig.delivered
        rig.until(lambda: rig.delivered > before, "delivery after the failure")
        assert rig.status["waiting_by_office"]["annex"] > 0
        assert (rig.status["collected_by_office"]["annex"], rig.contacts) == (0, 0)
