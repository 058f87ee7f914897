def test_a_group_is_as_bad_as_its_worst_member(ros):
    from diagnostic_msgs.msg import DiagnosticStatus as Status

    from postman_robot.nodes.health_board import as_tree

    tree = as_tree(
        [
            Status(name="a/guard: status", level=Status.WARN, message="holding"),
            Status(name="a/skills: status", level=Status.OK),
            Status(name="b/fusion: status", level=Status.STALE, message="silent"),
        ]
    )
    assert {status.name: (status.level, status.message) for status in tree} == {
        "/Robot": (Status.ERROR, "fusion: silent"),
        "/Robot/a": (Status.WARN, "guard: holding"),
        "/Robot/a/guard": (Status.WARN, "holding"),
        "/Robot/a/skills": (Status.OK, ""),
        "/Robot/b": (Status.ERROR, "fusion: silent"),
        "/Robot/b/fusion": (Status.STALE, "silent"),
    }
