<?xml version="1.0" encoding="UTF-8"?>
<!-- A Fast DDS profile with which nodes, and commands such as emergency-stop, find each other up to
     3 s sooner. Nodes announce themselves every second, since a first hello is often missed, and
     do not look up types, which ROS matches by name. It changes no address. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="quick_discovery" is_default_profile="true">
    <rtps>
      <propertiesPolicy><properties><property>
        <name>fastdds.type_propagation</name><value>disabled</value>
      </property></properties></propertiesPolicy>
      <builtin>
        <discovery_config>
          <leaseAnnouncement><sec>1</sec><nanosec>0</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
