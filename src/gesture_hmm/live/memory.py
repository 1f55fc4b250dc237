"""Keeps what was learnt from a user's takes, so that the next start need not learn it again."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

from gesture_hmm.live.models import Models, read_inputs
from gesture_hmm.model import BUILTIN, Model, load_model
from gesture_perception.errors import InputError
from gesture_perception.files.home import user_folder
from gesture_perception.files.listing import IDLE
from gesture_perception.recording import Lessons

_MODELS_KEPT: Final = 4


def recall_models(model_name: str, tasks_name: str, takes: str) -> tuple[Models, Callable[[], None]]:
    """What `load_models` gives, and a function that keeps the model, best called once that is prepared."""
    model, tasks, lessons = read_inputs(model_name, tasks_name, takes)
    if not (lessons.takes or lessons.idle):
        return (model, tasks), lambda: None
    path = user_folder("cache") / "learnt" / f"{_fingerprint(model_name, lessons)}.model"
    with suppress(InputError):  # not there, or damaged
        return (load_model(path), tasks), lambda: None
    model = model.refined(lessons)
    return (model, tasks), partial(_keep, model, path)


def _fingerprint(model_name: str, lessons: Lessons) -> str:
    """`builtin` counts too: it is rebuilt whenever a release changes what is learnt."""
    digest = hashlib.sha256()
    for file in dict.fromkeys([BUILTIN["builtin"], BUILTIN.get(model_name, Path(model_name))]):
        digest.update(file.read_bytes())
    for gesture, recordings in [*lessons.takes.items(), (IDLE, lessons.idle)]:
        for index, recording in enumerate(recordings):
            for sensor, track in recording.tracks.items():
                digest.update(repr((gesture, index, sensor, type(track), len(track))).encode())
                digest.update(track.t.tobytes() + track.values.tobytes())
    return digest.hexdigest()


def _keep(model: Model, path: Path) -> None:
    with suppress(InputError, OSError):  # without a cache, a start is only slower
        model.save(path)
        for old in sorted(path.parent.iterdir(), key=lambda file: file.stat().st_mtime)[:-_MODELS_KEPT]:
            old.unlink()
