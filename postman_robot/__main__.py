"""Run the command as `python -m postman_robot`."""

from postman_robot.cli.main import main

main()
