"""The gesture folder that teaching fills."""

import contextlib
import datetime
from pathlib import Path

from gesture_perception.errors import InputError
from gesture_perception.files.listing import IDLE, MAX_GESTURES, MAX_TAKES, is_hidden_or_backup
from gesture_perception.files.recordings import write_recording
from gesture_perception.recording import Recording


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def files(self) -> dict[str, list[Path]]:
        """The takes of each gesture, and of `_idle`, oldest first."""
        found: dict[str, list[Path]] = {}
        for path in sorted(self.folder.glob("*/*.csv")):
            if not (is_hidden_or_backup(path) or is_hidden_or_backup(path.parent)):
                found.setdefault(path.parent.name, []).append(path)
        return found

    def add(self, gesture: str, take: Recording) -> Path:
        files = self.files()
        if len({*files, gesture} - {IDLE}) > MAX_GESTURES or sum(map(len, files.values())) >= MAX_TAKES:
            raise InputError(
                f"{self.folder} is full: the limit is {MAX_GESTURES} gestures, {MAX_TAKES} takes."
            )
        # Named by the time, so that two teachers at once cannot choose the same name.
        path = self.folder / gesture / f"{datetime.datetime.now(datetime.timezone.utc):%Y%m%d-%H%M%S-%f}.csv"
        write_recording(path, take.shifted(-take.start))
        return path

    def remove(self, gesture: object, file: object) -> None:
        """Only what `files` lists can be removed, whatever the two names hold."""
        listed = (path for paths in self.files().values() for path in paths)
        path = next((path for path in listed if (path.parent.name, path.name) == (gesture, file)), None)
        if path is None:
            raise InputError(f"{self.folder} has no such take.")
        try:
            path.unlink()
        except OSError as error:
            raise InputError(f"{path}: cannot be deleted: {error.strerror}") from error
        with contextlib.suppress(OSError):  # it still holds something
            path.parent.rmdir()
