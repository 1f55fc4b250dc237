"""What most nodes import, rclpy aside, for `gesture run` to load before it forks them."""

# ruff: noqa: F401
import diagnostic_msgs.msg
import nav_msgs.msg
import rcl_interfaces.srv
import rosidl_generator_py
import sensor_msgs.msg
import std_srvs.srv
