"""Checking a graph's options, and every file that they name, before any node starts."""

from postman_robot.nodes.options import Options
from postman_robot.nomad.addresses import emulator_place
from postman_robot.site import InputError, Site, load_map, load_site
from postman_robot.site.schema import unknown


def check(options: Options) -> Site:
    """Refuse bad input before any node starts, and return the site."""
    for name, spec in Options.__dataclass_fields__.items():
        value, choices = getattr(options, name), spec.metadata["choices"]
        if choices and value not in choices:
            raise InputError(name, unknown("value", value, filter(None, choices)))
    if not (0 <= options.speed <= 1000 and 0 <= options.seed < 2**63):
        raise InputError("speed and seed", "speed is from 0 to 1000, and a seed is not negative")
    site = load_site(options.site or None, options.robot or None)
    site.require_map()
    if options.world:
        load_map(options.world)
    try:
        site.index(options.start or site.names[0])
    except ValueError as error:
        raise InputError(site.path, f"start: {error}") from None
    _check_base(options, site)
    # The policy code is slow to import, and the shipped policies fit every site and robot.
    navigator = options.navigator or site.policies.get("navigator")
    if navigator and navigator != "external":
        from postman_robot.navigation.pilots import load_pilot

        load_pilot(navigator, site.robot)
    if options.coordinator != "none" and (options.policy or options.coordinator in site.policies):
        from postman_robot.coordination.policies import policy_for

        policy_for(site, options.coordinator, options.policy or None)
    return site


def _check_base(options: Options, site: Site) -> None:
    if options.base == "gazebo":
        from postman_robot.gazebo.startup import gazebo_python

        gazebo_python()
    elif options.base.startswith("nomad"):
        from postman_robot.nomad.settings import read_settings

        read_settings(site.robot, options.address, options.nomad_settings)
        if options.base == "nomad-emulator":
            emulator_place(options.address)
