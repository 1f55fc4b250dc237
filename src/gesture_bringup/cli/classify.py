from pathlib import Path

import click

from gesture_bringup.cli.output import emit, json_option
from gesture_hmm.model import load_model
from gesture_perception.files.recordings import read_recording


@click.command("classify")
@click.argument("model_name", metavar="MODEL")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
def command(model_name: str, files: tuple[str, ...], as_json: bool) -> None:
    """Name the one gesture in each FILE. MODEL is a model file, or `builtin`."""
    model = load_model(model_name)
    for file in files:
        best, accepted, confidence = model.classify(read_recording(Path(file)))
        record = {"file": file, "best": best, "gesture": best if accepted else None}
        answer = f"{best} ({confidence:.0%})" if accepted else f"no gesture (nearest: {best})"
        emit(as_json, {**record, "confidence": round(float(confidence), 4)}, f"{file}: {answer}")
