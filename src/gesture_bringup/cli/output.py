"""Results as lines for people, or as JSON lines for programs."""

import json
from collections.abc import Mapping

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def emit(as_json: bool, record: Mapping[str, object], text: str) -> None:
    click.echo(json.dumps(record, allow_nan=False) if as_json else text)


def emit_event(as_json: bool, file: str, event: Mapping[str, object]) -> None:
    text = "{start:.2f} to {end:.2f} s  {gesture} ({confidence:.0%})".format_map(event)
    text += f": {event['action']}" if event.get("action") else ""
    emit(as_json, {"file": file, **event}, f"{file}: {text}")
