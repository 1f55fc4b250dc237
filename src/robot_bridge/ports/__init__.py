"""Ways to reach a robot: serial devices, Bluetooth and USB."""
