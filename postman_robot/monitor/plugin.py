"""The panel as an rqt plugin."""

from typing import Any

from rqt_gui_py.plugin import Plugin

from postman_robot.monitor.panel import Panel
from postman_robot.nodes.client import Robot


class PostmanPlugin(Plugin):
    """Watches the robot in rqt's own namespace.

    It polls a node of its own, because waking rqt's executor for every pose would cost far more.
    """

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.setObjectName("PostmanPlugin")
        self._robot = Robot(context.node.get_namespace())
        self._panel = Panel(self._robot)
        context.add_widget(self._panel)

    def shutdown_plugin(self) -> None:
        self._panel.stop()
        self._robot.close()
