"""Simulated robots behind a pseudo-terminal. They share no protocol code with the drivers that they check."""
