from pathlib import Path

import click

from gesture_bringup.cli.options import sensitivity_option
from gesture_bringup.cli.output import emit_event, json_option
from gesture_hmm.live.records import event_record
from gesture_hmm.model import load_model
from gesture_hmm.spotting import spot
from gesture_perception.files.recordings import read_stretches


@click.command("spot")
@click.argument("model_name", metavar="MODEL")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@sensitivity_option
@json_option
def command(model_name: str, files: tuple[str, ...], sensitivity: float, as_json: bool) -> None:
    """Find the gestures in each FILE, as the live recognizer would. MODEL is a model file, or `builtin`."""
    model = load_model(model_name)
    for file in files:
        events = [event for part in read_stretches(Path(file)) for event in spot(model, part, sensitivity)]
        for event in events:
            emit_event(as_json, file, event_record(event))
        if not events and not as_json:
            click.echo(f"{file}: no gestures")
