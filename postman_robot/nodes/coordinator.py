"""The coordinator: runs the errands, and tells the operator what it does and why."""

import dataclasses
import functools
import json
import math
import time
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Bool, Float32, Float32MultiArray, String, UInt32

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.events import Event
from postman_robot.coordination.gauge import ChargeGauge
from postman_robot.coordination.ledger import FILE_NAME, Ledger
from postman_robot.coordination.mail import Mail
from postman_robot.coordination.postman import Postman
from postman_robot.coordination.scorecard import Scorecard
from postman_robot.nodes import messages
from postman_robot.nodes.action_legs import ActionLegs
from postman_robot.nodes.inbox import LATCHED, either_qos
from postman_robot.nodes.shell import ERROR, WARN, Health, Shell
from postman_robot.nodes.state import Checkpoint, Latch
from postman_robot.site.model import Handover

STATUS_EVERY_S, BATTERY_PATIENCE_S, REAL_DWELL_S = 0.25, 3.0, 10.0
_CHARGING = {
    BatteryState.POWER_SUPPLY_STATUS_CHARGING: True,
    BatteryState.POWER_SUPPLY_STATUS_FULL: True,
    BatteryState.POWER_SUPPLY_STATUS_DISCHARGING: False,
    BatteryState.POWER_SUPPLY_STATUS_NOT_CHARGING: False,
}


class CoordinatorNode(Shell):
    """Ticks the postman once a control cycle."""

    checks_places = True

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("coordinator", parameters)
        method = self.setting("method", "rbi", "rbi, hq, weighed or heuristic")
        policy = self.setting("policy", "", "policy file; empty for the site's or the shipped one")
        self._external = self.setting("external", False, "navigate_to_pose is someone else's")
        dock = self.setting("dock_service", "", "the base's Trigger service to dock, if any")
        undock = self.setting("undock_service", "", "the base's Trigger service to undock, if any")
        real = self.setting("real", False, "people, not a simulator, hand the letters over")
        if real and not self.site.handover.stated:
            self.site = dataclasses.replace(self.site, handover=Handover(REAL_DWELL_S))
        experience = self.state_dir / "experience.npz"
        self._dispatcher = Dispatcher(self.site, method, policy or None, experience)
        self._ledger = Ledger(self.state_dir / FILE_NAME)
        self._legs = ActionLegs(self, self._external, dock, undock)
        mail = Mail(self.site, self._ledger)
        self.postman = Postman(self.site, self._dispatcher, mail, self._legs, self._tell)
        self.scorecard = Scorecard()
        self._charge = Checkpoint(self.state_dir / "charge.npy", 1)
        self._gauge = ChargeGauge(self.site, *self._charge.read() or ())
        self._paused = Latch(self.state_dir / "paused")
        self.postman.paused = self._paused.on
        self._guard_hold, self._taken = "waiting for guard", False
        self._battery_awaited_until = math.inf
        self._position: tuple[float, float] | None = None

        self._batteries = self.inbox(BatteryState, "battery_state", either_qos())
        self._poses = self.inbox(PoseStamped, "pose")
        self._holds = self.inbox(String, "guard/hold", LATCHED)
        self._takings = self.inbox(Bool, "skills/taken", LATCHED)
        self._events = self.publisher(String, "events", 100)
        self._status = self.publisher(String, "status", LATCHED)
        self._delivered = self.publisher(UInt32, "mail/delivered", LATCHED)
        self._carried = self.publisher(UInt32, "mail/carried", LATCHED)
        self._waiting = self.publisher(Float32MultiArray, "mail/waiting")
        self._indexes = self.publisher(Float32MultiArray, "indexes")
        self._cost = self.publisher(Float32, "cost")
        self.trigger("pause", lambda: self._set_paused(True))
        self.trigger("resume", lambda: self._set_paused(False))
        self.trigger("confirm_handover", self._confirm)
        for place, topic in enumerate(self.site.topic_names):
            self.trigger(f"send_to/{topic}", functools.partial(self._send_to, place))
        self._status_at = 0.0
        self.cycle_timer(self._tick)

    def health(self) -> Health:
        postman = self.postman
        values = {
            "battery_percent": f"{postman.charge.percent:.1f}",
            "source": postman.charge.source,
        }
        if fault := postman.alarm or self._legs.fault:
            return Health(ERROR, fault, values)
        if postman.hold:
            return Health(WARN, f"holding: {postman.hold}", values)
        if postman.charge.source == "estimate":
            why = self._batteries.why_silent()
            return Health(WARN, f"the charge is an estimate from running time: {why}", values)
        return Health(message=postman.phase, values=values)

    def close(self) -> None:
        self._legs.halt()
        self._dispatcher.save()
        self._ledger.close()
        super().close()

    def _tick(self) -> None:
        now = self.job_time()
        self._battery_awaited_until = min(
            self._battery_awaited_until, time.monotonic() + BATTERY_PATIENCE_S
        )
        if state := self._batteries.newest():
            charging = _CHARGING.get(state.power_supply_status)
            self._gauge.report(now, 100 * state.percentage, state.voltage, charging)
            self._battery_awaited_until = 0.0
        if self._external:
            self._position = self._legs.position
        elif pose := self._poses.newest():
            self._position = messages.pose_from_ros(pose.pose)[:2]
        charge = self._gauge.read(now, self.postman.docked)
        self._charge.write(charge.percent)
        self.postman.tick(now, charge, self._position, self._hold())
        self.scorecard.update(self.postman)

    def _hold(self) -> str:
        if message := self._holds.newest():
            self._guard_hold = message.data
        if message := self._takings.newest():
            self._taken = message.data
        if self._guard_hold:
            return self._guard_hold
        if not self._legs.ready():
            return "waiting for navigate_to_pose"
        if time.monotonic() < self._battery_awaited_until:
            return "waiting for battery_state"
        return "another client is driving" if self._taken else ""

    def _tell(self, event: Event) -> None:
        self.scorecard.count(event)
        self._events.publish(String(data=json.dumps(event._asdict())))

    def on_beat(self) -> None:
        if time.monotonic() - self._status_at < STATUS_EVERY_S:
            return
        self._status_at = time.monotonic()
        status, mail = self.scorecard.status(self.postman), self.postman.mail
        self._status.publish(String(data=json.dumps(status)))
        self._delivered.publish(UInt32(data=mail.delivered))
        self._carried.publish(UInt32(data=mail.carried))
        self._waiting.publish(messages.floats_to_ros(mail.waiting))
        self._cost.publish(Float32(data=status["cost_now"]))
        if (errand := self.postman.errand) and errand.decision:
            self._indexes.publish(messages.floats_to_ros(errand.decision.indexes))

    def _set_paused(self, paused: bool) -> str:
        self.postman.set_paused(paused)
        self._paused.set(paused)
        return "paused" if paused else "resumed"

    def _confirm(self) -> str:
        if not self.postman.confirm():
            raise ValueError("no handover is waiting for confirmation")
        return "confirmed"

    def _send_to(self, place: int) -> str:
        if self._guard_hold:
            raise ValueError(f"the robot is held: {self._guard_hold}")
        self.postman.send_to(place)
        return f"going to {self.site.names[place]}"
