"""Cameras, videos and other skeleton trackers in; one operator's skeleton out."""
