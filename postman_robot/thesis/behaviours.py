"""The postman's behaviours, declared as in the thesis's section 4.4.1."""

from postman_robot.learning.specification import Constraint, Cost, Specification
from postman_robot.site import Site

# What is known when an errand ends, after the letters waiting in each office.
CARRIED, BATTERY, SECONDS, FRUITLESS = range(-4, 0)


def quantities(site: Site) -> list[str]:
    """The names that terms may use.

    `seconds` is how long the last errand took, and `fruitless` is 1 if its end did not lower F.
    """
    waiting = [f"waiting.{site.names[office]}" for office in site.offices]
    return [*waiting, "carried", "battery", "seconds", "fruitless"]


def postman(site: Site) -> Specification:
    """Keep few letters waiting or carried, and the battery above its threshold (equation 4.7)."""
    names = site.names
    return Specification(
        (
            *(Cost(f"waiting.{names[office]}", errand=names[office]) for office in site.offices),
            Cost("carried", site.cost.carried, errand=names[site.mailbox]),
            Constraint(
                "battery",
                site.cost.low_battery,
                at_least=site.battery.threshold_percent,
                errand=names[site.charger],
            ),
        )
    )


def nearest(site: Site) -> Specification:
    """Go to the nearest place that lowers F (equation 4.10): any errand beats a fruitless one."""
    longest_s = float(site.travel_s.max())
    return Specification((Cost("seconds"), Constraint("fruitless", longest_s, at_most=0)))
