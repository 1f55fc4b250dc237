"""Recordings and gesture folders on disk."""
