"""The one error that users are shown."""


class InputError(Exception):
    """Bad input. The message is one plain sentence or two that name the file or setting, and the cause."""
