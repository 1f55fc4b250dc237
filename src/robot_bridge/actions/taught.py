"""The actions that people choose while they teach, kept in a file beside their takes."""

from pathlib import Path
from typing import Final

import yaml

from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.text import check_size
from robot_bridge.actions.files import taught_section
from robot_bridge.actions.grammar import action_of
from robot_bridge.document import MAX_BYTES, parse_document

MAX_ACTION_CHARACTERS: Final = 1000
CHOICES: Final = {  # a label, and its action as YAML
    "Do nothing": "nothing",
    "Drive ahead 0.5 m": "{drive: 0.5}",
    "Back up 0.25 m": "{drive: -0.25}",
    "Turn left": "{turn: 90}",
    "Turn right": "{turn: -90}",
    "Turn around": "{turn: 180}",
    "Spin": "{turn: 360}",
    "Curve left": "{arc: 90, radius: 0.3}",
    "Curve right": "{arc: -90, radius: 0.3}",
    "Drive until stopped": "{cruise: ahead}",
    "Wiggle": "[{turn: 25}, {turn: -50}, {turn: 25}]",
    "Faster": "faster",
    "Slower": "slower",
    "Vacuum on or off": "{tool: toggle}",
    "Play a tune": "{tone: [523, 659, 784, 1047]}",
    "Stop": "stop",
    "Arm": "arm",
    "Disarm": "disarm",
}


def check_action(action: str) -> str:
    """Refuse a bad action, given as YAML. Return a good one in the words that the operator is shown."""
    return action_of(parse_document(_as_line(action), "the action").pairs()[0][1], may_self_drive=False).text


def write_action(path: Path, gesture: str, action: str | None) -> None:
    """Give a gesture its action, or with None take it out. The other gestures keep theirs."""
    section = taught_section(path)
    pairs = (
        [(key.node, value.node) for key, value in section.pairs() if key.text() != gesture] if section else []
    )
    if action is not None:
        check_action(action)
        pairs.append((_text(gesture), parse_document(_as_line(action), "the action").pairs()[0][1].node))
    document = _mapping([(_text("gestures"), _mapping(pairs))])
    content = yaml.serialize(document, None, yaml.BaseDumper, encoding="utf-8", allow_unicode=True)
    check_size(str(path), len(content), MAX_BYTES)  # or it could not be read again
    with atomic_write(path) as file:
        file.write(content)


def _as_line(action: str) -> str:
    if len(action) > MAX_ACTION_CHARACTERS or len(action.strip().splitlines()) > 1:
        raise InputError(f"the action must be one line of at most {MAX_ACTION_CHARACTERS} characters.")
    return f"action: {action.strip()}"


def _text(text: str) -> yaml.Node:
    return yaml.ScalarNode(yaml.BaseDumper.DEFAULT_SCALAR_TAG, text)


def _mapping(pairs: list[tuple[yaml.Node, yaml.Node]]) -> yaml.Node:
    return yaml.MappingNode(yaml.BaseDumper.DEFAULT_MAPPING_TAG, pairs, flow_style=False)
