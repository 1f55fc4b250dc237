"""Gestures to motion: the pilot, safety, robot protocols and their simulators."""
