"""One gesture's action, from its YAML."""

import math
from typing import Final, cast, get_args

from robot_bridge.actions.model import Action, Control, Cruise, Lamp, Move, Step, Tool, Wait
from robot_bridge.document import SWITCH, Entry
from robot_bridge.motion import Speed
from robot_bridge.orders import CYCLES, LAMPS, Cycle, Tune

MAX_STEPS: Final = 16
MAX_NOTES: Final = 16
MAX_METRES: Final = 10.0
MAX_DEGREES: Final = 1080.0

_CONTROLS: Final = get_args(Control)
_DIRECTIONS: Final = {"ahead": Speed(1, 0), "back": Speed(-1, 0), "left": Speed(0, 1), "right": Speed(0, -1)}
_FORMS: Final = (  # the keys that may stand together
    {"drive", "turn"},
    {"turn", "radius"},
    {"arc", "radius"},
    {"cruise"},
    {"wait"},
    {"tool"},
    {"lamp"},
    {"tone", "seconds"},
)
_KEYS: Final = sorted(set().union(*_FORMS))


def action_of(entry: Entry, *, may_self_drive: bool) -> Action:
    if entry.is_empty:
        raise entry.fault("the action is missing. Write `nothing` for a gesture that does nothing.")
    members = entry.items(MAX_STEPS)
    steps: list[tuple[Step, str]] = []
    for member in members:
        if steps and isinstance(steps[-1][0], Cruise | Cycle):
            raise member.fault(f"nothing can follow '{steps[-1][1]}', which has no end of its own.")
        if member.is_mapping:
            steps.append(_step_of(member))
            continue
        if member.text().casefold().startswith(tuple(_KEYS)):
            raise member.fault(f"write '{member.text()[:40]}' as a name and a value, like `{{drive: 0.5}}`.")
        word = member.word((*_CONTROLS, *CYCLES), "an action")
        if word in CYCLES:
            if not may_self_drive:
                raise member.fault(
                    f"'{word}' lets the robot drive by itself, which is off by default. "
                    "Allow it with a time limit in the actions file, such as `self_driving_seconds: 60`."
                )
            steps.append((Cycle(word), word))
        elif len(members) == 1:
            return Action(word, control=cast(Control, word))
        else:
            raise member.fault(f"'{word}' cannot be part of a sequence.")
    return Action(", ".join(text for _, text in steps), tuple(step for step, _ in steps))


def _step_of(entry: Entry) -> tuple[Step, str]:
    fields = entry.fields(_KEYS, "an action")
    if not any(fields.keys() <= form for form in _FORMS):
        raise entry.fault(f"{' and '.join(fields)} cannot be one step. For a sequence, write a list.")
    if fields.keys() <= {"radius", "seconds"} or fields.keys() == {"arc"}:
        raise entry.fault("this step is incomplete. Compare `{arc: 90, radius: 0.3}` and `{tone: 440}`.")
    if "cruise" in fields:
        direction = fields["cruise"].word(_DIRECTIONS, "a direction")
        return Cruise(_DIRECTIONS[direction]), f"cruise {direction}"
    if "wait" in fields:
        seconds = fields["wait"].number(0, 30, "seconds")
        return Wait(seconds), f"wait {seconds:g} s"
    if "tool" in fields:
        word = fields["tool"].word((*SWITCH, "toggle"), "a state of the tool")
        state = word if word == "toggle" else "on" if SWITCH[word] else "off"
        return Tool(state), f"tool {state}"
    if "lamp" in fields:
        color = fields["lamp"].word(LAMPS, "a colour of the lamp")
        return Lamp(color), f"lamp {color}"
    if "tone" in fields:
        pitches = tuple(note.number(220, 12000, "Hz") for note in fields["tone"].items(MAX_NOTES))
        tune = Tune(pitches, fields["seconds"].number(0.02, 3, "seconds")) if "seconds" in fields else None
        return tune or Tune(pitches), f"tone {' '.join(f'{pitch:g}' for pitch in pitches)} Hz"
    return _move_of(entry, fields)


def _move_of(entry: Entry, fields: dict[str, Entry]) -> tuple[Move, str]:
    turn = fields.get("turn") or fields.get("arc")
    degrees = turn.number(-MAX_DEGREES, MAX_DEGREES, "degrees") if turn else 0.0
    metres = fields["drive"].number(-MAX_METRES, MAX_METRES, "metres") if "drive" in fields else 0.0
    if "radius" in fields:
        metres = abs(math.radians(degrees)) * fields["radius"].number(0, MAX_METRES, "metres")
        if metres > MAX_METRES:
            raise entry.fault(f"this arc is {metres:.0f} m long, and the limit is {MAX_METRES:g} m.")
    if metres and degrees:
        text = f"arc {degrees:g} deg over {metres:.3g} m"
    else:
        text = f"turn {degrees:g} deg" if degrees else f"drive {metres:g} m"
    return Move(metres, math.radians(degrees)), text
