"""What the robot is doing and why, in the words that the panel and the command share."""

from typing import Any

from postman_robot.nodes.goals import EMERGENCY_STOP


def headline(status: dict[str, Any]) -> tuple[str, str]:
    """Return a sentence for a status, and its level: ok, warning or error."""
    hold, errand, phase = status["hold"], status["errand"], status["phase"]
    if hold == EMERGENCY_STOP:
        return "EMERGENCY STOP: the robot stands until it is released", "error"
    if hold:
        return "Paused" if hold == "paused" else f"Holding: {hold}", "warning"
    if errand is None:
        doing = phase.capitalize()
    else:
        preposition = {"driving": "to", "undocking": "for"}.get(phase, "at")
        why = status["reason"] or "sent by the operator"
        doing = f"{phase.capitalize()} {preposition} {errand}: {why}"
    if status["alarm"]:
        return f"Alarm: {status['alarm']}. {doing}", "error"
    return doing, "warning" if phase == "awaiting confirmation" else "ok"


def letters_line(status: dict[str, Any]) -> str:
    """Count the letters in each state."""
    return ", ".join(f"{status[f'letters_{s}']} {s}" for s in ("waiting", "carried", "delivered"))


def battery_line(status: dict[str, Any]) -> str:
    """Give the charge, and say if it is only an estimate."""
    estimate = ", estimated" if status["battery_source"] == "estimate" else ""
    return f"{status['battery_percent']:.0f}%{estimate}{', charging' if status['charging'] else ''}"


def clock(seconds: float) -> str:
    """Write a duration as 4:05 or 1:04:05."""
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes}:{rest:02d}"
    return f"{minutes // 60}:{minutes % 60:02d}:{rest:02d}"
