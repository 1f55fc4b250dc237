"""Load an actions file, and check it against a model's gestures."""

import math
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Final

from robot_bridge.actions.grammar import action_of
from robot_bridge.actions.model import Action, Actions, Fence, Limits, Profile
from robot_bridge.document import Entry, folded, read_document, read_fields, suggestion
from robot_bridge.drivers import ROBOTS, driver_class
from robot_bridge.orders import FLOOR_COLORS, LAMPS

SHIPPED: Final = Path(__file__).parents[1].with_name("gesture_bringup") / "config" / "actions.yaml"

_SECTIONS: Final = ("gestures", "limits", "profiles", "fence", "acknowledge", "self_driving_seconds")
_RANGES: Final = {
    "speed": (0.03, 2.0, "m/s"),
    "max_speed": (0.03, 2.0, "m/s"),
    "turn_speed": (15.0, 360.0, "degrees/s"),
    "max_turn_speed": (15.0, 360.0, "degrees/s"),
    "acceleration": (0.05, 5.0, "m/s each second"),
    "turn_acceleration": (20.0, 2000.0, "degrees/s each second"),
}


def load_actions(
    path: Path | None = None,
    gestures: Collection[str] | None = None,
    taught: Path | None = None,
    *,
    robot: str | None = None,
    strict: bool = True,
) -> Actions:
    """The actions of a user's file, or the shipped ones, overridden by those of `taught` if it exists.

    With `gestures`, a name in the user's file that is not among them is refused if `strict`.
    Such names in the shipped and the taught file are left out.
    """
    document = read_document(path or SHIPPED)
    sections = document.fields(_SECTIONS, "a section of an actions file")
    if "gestures" not in sections:
        raise document.fault(
            "the file is empty." if document.is_empty else "the section `gestures:` is missing."
        )
    actions = _settings_of(sections)
    if actions.fence.color and robot and not (robot in ROBOTS and driver_class(robot).sees_floor):
        raise sections["fence"].fault(
            "a fence of colour needs a robot with a colour sensor, which is an NXT."
        )
    bound = _bindings(sections["gestures"], actions, gestures, strict=strict and path is not None)
    if taught and (section := taught_section(taught)):
        bound |= _bindings(section, actions, gestures, strict=False)
    return replace(actions, gestures=bound)


def taught_section(path: Path) -> Entry | None:
    return read_fields(path, ["gestures"], "a section of taught actions").get("gestures")


def _bindings(
    section: Entry, settings: Actions, gestures: Collection[str] | None, *, strict: bool
) -> dict[str, Action]:
    bound: dict[str, Action] = {}
    spellings: dict[str, list[str]] = {}
    for gesture in gestures or ():
        spellings.setdefault(folded(gesture), []).append(gesture)
    for key, value in section.pairs():
        action = action_of(value, may_self_drive=settings.self_driving_seconds > 0)
        name = key.text()
        if gestures is not None and name not in gestures:
            alike = spellings.get(folded(name), [])
            if len(alike) != 1:
                if strict:
                    raise key.fault(f"the model has no gesture '{name[:40]}'. {suggestion(name, gestures)}")
                continue
            name = alike[0]
        if name in bound:
            raise key.fault(f"'{name}' is given twice.")
        bound[name] = action
    return bound


def _settings_of(sections: dict[str, Entry]) -> Actions:
    actions = Actions()
    if entry := sections.get("limits"):
        actions = replace(actions, limits=_limits_of(entry.fields(_RANGES, "a limit"), actions.limits))
    if entry := sections.get("profiles"):
        profiles: dict[str, Profile] = {}
        for task, body in entry.pairs():
            if folded(task.text()) in profiles:
                raise task.fault(f"'{task.text()[:40]}' is given twice.")
            profiles[folded(task.text())] = _profile_of(body, actions.limits)
        actions = replace(actions, profiles=profiles)
    if entry := sections.get("fence"):
        actions = replace(actions, fence=_fence_of(entry))
    if entry := sections.get("acknowledge"):
        actions = replace(actions, acknowledge=entry.word(("sound", "light", "none"), "a way to acknowledge"))
    if entry := sections.get("self_driving_seconds"):
        actions = replace(actions, self_driving_seconds=entry.number(0, 3600, "seconds"))
    return actions


def _limits_of(fields: dict[str, Entry], base: Limits) -> Limits:
    given = {name: fields[name].number(*span) for name, span in _RANGES.items() if name in fields}
    limits = base._replace(**{name: math.radians(v) if "turn" in name else v for name, v in given.items()})
    for name in ("speed", "turn_speed"):
        if name in given and getattr(limits, name) > getattr(limits, f"max_{name}"):
            raise fields[name].fault(f"{name} is above max_{name}. Raise that too, under `limits:`.")
    return limits


def _profile_of(entry: Entry, overall: Limits) -> Profile:
    fields = entry.fields((*_RANGES, "tool", "lamp"), "part of a profile")
    limits = _limits_of(fields, overall)
    if limits.max_speed > overall.max_speed or limits.max_turn_speed > overall.max_turn_speed:
        raise entry.fault("a profile cannot raise a maximum. Raise it under `limits:`.")
    return Profile(
        limits,
        tool="tool" in fields and fields["tool"].switch(),
        lamp=fields["lamp"].word(LAMPS, "a colour of the lamp") if "lamp" in fields else "",
    )


def _fence_of(entry: Entry) -> Fence:
    fields = entry.fields(Fence._fields, "part of a fence")
    color = fields.pop("color").word(FLOOR_COLORS, "a colour that the NXT sees") if "color" in fields else ""
    ahead, behind, left, right = (
        fields[side].number(0, 100, "metres") if side in fields else math.inf for side in Fence._fields[:4]
    )
    return Fence(ahead, behind, left, right, color)
