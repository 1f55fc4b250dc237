"""`gesture fetch-pose-model`."""

import click

from gesture_bringup.cli.output import emit, json_option
from gesture_perception.camera.weights import fetch_weights, has_weights, weights_folder


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Download the pose model that cameras and videos need: Google's BlazePose (Apache-2.0).

    It goes into ~/.cache/gesture/pose, or the folder that GESTURE_POSE_MODEL names.
    """
    needed = not has_weights()
    if needed:
        if not as_json:
            click.echo("Downloading Google's mediapipe wheel (36 MB), to take the model out of it...")
        fetch_weights()
    folder = weights_folder()
    emit(as_json, {"folder": str(folder), "downloaded": needed}, f"The pose model is in {folder}.")
