"""Replay testing: a bag through the live cores, compared with what is expected."""
