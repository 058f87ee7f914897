"""Run one node: python -m postman_robot.nodes NAME [--ros-args ...]."""

import gc
import os
import signal
import sys


def main() -> None:
    """Run the node until Ctrl-C. Bad input ends it with one line and a non-zero exit."""
    signal.signal(signal.SIGINT, lambda number, frame: os._exit(0))  # nothing is moving yet
    gc.set_threshold(200_000)  # start-up makes many objects and little garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from postman_robot.learning.policy_file import PolicyError
    from postman_robot.nodes.dds_profiles import quicken_discovery
    from postman_robot.nodes.graph import NODE_CLASSES, node_class
    from postman_robot.nodes.interfaces import prepare_ros
    from postman_robot.site import InputError

    if len(sys.argv) < 2 or sys.argv[1] not in NODE_CLASSES:
        sys.exit(f"usage: node {'|'.join(NODE_CLASSES)} [--ros-args ...]")
    try:
        prepare_ros()
        quicken_discovery()
        from postman_robot.nodes.executor import ros_session, stop_on_signals

        with ros_session(sys.argv) as executor:
            executor.add_node(node_class(sys.argv[1])())
            stop_on_signals(executor)
            executor.spin_until()
    except (InputError, PolicyError, OSError) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
    os._exit(0)  # all is closed, and launch's second Ctrl-C would catch Python's slow teardown


if __name__ == "__main__":
    main()
