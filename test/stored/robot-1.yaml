# The Nomad 200 of the thesis: the default robot, behind every reported figure.
version: 1
radius_m: 0.265
max_speed_m_s: 0.5
max_turn_deg_s: 45
acceleration_m_s2: 0.75
turn_acceleration_deg_s2: 90
control_hz: 10
command_delay_s: 0.1
sensors:
  sonar:
    kind: sonar
    count: 16
    cone_deg: 22.5
    ring_radius_m: 0.225
    min_m: 0.4
    max_m: 6.5
    sweep_s: 0.4
    noise_m: 0.01
    noise_fraction: 0.01
    fault_rate: 0.03
  ir:
    kind: ir
    count: 16
    cone_deg: 22.5
    ring_radius_m: 0.225
    min_m: 0
    max_m: 0.4
    levels: 16
bumpers: 20
odometry: {scale_error: 0.01, heading_bias_deg_m: 0.3}
# [volts, percent] of a resting 12 V lead-acid battery. Measure your own under load.
battery_curve: [[11.3, 0], [11.75, 30], [12.1, 50], [12.4, 80], [12.7, 100]]
