"""The operator's panel: what the robot is doing and why, and the controls to step in."""

import math

from python_qt_binding.QtCore import Qt, QTimer
from python_qt_binding.QtGui import QColor, QPalette
from python_qt_binding.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from postman_robot.monitor.building import COLOURS
from postman_robot.monitor.controls import Controls
from postman_robot.monitor.feed import Feed
from postman_robot.monitor.gauges import LEVEL_COLOURS, Bar, CostChart, Line, Table
from postman_robot.monitor.map_view import MapView
from postman_robot.monitor.wording import battery_line, headline, letters_line
from postman_robot.nodes.client import Robot

FRAME_MS, FRAMES_PER_FIGURES, DOUBTFUL = 125, 4, 0.5
CHOSEN = "\N{BLACK RIGHT-POINTING TRIANGLE}"


class Panel(QWidget):
    """Call `stop` before closing the robot."""

    def __init__(self, robot: Robot) -> None:
        super().__init__()
        self.setObjectName("PostmanPanel")
        self.setWindowTitle(f"Postman robot {robot.namespace.strip('/')}".strip())
        self._robot, self._frames = robot, 0
        self.feed, self.controls = Feed(robot), Controls(robot)
        self.banner = Line("background: {}; color: white; font: bold 13pt; padding: 7px")
        self.map, self.chart = MapView(self.feed), CostChart(self.feed)
        self.battery, self.confidence = Bar(), Bar()
        self.letters, self.values = Line("font-weight: bold"), Line()
        self.errands = Table(["", "Errand", "Waiting", "Collected", "Index"], 1, (2, 3, 4))
        self.errands.setColumnWidth(0, 22)
        self.nodes = Table(["Node", "Health", "Message"], 2)
        self.nodes.setColumnWidth(0, 100)
        self.map.picked.connect(self.controls.places.setCurrentText)
        self.errands.cellPressed.connect(
            lambda row, _: self.controls.places.setCurrentText(self.errands.item(row, 1).text())
        )
        self._lay_out()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._frame)
        self._timer.start(FRAME_MS)
        self._frame()

    def stop(self) -> None:
        """Stop using the robot."""
        self._timer.stop()
        self.controls.timer.stop()

    def _lay_out(self) -> None:
        bars = QHBoxLayout()
        bars.addWidget(self.battery)
        bars.addWidget(self.confidence)
        figures, palette = QWidget(), self.palette()
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText):
            # Stale figures are greyed out, but the last known ones must stay legible.
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(115, 115, 115))
        figures.setPalette(palette)
        side = QVBoxLayout(figures)
        side.setContentsMargins(0, 0, 0, 0)
        side.addLayout(bars)
        for widget, share in (
            (self.letters, 0),
            (self.errands, 5),
            (self.values, 0),
            (self.chart, 2),
            (self.nodes, 5),
        ):
            side.addWidget(widget, share)
        splitter = QSplitter(Qt.Orientation.Horizontal)
        splitter.addWidget(self.map)
        splitter.addWidget(figures)
        splitter.setSizes([640, 360])
        column = QVBoxLayout(self)
        column.addWidget(self.banner)
        column.addWidget(splitter, 1)
        column.addWidget(self.controls)

    def _frame(self) -> None:
        self.feed.poll()
        self.banner.say(*self._headline())
        self.map.update()
        if self._frames % FRAMES_PER_FIGURES == 0:
            self.controls.offer(self.feed.building)
            self._show_health()
            if self.feed.status:
                self._show_status()
        self._frames += 1

    def _headline(self) -> tuple[str, str]:
        feed = self.feed
        if feed.fault:
            return feed.fault, "error"
        if not feed.status:
            return f"No coordinator yet in {self._robot.whereabouts()}", "stale"
        if not feed.fresh("status"):
            silence = f"STALE: no status for {feed.age_s('status'):.0f} s"
            return f"{silence}. The robot may still be moving", "stale"
        if not feed.fresh("pose") and feed.age_s("pose") < math.inf and not feed.status["hold"]:
            return f"STALE: no pose for {feed.age_s('pose'):.0f} s", "stale"
        return headline(feed.status)

    def _show_health(self) -> None:
        feed = self.feed
        self.nodes.fill(
            [(row, "" if row[1] == "ok" else LEVEL_COLOURS[row[1]]) for row in feed.health()]
        )
        if feed.fresh("confidence"):
            level = "ok" if feed.confidence >= DOUBTFUL else "error"
            self.confidence.say(f"Pose confidence {feed.confidence:.0%}", feed.confidence, level)
        else:
            self.confidence.say("Pose confidence unknown", 0.0, "stale")

    def _show_status(self) -> None:
        status, building, fresh = self.feed.status, self.feed.building, self.feed.fresh("status")
        low = building and status["battery_percent"] < building.threshold_percent
        level = "stale" if not fresh else "warning" if low else "ok"
        self.battery.say(f"Battery {battery_line(status)}", status["battery_percent"] / 100, level)
        self.letters.say(f"Letters: {letters_line(status)}")
        self.values.say("   ".join(f"{k} {_number(v)}" for k, v in status["values"].items()))
        self.values.setVisible(bool(status["values"]))
        for widget in (self.battery, self.letters, self.errands, self.values, self.chart):
            widget.setEnabled(fresh)
        self.chart.update()

        indexes, chosen = status["indexes"], status["errand"]
        names = [place.name for place in building.places] if building else list(indexes)
        names.sort(key=lambda n: (n != chosen, math.inf if indexes.get(n) is None else -indexes[n]))
        self.errands.fill(
            [
                (
                    (
                        CHOSEN if name == chosen else "",
                        name,
                        str(status["waiting_by_office"].get(name, "")),
                        str(status["collected_by_office"].get(name, "")),
                        _number(indexes.get(name)),
                    ),
                    COLOURS["robot"] if name == chosen else "",
                )
                for name in names
            ]
        )


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
