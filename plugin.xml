<library path=".">
  <class name="Postman" type="postman_robot.monitor.plugin.PostmanPlugin" base_class_type="rqt_gui_py::Plugin">
    <description>What the postman robot is doing and why, with the controls to step in.</description>
    <qtgui>
      <group>
        <label>Robot Tools</label>
        <icon type="theme">folder</icon>
      </group>
      <label>Postman Robot</label>
      <icon type="theme">mail-send</icon>
      <statustip>Watch and control the postman robot.</statustip>
    </qtgui>
  </class>
</library>
