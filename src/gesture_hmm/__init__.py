"""Recognition: gestures from motion, and tasks from gestures."""
