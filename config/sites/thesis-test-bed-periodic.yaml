# The thesis's grid simulator: the steps of its table 4.2, as seconds, and the periodic mail of table 3.1.
version: 1
places:
  office1: {kind: office, letters: {every_s: 40}}
  office2: {kind: office, letters: {every_s: 30}}
  office3: {kind: office, letters: {every_s: 20}}
  mailbox: {kind: mailbox}
  charger: {kind: charger}
travel_s:
  office1: {office2: 39, office3: 62, mailbox: 34, charger: 40}
  office2: {office3: 41, mailbox: 43, charger: 29}
  office3: {mailbox: 65, charger: 42}
  mailbox: {charger: 44}
wait_s: 10
battery: {drain_percent_per_s: 0.25, threshold_percent: 60}
cost: {carried: 0.5, low_battery: 0.2}
