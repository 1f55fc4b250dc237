"""From arguments to the processes of a run."""
