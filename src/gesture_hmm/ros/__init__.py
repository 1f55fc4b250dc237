"""The recognizer node and its topics."""
