"""The sensor nodes, their topics, and what every node of the stack shares."""
