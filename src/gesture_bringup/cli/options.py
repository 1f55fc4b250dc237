"""Options that several subcommands share."""

from pathlib import Path

import click

# Existence is not click's to check: a missing file is bad input (status 1), not a wrong call (status 2).
PATH = click.Path(path_type=Path, readable=False)

sensitivity_option = click.option(
    "--sensitivity",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    help="Higher finds sloppier gestures, and more false ones.",
)
