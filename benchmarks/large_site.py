"""A building ten times as wide as the default one, with 500 offices and a month of mail."""

import csv

import numpy as np
import yaml
from PIL import Image

from postman_robot.simulation.letters import draw_letters
from postman_robot.site import load_site

CELL_M, MONTH_S = 0.05, 30 * 86_400


def write_site(folder, side_m=130, offices=500):
    """Write rows of 5 m rooms along corridors, joined at both ends. Return the site file."""
    free, centres = np.zeros((round(side_m / CELL_M),) * 2, bool), []

    def open_up(x0, y0, x1, y1):
        free[round(y0 / CELL_M) : round(y1 / CELL_M), round(x0 / CELL_M) : round(x1 / CELL_M)] = (
            True
        )

    open_up(0.2, 0.2, 2.3, side_m - 0.2)
    open_up(side_m - 2.3, 0.2, side_m - 0.2, side_m - 0.2)
    for y in np.arange(0, side_m - 9.9, 10).tolist():
        open_up(0.2, y + 4, side_m - 0.2, y + 6)
        for x in np.arange(2.5, side_m - 7.4, 5).tolist():
            open_up(x + 1, y + 3, x + 2.2, y + 7)
            for low in (y + 0.1, y + 6.2):
                open_up(x + 0.1, low, x + 4.9, low + 3.7)
                centres.append([x + 2.5, low + 1.8])
    Image.fromarray(free[::-1]).save(folder / "building.png")
    meta = {"image": "building.png", "resolution": CELL_M, "origin": [0, 0, 0], "negate": 0}
    (folder / "map.yaml").write_text(
        yaml.safe_dump(meta | {"occupied_thresh": 0.65, "free_thresh": 0.2})
    )

    rng = np.random.default_rng(1)
    spots = rng.permutation(centres).round(2).tolist()
    places = {kind: {"kind": kind, "position": spots.pop()} for kind in ("mailbox", "charger")}
    for number in range(offices):
        letters = {"per_hour": round(float(rng.lognormal(-1, 1)), 3)}
        places[f"office{number}"] = {"kind": "office", "position": spots.pop(), "letters": letters}
    battery = {"drain_percent_per_s": 0.005, "threshold_percent": 40}
    site = {"map": "map.yaml", "places": places, "battery": battery}
    (folder / "site.yaml").write_text(yaml.safe_dump(site))
    return folder / "site.yaml"


def write_letters(path, site_file, seconds=MONTH_S):
    """Write a mail log for a site."""
    site = load_site(site_file)
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["time_s", "office", "count"])
        for time, office, count in draw_letters(site, 0, seconds, np.random.default_rng(1)):
            writer.writerow([int(time) + 1, site.names[office], count])
    return path
