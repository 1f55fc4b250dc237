"""What each gesture makes the robot do, and the YAML files that say so."""
