"""Names that users type. They become folder names, YAML keys and cells of the task table."""

import unicodedata
from collections.abc import Iterable
from typing import Final

from gesture_perception.errors import InputError

MAX_NAME_LENGTH: Final = 40


def checked_name(typed: object, known: Iterable[str] = ()) -> str:
    """The name with its spaces as underscores, spelt as in `known` if it differs only in case."""
    if not isinstance(typed, str) or not typed.strip():
        raise InputError("Type a name first.")
    known = list(known)
    if typed in known:
        return typed
    name = "_".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A name may have at most {MAX_NAME_LENGTH} characters.")
    # Marks (M) are the vowels of many scripts.
    if not name[0].isalnum() or not all(c in "_-" or unicodedata.category(c)[0] in "LMN" for c in name):
        raise InputError(
            "A name starts with a letter or digit, and holds only letters, digits, spaces, _ and -."
        )
    same = (old for old in known if unicodedata.normalize("NFC", old).casefold() == name.casefold())
    return next(same, name)
