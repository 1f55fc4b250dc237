"""Getting a robot ready: finding it, and measuring its wheels."""
