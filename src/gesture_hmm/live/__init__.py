"""The recognizer without ROS: what the live node and bag replay both run."""
