"""The plain tuples that stand for places and motions, in metres, radians and seconds."""

Point = tuple[float, float]
Pose = tuple[float, float, float]  # x, y and yaw
Velocity = tuple[float, float]  # ahead, and counter-clockwise
