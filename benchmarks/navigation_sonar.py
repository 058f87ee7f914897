"""How fusion copes with real sonar echoes.

    python benchmarks/navigation_sonar.py sensor_readings_24.data

The file is the Wall-Following Robot Navigation Data of A. Freire, M. Veloso and G. Barreto (UCI
data set 194): a SCITOS G5 with 24 sonars at 9 Hz. It has no poses, so the robot is taken as still.
"""

import dataclasses
import json
import math
import sys

import numpy as np

from postman_robot.sensing.fusion import SUSPECT_JUMP_M, Fusion
from postman_robot.sensing.tables import SECTORS, beam_table
from postman_robot.site import SensorRing, load_robot

NO_ECHO_M, STEP = 5.0, math.radians(15)


def dropouts(distances: np.ndarray) -> int:
    """Count the cycles in which a sector with something within 1.5 m is clear for just a moment."""
    around = np.maximum(distances[:-2], distances[2:])
    return int(((around < 1.5) & (distances[1:-1] > around + SUSPECT_JUMP_M)).sum())


def main() -> None:
    """Compare fusion with the plain least reading of each sector."""
    ranges = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=range(24))
    ranges[ranges >= NO_ECHO_M] = math.inf
    ring = SensorRing("sonar", "sonar", 24, 0.2, NO_ECHO_M, math.pi, -STEP, STEP, 0.265)
    robot = dataclasses.replace(load_robot(), sensors=(ring,))
    fusion, beams = Fusion(robot), beam_table(robot)
    fused = np.array(
        [fusion.update(i / 9, (0, 0, 0), (0, 0), r).distances for i, r in enumerate(ranges)]
    )
    overlaps = (np.arange(SECTORS)[:, None] - beams["sector"]) % SECTORS < beams["sectors"]
    plain = np.where(overlaps, ranges[:, None], math.inf).min(2)
    figures = {
        "cycles": len(ranges),
        "dropouts_plain": dropouts(plain),
        "dropouts_fused": dropouts(fused),
        "not_finite": int((~np.isfinite(fused)).sum()),
        "farther_than_measured": int((fused > plain + 1e-9).sum()),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
