"""Whether the panel can open, and opening it beside a demo. This module imports no Qt."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

WATCHABLE_SPEED = 5.0


def has_screen() -> bool:
    """Say whether there is a desktop to open a window on."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def why_no_panel() -> str:
    """Return what keeps the panel from opening, or nothing."""
    if not (has_screen() or os.environ.get("QT_QPA_PLATFORM")):
        return "the panel needs a screen, and DISPLAY is not set; try `postman-robot status`"
    if not find_spec("python_qt_binding"):
        return "the panel needs Qt: install ROS's python_qt_binding, or the [panel] extra"
    return ""


@contextmanager
def panel_beside(namespace: str) -> Iterator[subprocess.Popen[bytes]]:
    """Keep the panel open in a process of its own, which has this one's ROS settings."""
    command = [sys.executable, "-m", "postman_robot", "monitor", f"--namespace={namespace}"]
    with subprocess.Popen(command) as panel:
        try:
            yield panel
        finally:
            panel.kill()
