"""The pilot and bridge nodes and their topics."""
