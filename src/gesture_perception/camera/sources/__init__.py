"""Where frames, and other trackers' skeletons, come from."""
