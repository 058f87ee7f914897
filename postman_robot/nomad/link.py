"""Keeps a robot connected and set up, in lines of JSON: `vm` rates in, the robot's state out.

It is a process of its own so that it can stop the robot at once when the driver freezes or is
killed. The robot's own timeout, a second at the least, is then only the last resort.

    python -m postman_robot.nomad.link SETTINGS_AS_JSON
"""

import contextlib
import json
import os
import select
import sys
import time
from dataclasses import asdict, dataclass
from typing import Any

from postman_robot.nomad.client import DEFAULT_BAUD, Client
from postman_robot.nomad.frames import UNIT_M, Opcode, firing_order, pack_s16, pack_u16
from postman_robot.nomad.state import MODELS, RING, State

RECONNECT_S = 0.2


@dataclass(frozen=True)
class LinkSettings:
    """`accelerations` and `sonar_interval` are in the wire's units."""

    address: str
    model: str
    accelerations: tuple[int, ...] = (300, 300, 300)
    sonar_interval: int = 15
    baud: int = DEFAULT_BAUD
    robot_timeout_s: int = 1
    stale_s: float = 0.3
    recentre_m: float = 60.0

    @property
    def command(self) -> list[str]:
        """The command that starts the link."""
        return [sys.executable, "-m", "postman_robot.nomad.link", json.dumps(asdict(self))]


class Commands:
    """The lines of standard input. Only the newest counts: an old command is never sent late."""

    def __init__(self) -> None:
        self._unfinished = b""

    def newest(self, patience_s: float) -> list[int] | None:
        """Wait for a command. The end of the input is an EOFError."""
        newest = None
        while select.select([sys.stdin], [], [], 0 if newest else patience_s)[0]:
            if not (data := os.read(sys.stdin.fileno(), 65536)):
                raise EOFError
            *lines, self._unfinished = (self._unfinished + data).split(b"\n")
            newest = json.loads(lines[-1]) if lines else newest
        return newest


def configure(client: Client, settings: LinkSettings) -> State:
    """Stop the robot, and set what a power cut would have reset."""
    client.request(Opcode.ST)
    client.request(Opcode.CONF_TM, bytes([settings.robot_timeout_s]))
    client.request(Opcode.AC, pack_u16(*settings.accelerations))
    if MODELS[settings.model].turret:
        client.request(Opcode.CONF_IR, firing_order(0, range(RING)))
    # Sonars that fire one after the other face far apart, so that few hear another's echo.
    order = [7 * i % RING for i in range(RING)]
    return client.request(Opcode.CONF_SN, firing_order(settings.sonar_interval, order))


def drive(client: Client, settings: LinkSettings, commands: Commands) -> None:
    """Pass commands on until the link fails or the input ends."""
    state = configure(client, settings)
    commands.newest(0)
    _report(state=vars(state))
    while True:
        rates, before = commands.newest(settings.stale_s), state
        state = client.request(Opcode.VM, pack_s16(*rates)) if rates else client.request(Opcode.ST)
        if rates:
            _report(state=vars(state))
        if state.seconds_since(before) < 0:
            raise ConnectionError("the robot has restarted")
        if rates and max(map(abs, state.pose[:2])) * UNIT_M > settings.recentre_m:
            _report(state=vars(client.request(Opcode.DP, pack_s16(0, 0))))


def main(settings: LinkSettings) -> None:
    """Connect, and connect again after any failure, until the input ends."""
    commands, model = Commands(), MODELS[settings.model]
    while True:
        try:
            with contextlib.closing(Client(settings.address, model, settings.baud)) as client:
                try:
                    drive(client, settings, commands)
                finally:
                    with contextlib.suppress(OSError):  # it may hear us, though we cannot hear it
                        client.request(Opcode.ST, patience_s=0.1)
        except OSError as error:
            _report(error=f"{settings.address}: {error.strerror or error}")
        commands.newest(0)
        time.sleep(RECONNECT_S)


def _report(**news: Any) -> None:
    try:
        os.write(sys.stdout.fileno(), json.dumps(news).encode() + b"\n")
    except BrokenPipeError:
        raise EOFError from None


if __name__ == "__main__":
    with contextlib.suppress(EOFError):
        main(LinkSettings(**json.loads(sys.argv[1])))
