"""The panel's buttons. A call never blocks, so the emergency stop is always within reach."""

from collections.abc import Callable

from python_qt_binding.QtCore import Qt, QTimer
from python_qt_binding.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from postman_robot.monitor.building import Building
from postman_robot.monitor.gauges import Line
from postman_robot.nodes.client import STOPS, Robot

POLL_MS = 20
LABELS = {
    "emergency_stop": "EMERGENCY STOP",
    "release": "Release",
    "pause": "Pause",
    "resume": "Resume",
    "confirm_handover": "Confirm handover",
    "send_to": "Send there",
    "add_letter": "Add a letter",
}


class Controls(QWidget):
    """`buttons` go by the name of their service. `answer` shows what the robot said."""

    def __init__(self, robot: Robot) -> None:
        super().__init__()
        self._robot = robot
        self._building: Building | None = None
        self._calls: list[tuple[str, Callable[[], str | None]]] = []
        self.timer = QTimer(self)
        self.timer.timeout.connect(self._poll)
        self.places, self.answer = QComboBox(), Line("color: {}; font-weight: bold")
        self.places.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.places.setMinimumContentsLength(14)
        self.places.currentIndexChanged.connect(lambda index: self._enable())
        self.buttons = {service: QPushButton(label) for service, label in LABELS.items()}
        row = QHBoxLayout()
        for service, button in self.buttons.items():
            button.clicked.connect(lambda checked=False, name=service: self._press(name))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a stray space bar repeats no click
            if service == "send_to":
                row.addStretch()
                row.addWidget(self.places)
            row.addWidget(button)
        self.buttons["emergency_stop"].setStyleSheet(
            "background: #c62828; color: white; font-weight: bold; padding: 8px 18px"
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.answer)
        self._enable()

    def offer(self, building: Building | None) -> None:
        """List the places of a site."""
        if building and building is not self._building:
            self._building, chosen = building, self.places.currentText()
            self.places.clear()
            self.places.addItems([place.name for place in building.places])
            self.places.setCurrentText(chosen)

    def _enable(self) -> None:
        index = self.places.currentIndex()
        kind = self._building.places[index].kind if self._building and index >= 0 else ""
        self.buttons["send_to"].setEnabled(bool(kind))
        self.buttons["add_letter"].setEnabled(kind == "office")

    def _press(self, control: str) -> None:
        service = control
        if control in ("send_to", "add_letter") and self._building:
            service += f"/{self._building.places[self.places.currentIndex()].topic}"
        if control in STOPS:  # an order that still waits for its service must not undo this one
            self._calls = [call for call in self._calls if call[0] in (*STOPS, "add_letter")]
        self._calls.append((control, self._robot.request(service)))
        self.answer.say(f"{LABELS[control]}: waiting for the robot…", "warning")
        self.timer.start(POLL_MS)
        self._poll()

    def _poll(self) -> None:
        for call in list(self._calls):
            control, poll = call
            try:
                if (answer := poll()) is None:
                    continue
                self.answer.say(f"{LABELS[control]}: {answer}")
            except (ValueError, TimeoutError) as error:
                self.answer.say(f"{LABELS[control]} FAILED: {error}", "error")
            self._calls.remove(call)
        if not self._calls:
            self.timer.stop()
