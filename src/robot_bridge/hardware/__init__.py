"""What drivers are made of: protocols without I/O, odometry, and a robot's settings."""
