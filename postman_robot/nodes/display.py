"""What viewers need and the robot does not: the map, markers, its looks and its health."""

import json
from array import array
from collections.abc import Mapping
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3
from nav_msgs.msg import OccupancyGrid
from PIL import ImageColor
from std_msgs.msg import ColorRGBA, Float32MultiArray, String
from visualization_msgs.msg import Marker, MarkerArray

from postman_robot.gazebo.appearance import urdf
from postman_robot.monitor.building import COLOURS, Building
from postman_robot.nodes import messages
from postman_robot.nodes.health_board import HealthBoard, as_tree
from postman_robot.nodes.inbox import LATCHED
from postman_robot.nodes.shell import Shell

REFRESH_S = 1.0


class DisplayNode(Shell):
    """Leaves `map` to an outside localiser or navigator, and the URDF to an outside base."""

    has_ros_timers = False

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("display", parameters)
        base = self.setting("base", "sim", "external if the base has its own robot_description")
        localiser = self.setting("localiser", "own", "external if another node publishes the map")
        navigator = self.setting("navigator", "", "external if another node publishes the map")
        self._building = Building.of(self.site)
        description = json.dumps(self._building.to_json())
        self.publisher(String, "site", LATCHED).publish(String(data=description))
        if "external" not in (localiser, navigator):
            self.publisher(OccupancyGrid, "map", LATCHED).publish(self._grid())
        if base != "external":
            model = String(data=urdf(self.robot, self.base_frame))
            self.publisher(String, "robot_description", LATCHED).publish(model)

        self._markers = self.publisher(MarkerArray, "markers", LATCHED)
        self._waiting = self.inbox(Float32MultiArray, "mail/waiting")
        self._shown = [0.0] * len(self.site.places)
        self._show_places()
        self._board = HealthBoard(self)
        self._tree = self.publisher(DiagnosticArray, "/diagnostics_agg")
        self.wall_timer(REFRESH_S, self._refresh)

    def _refresh(self) -> None:
        if self._markers.get_subscription_count() and (message := self._waiting.newest()):
            waiting = list(message.data)
            if waiting != self._shown and len(waiting) == len(self._shown):
                self._shown = waiting
                self._show_places()
        statuses = self._board.read()
        if self._tree.get_subscription_count() and not self._has_aggregator():
            tree = DiagnosticArray(status=as_tree(statuses))
            tree.header.stamp = self.get_clock().now().to_msg()
            self._tree.publish(tree)

    def _has_aggregator(self) -> bool:
        publishers = self.get_publishers_info_by_topic(self._tree.topic_name)
        return any(publisher.node_name != self.get_name() for publisher in publishers)

    def _grid(self) -> OccupancyGrid:
        map_ = self.site.require_map()
        grid = OccupancyGrid(data=array("b", map_.occupancy.tobytes()))
        grid.header.frame_id, grid.info.resolution = self.map_frame, float(map_.resolution)
        grid.info.height, grid.info.width = map_.occupancy.shape
        messages.set_pose(grid.info.origin.position, grid.info.origin.orientation, map_.origin)
        return grid

    def _show_places(self) -> None:
        width = 2.0 * self.robot.radius_m
        body = _disc("robot", 0, self.base_frame, (0, 0), width, "robot")
        body.frame_locked = True
        markers = [body]
        for i, (place, waiting) in enumerate(zip(self._building.places, self._shown, strict=True)):
            disc, label = (
                _disc(group, i, self.map_frame, (place.x, place.y), width, place.kind)
                for group in ("places", "names")
            )
            label.type, label.pose.position.z, label.scale.z = Marker.TEXT_VIEW_FACING, 1.0, 0.35
            label.text = f"{place.name}\n{waiting:.0f}" if waiting else place.name
            markers += [disc, label]
        self._markers.publish(MarkerArray(markers=markers))


def _disc(
    group: str, number: int, frame: str, at: tuple[float, float], width: float, kind: str
) -> Marker:
    red, green, blue = (part / 255 for part in ImageColor.getrgb(COLOURS[kind])[:3])
    marker = Marker(ns=group, id=number, type=Marker.CYLINDER)
    marker.header.frame_id = frame
    marker.scale = Vector3(x=width, y=width, z=0.02)
    marker.color = ColorRGBA(r=red, g=green, b=blue, a=0.9)
    messages.set_pose(marker.pose.position, marker.pose.orientation, (*at, 0.0))
    return marker
