"""What the player plays, and when."""
