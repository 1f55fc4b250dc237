"""What `gesture doctor` checks besides robots."""
