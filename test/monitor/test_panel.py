"""The widget, offscreen, against real nodes."""

import math
import os
import signal

import pytest
from live_robot import ACCENTED, FORMULA, MARKUP, SITE_YAML, live_robot, until

from postman_robot.monitor.building import COLOURS

CONFIRMING = SITE_YAML + "handover: {confirm: true, timeout_s: 3600}\n"


@pytest.fixture(scope="module")
def application(ros):
    from python_qt_binding.QtWidgets import QApplication

    return QApplication.instance() or QApplication(["test", "-platform", "offscreen"])


@pytest.fixture(scope="module")
def graph(application, tmp_path_factory):
    folder = tmp_path_factory.mktemp("panel")
    with live_robot(folder, "--letters", "requests", site=CONFIRMING) as running:
        yield running


class Operator:
    def __init__(self, application, robot):
        from postman_robot.monitor.panel import Panel

        self.panel, self._application = Panel(robot), application
        self.feed = self.panel.feed
        self.panel.resize(1100, 700)
        self.panel.show()

    def until(self, condition):
        return until(condition, self._application.processEvents)

    def click(self, widget, *where):
        from python_qt_binding.QtCore import Qt
        from python_qt_binding.QtTest import QTest

        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, *where)

    def press(self, control, place=None):
        controls = self.panel.controls
        if place:
            controls.places.setCurrentText(place)
        self.click(controls.buttons[control])
        self.until(lambda: not controls.timer.isActive())
        return controls.answer.text()

    def metres_in(self, seconds):
        """How far the robot gets in so many simulated seconds."""
        start, end_s = self.feed.pose[:2], self.feed.status["time"] + seconds
        self.until(lambda: self.feed.status["time"] >= end_s)
        return math.dist(start, self.feed.pose[:2])

    def gap_to(self, name):
        place = self.feed.building.find(name)
        return math.dist(self.feed.pose[:2], (place.x, place.y))

    def set_off(self):
        """Send the robot across the room, and wait until it is well on its way."""
        far = max(("mailbox", "charger", MARKUP, ACCENTED), key=self.gap_to)
        gap = self.gap_to(far)
        self.press("send_to", far)
        self.until(lambda: self.gap_to(far) < gap - 0.2)
        return far

    def rows(self, table):
        columns = range(table.columnCount())
        return [[table.item(r, c).text() for c in columns] for r in range(table.rowCount())]


@pytest.fixture(scope="module")
def operator(application, graph):
    operator = Operator(application, graph[0])
    operator.until(lambda: operator.feed.pose and operator.panel.controls.places.count())
    operator.until(lambda: operator.feed.status)
    yield operator
    operator.panel.stop()


def test_a_letter_is_added_fetched_confirmed_and_posted(operator):
    panel, feed = operator.panel, operator.feed
    assert "FAILED: no handover" in operator.press("confirm_handover")
    assert operator.press("add_letter", MARKUP).endswith(f"a letter waits at {MARKUP}")
    operator.until(lambda: f"Awaiting confirmation at {MARKUP}" in panel.banner.text())
    assert operator.gap_to(MARKUP) < 0.4
    operator.until(lambda: operator.rows(panel.errands)[0][:4] == ["▶", MARKUP, "1", "0"])
    assert all(math.isfinite(float(row[4])) for row in operator.rows(panel.errands))
    operator.press("confirm_handover")
    operator.until(lambda: "0 waiting, 1 carried" in panel.letters.text())
    operator.until(lambda: "Awaiting confirmation at mailbox" in panel.banner.text())
    operator.press("confirm_handover")
    operator.until(lambda: "1 delivered" in panel.letters.text())
    assert max(cost for _, cost in feed.costs) == 1


def test_pause_holds_the_robot_until_resume(operator):
    operator.set_off()
    operator.press("pause")
    operator.until(lambda: operator.panel.banner.text() == "Paused")
    office = max((MARKUP, ACCENTED), key=operator.gap_to)
    operator.press("add_letter", office)
    operator.metres_in(2)
    assert operator.metres_in(8) < 0.15
    operator.press("resume")
    operator.until(lambda: operator.gap_to(office) < 0.4)


def test_the_emergency_stop_holds_the_robot_until_release(operator):
    operator.set_off()
    operator.press("emergency_stop")
    operator.until(lambda: operator.panel.banner.text().startswith("EMERGENCY STOP"))
    assert "FAILED: the robot is held" in operator.press("send_to", "mailbox")
    operator.metres_in(2)
    assert operator.metres_in(8) < 0.15
    operator.until(
        lambda: ["guard", "warning"] in [r[:2] for r in operator.rows(operator.panel.nodes)]
    )
    operator.press("release")
    operator.until(lambda: not operator.feed.status["hold"])
    far = operator.set_off()
    operator.until(lambda: operator.gap_to(far) < 0.4)


def test_a_click_on_the_map_picks_a_place_and_only_offices_take_letters(operator):
    view, controls = operator.panel.map, operator.panel.controls
    for name, is_office in (("mailbox", False), (FORMULA, True)):
        place = operator.feed.building.find(name)
        operator.click(view, view.to_screen(place.x, place.y).toPoint())
        assert controls.places.currentText() == name
        assert controls.buttons["add_letter"].isEnabled() == is_office


def test_the_robot_is_drawn_where_it_is_with_its_rings_and_route(operator):
    feed, view = operator.feed, operator.panel.map
    operator.set_off()
    operator.until(lambda: len(feed.ranges) == 16 and feed.route and feed.fresh("pose"))
    x, y, yaw = feed.pose
    behind = view.to_screen(x - 0.15 * math.cos(yaw), y - 0.15 * math.sin(yaw)).toPoint()
    assert view.grab().toImage().pixelColor(behind).name() == COLOURS["robot"]
    operator.until(lambda: "%" in operator.panel.confidence.text)


def test_no_label_reads_a_name_as_markup(operator):
    from python_qt_binding.QtCore import Qt
    from python_qt_binding.QtWidgets import QLabel

    formats = {label.textFormat() for label in operator.panel.findChildren(QLabel)}
    assert formats == {Qt.TextFormat.PlainText}


def test_a_frozen_graph_is_shown_as_stale_and_then_recovers(operator, graph):
    panel = operator.panel
    os.kill(graph[1].pid, signal.SIGSTOP)
    try:
        operator.until(lambda: panel.banner.text().startswith("STALE: no status"))
        operator.until(lambda: {row[1] for row in operator.rows(panel.nodes)} == {"stale"})
        assert not panel.errands.isEnabled()
        assert panel.confidence.text == "Pose confidence unknown"
    finally:
        os.kill(graph[1].pid, signal.SIGCONT)
    operator.until(lambda: panel.errands.isEnabled() and "STALE" not in panel.banner.text())


def test_with_no_robot_it_says_where_one_is_and_a_stop_cancels_waiting_orders(application, graph):
    from postman_robot.nodes.client import Robot

    with Robot("elsewhere", timeout_s=1) as nobody:
        operator = Operator(application, nobody)
        controls = operator.panel.controls
        operator.until(lambda: "there are robots in /floor2/pat" in operator.panel.banner.text())
        nobody.timeout_s = 1000  # pressing the stop below would never end if this call lived on
        operator.click(controls.buttons["release"])
        nobody.timeout_s = 0.1
        assert "FAILED: no robot offers emergency_stop" in operator.press("emergency_stop")
        assert not operator.panel.grab().isNull()
        operator.panel.stop()
