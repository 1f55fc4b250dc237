"""What the monitor shows: terminal lines, RViz shapes and the picture of the path."""
