"""`postman-robot check nomad`: the first contact with a real robot."""

import argparse

ZERO_S = 120.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("address", help="host, host:port, or a serial port such as /dev/ttyUSB0")
    parser.add_argument("--robot", default="nomad200", help="nomad200, scout or a profile's file")
    parser.add_argument("--nomad-settings", default="", help="file of the driver's parameters")
    parser.add_argument(
        "--zero",
        action="store_true",
        help="first TURN the wheels and the turret to face bumper 0, and zero the odometry",
    )


def run(args: argparse.Namespace) -> None:
    """Set the robot up as the driver does, and print one state as it is on the wire."""
    import contextlib
    import time

    from postman_robot.nomad.client import Client
    from postman_robot.nomad.frames import UNIT_M, Opcode
    from postman_robot.nomad.link import configure
    from postman_robot.nomad.settings import read_settings
    from postman_robot.nomad.state import MODELS
    from postman_robot.site import InputError, load_robot

    settings, calibration = read_settings(load_robot(args.robot), args.address, args.nomad_settings)
    model = MODELS[settings.model]
    try:
        with contextlib.closing(Client(args.address, model, settings.baud)) as client:
            configure(client, settings)
            if args.zero:
                try:
                    client.request(Opcode.CONF_TM, bytes([0]))  # it would cut the turn short
                    client.request(Opcode.ZR, patience_s=ZERO_S)
                finally:
                    configure(client, settings)
            time.sleep(1)  # for every sonar to fire
            state = client.request(Opcode.GS)
    except OSError as error:
        raise InputError(args.address, error.strerror or str(error)) from None
    x, y, steering, turret = state.pose
    print(f"position  {x * UNIT_M:.2f} m, {y * UNIT_M:.2f} m")
    print(f"heading   {steering / 10} deg")
    if model.turret:
        print(f"turret    {turret / 10} deg")
        print("IR       ", *state.ir)
    print("sonar    ", *state.sonar, "inches")
    print("bumpers  ", *[str(bit) for bit in range(24) if state.bumpers >> bit & 1] or ["none"])
    print(f"battery   {calibration.volts(state.motor_voltage):.2f} V")
