# A TurtleBot-class base: smaller and faster than the Nomad, with one lidar.
version: 1
radius_m: 0.18
max_speed_m_s: 0.65
max_turn_deg_s: 110
acceleration_m_s2: 0.9
turn_acceleration_deg_s2: 200
control_hz: 10
command_delay_s: 0.1
sensors:
  scan:
    kind: lidar
    count: 180  # a real scan of any density is reduced to this many beams
    min_m: 0.15
    max_m: 8
    noise_m: 0.01
    noise_fraction: 0.005
    fault_rate: 0.005
bumpers: 0
odometry: {scale_error: 0.01, heading_bias_deg_m: 0.3}
stamped_cmd_vel: true
# [volts, percent] of a four-cell lithium-ion pack.
battery_curve: [[12.8, 0], [14.0, 10], [14.8, 45], [15.8, 80], [16.6, 100]]
