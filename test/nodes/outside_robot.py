"""Someone else's robot: a 360-ray LaserScan, TwistStamped commands, and a battery in volts."""

import dataclasses
import math

import numpy as np

from postman_robot.simulation.base import SimulatedBase


class OutsideRobot:
    """Lives on the rig's probe node, and shares no ROS code with the product."""

    def __init__(self, rig, speed=None, volts=15.8):
        from geometry_msgs.msg import TwistStamped
        from nav_msgs.msg import Odometry
        from rclpy.qos import qos_profile_sensor_data
        from rosgraph_msgs.msg import Clock
        from sensor_msgs.msg import BatteryState, LaserScan
        from std_srvs.srv import Trigger

        self.node, site = rig.node, rig.site
        lidar = dataclasses.replace(
            site.robot.sensors[0], count=360, first_angle=-math.pi, angle_step=math.tau / 360
        )
        robot = dataclasses.replace(site.robot, sensors=(lidar,))
        self.base = SimulatedBase(site.map, robot, site.places[site.charger].pose, 5)
        self.base.step(0.0, 0.0)
        self.volts, self.charger_works, self.dock_calls = volts, True, []
        self._speed, self._command, self._command_at = speed, (0.0, 0.0), 0.0
        self._scans = self.node.create_publisher(LaserScan, "scan", qos_profile_sensor_data)
        self._odometry = self.node.create_publisher(Odometry, "odom", 10)
        self._battery = self.node.create_publisher(BatteryState, "battery_state", 10)
        self._clock = self.node.create_publisher(Clock, "/clock", 10) if speed else None
        self.node.create_subscription(TwistStamped, "cmd_vel", self._on_command, 1)
        for name in ("dock", "undock"):
            self.node.create_service(Trigger, name, self._docker(name))
        self.node.create_timer(0.1 / (speed or 1), self._step)

    def _docker(self, name):
        def serve(request, response):
            self.dock_calls.append(name)
            response.success = True
            return response

        return serve

    def _on_command(self, message):
        self._command = message.twist.linear.x, message.twist.angular.z
        self._command_at = self.base.time

    def _step(self):
        from builtin_interfaces.msg import Time

        base = self.base
        base.step(*(self._command if base.time - self._command_at < 0.3 else (0.0, 0.0)))
        if self.dock_calls[-1:] == ["dock"] and self.charger_works:
            self.volts = min(16.6, self.volts + 0.01)
        stamp = self.node.get_clock().now().to_msg()
        if self._speed:
            tenths = round(base.time * 10)
            stamp = Time(sec=tenths // 10, nanosec=tenths % 10 * 10**8)

        scan = self._scans.msg_type(angle_min=-math.pi, angle_increment=math.tau / 360)
        scan.header.stamp, scan.range_min, scan.range_max = stamp, 0.15, 8.0
        scan.ranges = np.nan_to_num(base.ranges, nan=0.0, posinf=np.inf, neginf=-np.inf).tolist()
        self._scans.publish(scan)
        odometry = self._odometry.msg_type()
        pose, twist = odometry.pose.pose, odometry.twist.twist
        pose.position.x, pose.position.y, yaw = base.odometry
        pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
        odometry.header.stamp, (twist.linear.x, twist.angular.z) = stamp, base.velocity
        self._odometry.publish(odometry)
        self._battery.publish(self._battery.msg_type(voltage=self.volts, percentage=math.nan))
        if self._clock:
            self._clock.publish(self._clock.msg_type(clock=stamp))
