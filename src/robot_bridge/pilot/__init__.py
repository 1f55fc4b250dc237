"""Decides how the robot moves. It is told the time, and knows neither ROS nor a port."""
