<?xml version="1.0" encoding="UTF-8"?>
<!-- A Fast DDS profile with which nodes that start together find each other 2 s sooner: they say
     hello for longer, and do not look up types, which ROS matches by name. It changes no address. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="quick_discovery" is_default_profile="true">
    <rtps>
      <propertiesPolicy><properties><property>
        <name>fastdds.type_propagation</name><value>disabled</value>
      </property></properties></propertiesPolicy>
      <builtin>
        <discovery_config><initialAnnouncements>
          <count>20</count><period><nanosec>200000000</nanosec></period>
        </initialAnnouncements></discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
