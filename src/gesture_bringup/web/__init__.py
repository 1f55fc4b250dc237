"""The phone page and the console: their servers here, and their pages in `static/`."""
