from graph_rig import Rig
from rooms import write_room

from postman_robot.nodes.graph import node_class, plan_graph
from postman_robot.nodes.options import Options


def test_a_session_that_ends_takes_its_action_servers_off_the_graph(ros, tmp_path):
    from nav2_msgs.action import NavigateToPose
    from rclpy.action import ActionClient

    from postman_robot.nodes.executor import ros_session

    site = str(write_room(tmp_path))
    skills = next(plan for plan in plan_graph(Options(site), True) if plan.kind == "skills")
    with Rig(site=site, base="external", navigator="external", coordinator="none") as rig:
        client = ActionClient(rig.node, NavigateToPose, "navigate_to_pose")
        with ros_session([]) as executor:
            executor.add_node(node_class(skills.kind)(skills.parameters))
            assert rig.until(client.server_is_ready, "server")
        assert rig.until(lambda: not client.server_is_ready(), "end of the server", patience_s=60)
