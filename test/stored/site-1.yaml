version: 1
map: ../../config/maps/thesis.yaml
robot: robot-1.yaml
places:
  office1: {kind: office, position: [1.3, 10.5], letters: {per_hour: 108}}
  office2: {kind: office, position: [7.1, 9.3], letters: {per_hour: 180}}
  office3: {kind: office, position: [10.5, 9.4], letters: {per_hour: 252}}
  mailbox: {kind: mailbox, position: [2.2, 2.0]}
  charger: {kind: charger, position: [6.5, 2.9]}
wait_s: 10
battery: {drain_percent_per_s: 0.25, threshold_percent: 60}
cost: {carried: 0.5, low_battery: 0.2}
