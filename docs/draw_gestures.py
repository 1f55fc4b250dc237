"""Draws the pictures of gestures.md from the performer: `python docs/draw_gestures.py`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch

from gesture_perception.joints import BONES, JOINT_INDEX
from gesture_perception.performer.actor import Actor
from gesture_perception.performer.arm_gestures import ARM_GESTURES
from gesture_perception.performer.body import joints_in_room
from gesture_perception.performer.phone_gestures import PHONE_GESTURES
from gesture_perception.performer.style import Style

IMAGES = Path(__file__).with_name("images")
BODY, PATH, FAINT = "#b8c0cc", "#0b5cad", "#8fb4dc"
PERSON = 4
ARROWS = {  # where they go, in shares of the path
    **dict.fromkeys(["circle_clockwise", "circle_counterclockwise", "triangle"], (0.2, 0.54, 0.87)),
    "square": (0.15, 0.4, 0.65, 0.9),
    "corner": (0.3, 0.8),
    "draw_x": (0.1, 0.54, 0.92),
    "wave": (0.17, 0.44),
    "clap": (0.24,),
    "arm_cross": (0.95,),
}


def perform(gesture, with_phone):
    actor = Actor(Style(PERSON, session=0, free=False), side=1, holds_phone_up=with_phone)
    gesture(actor)
    return actor, np.arange(0, actor.sync(), 0.01)


def draw_path(axes, path, bold, name):
    """The whole path dotted, and its `bold` part as a line that starts at a dot."""
    axes.plot(*path.T, ":", color=FAINT, linewidth=1.3)
    figure = path[bold]
    axes.plot(*figure.T, color=PATH, linewidth=2.2, solid_capstyle="round")
    axes.plot(*figure[0], "o", color=PATH, markersize=7)
    along = np.cumsum(np.linalg.norm(np.diff(figure, axis=0), axis=1))
    for index in np.searchsorted(along, along[-1] * np.array(ARROWS.get(name, [0.62]))):
        style = {"arrowstyle": "-|>", "color": PATH, "mutation_scale": 20, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", figure[index + 1], figure[index], arrowprops=style)


def draw_arm_gesture(axes, name):
    actor, t = perform(ARM_GESTURES[name], with_phone=False)
    joints = joints_in_room(actor, t)[..., [2, 1] if name == "push" else [0, 1]]
    joints -= joints[0, JOINT_INDEX["shoulder_center"]]
    raising, *_, lowering = actor.lead.strokes
    first, last = np.searchsorted(t, (raising.start + raising.seconds - 0.08, lowering.start + 0.08))
    if name == "arm_cross":  # raising the arms is the gesture
        first = 0
    pose = joints[last]
    for bone in BONES:
        axes.plot(*pose[list(bone)].T, color=BODY, linewidth=5, solid_capstyle="round", zorder=0)
    axes.add_patch(Circle(pose[JOINT_INDEX["head"]], 0.09, color=BODY, zorder=0))
    for side in ("right", "left") if actor.other.strokes else ("right",):
        draw_path(axes, joints[:, JOINT_INDEX[f"hand_{side}"]], slice(first, last), name)
    axes.set(
        xlim=(-0.55, 0.7), ylim=(-0.78, 0.45), title=name + (" (from the side)" if name == "push" else "")
    )


def draw_phone_gesture(axes, name):
    actor, t = perform(PHONE_GESTURES[name], with_phone=True)
    path = actor.lead.sample(t)[:, :2]
    path -= (path.min(axis=0) + path.max(axis=0)) / 2
    comes_back = name.startswith("swipe") or name == "corner"
    last = np.searchsorted(t, actor.lead.strokes[-1].start) if comes_back else len(t)
    phone = FancyBboxPatch(path[0] - (0.025, 0.055), 0.05, 0.11, "round,pad=0.01", color=BODY, zorder=0)
    axes.add_patch(phone)
    draw_path(axes, path, slice(last), name)
    axes.set(xlim=(-0.28, 0.28), ylim=(-0.28, 0.28), title=name)


def draw_sheet(names, draw, path):
    sheet = Figure(figsize=(12, 5.3), layout="constrained")
    for place, name in enumerate(names, 1):
        axes = sheet.add_subplot(2, 5, place, aspect="equal")
        axes.set_axis_off()
        draw(axes, name)
    sheet.savefig(path, dpi=80)


if __name__ == "__main__":
    draw_sheet(ARM_GESTURES, draw_arm_gesture, IMAGES / "arm-gestures.png")
    draw_sheet(PHONE_GESTURES, draw_phone_gesture, IMAGES / "phone-gestures.png")
