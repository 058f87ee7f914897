# A Nomad Scout: two driven wheels and a sonar ring, with no turret and no IR.
# Its size, its bumpers and its sonar's least range are uncertain: measure your own.
version: 1
radius_m: 0.21
max_speed_m_s: 0.5
max_turn_deg_s: 60
acceleration_m_s2: 0.75
turn_acceleration_deg_s2: 120
control_hz: 10
command_delay_s: 0.1
sensors:
  sonar:
    kind: sonar
    count: 16
    cone_deg: 22.5
    ring_radius_m: 0.17
    min_m: 0.16
    max_m: 6.4
    sweep_s: 0.4
    noise_m: 0.01
    noise_fraction: 0.01
    fault_rate: 0.03
bumpers: 6
odometry: {scale_error: 0.01, heading_bias_deg_m: 0.3}
# [volts, percent] of a resting 12 V lead-acid battery. Measure your own under load.
battery_curve: [[11.3, 0], [11.75, 30], [12.1, 50], [12.4, 80], [12.7, 100]]
