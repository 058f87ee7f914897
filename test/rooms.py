"""Small sites for tests."""

import numpy as np
from PIL import Image

MAP_YAML = """\
image: room.png
resolution: 0.05
origin: [0.0, 0.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""
SITE_YAML = """\
map: room.yaml
places:
  desk: {kind: office, position: [3.6, 1.0], letters: {every_s: 20}}
  Büro 2.14: {kind: office, position: [3.6, 2.9], letters: {per_hour: 60}}
  mailbox: {kind: mailbox, position: [1.2, 2.9]}
  charger: {kind: charger, position: [1.2, 1.0]}
battery: {drain_percent_per_s: 0.1, threshold_percent: 40}
"""


def write_room(folder, site=SITE_YAML, door=False):
    """Write a 5 x 4 m room, beside a 2 m one that is sealed or has a door. Return its site file."""
    free = np.zeros((80, 140), bool)
    free[2:-2, 2:98] = free[2:-2, 102:-2] = True
    free[30:44, 2:10] = free[70:, 40:55] = False
    free[30:52, 98:102] = door
    Image.fromarray((free[::-1] * 254).astype(np.uint8)).save(folder / "room.png")
    (folder / "room.yaml").write_text(MAP_YAML)
    (folder / "site.yaml").write_text(site, encoding="utf-8")
    return folder / "site.yaml"
