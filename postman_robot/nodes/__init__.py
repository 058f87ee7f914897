"""The ROS 2 shell: messages in, core call, messages out."""
