"""The nodes that watch the stack."""
