"""Whether the robot can stand at, and get to, each place of a site."""

from collections.abc import Iterator

from postman_robot.site.model import Site


def misplaced(site: Site) -> Iterator[tuple[str, str]]:
    """Yield the name of each place that the robot cannot use, and the cause."""
    map_, needed = site.require_map(), site.robot.passable_m
    charger = map_.cell(site.places[site.charger].pose[:2])
    for place in site.places:
        cell, at = map_.cell(place.pose[:2]), "[{:g}, {:g}]".format(*place.pose)
        if cell is None:
            yield place.name, f"{at} is outside the map"
        elif not map_.free[cell]:
            yield place.name, f"{at} is inside a wall or an unknown part of the map"
        elif (room := map_.clearance[cell]) < needed:
            yield (
                place.name,
                f"{at} is {room:.2f} m from a wall, and the robot needs {needed:.2f} m",
            )
        elif charger and site.floor[charger] and not site.floor[cell]:
            way = f"no way from the charger is {2 * needed:.2f} m wide"
            yield place.name, f"{at} is out of reach: {way}"
