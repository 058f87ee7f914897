"""A Gazebo world and robot from a site, and the link to a running Gazebo."""
