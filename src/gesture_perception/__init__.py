"""Sensors and files in, frames and recordings out."""
