"""The parts of the skeleton node."""
