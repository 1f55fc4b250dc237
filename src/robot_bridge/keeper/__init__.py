"""The small process without ROS that owns a robot's port, and halts the wheels when its node falls silent."""
