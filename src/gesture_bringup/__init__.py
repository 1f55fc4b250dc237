"""The `gesture` command, the node graph, the console and the monitor."""
