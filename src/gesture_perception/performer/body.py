"""The jointed body: from a plan of motion to where each joint is in the room."""

from typing import Final

import numpy as np

from gesture_perception.joints import JOINT_INDEX, JOINTS
from gesture_perception.performer.actor import Actor
from gesture_perception.recording import Floats

HIP_HEIGHT: Final = 0.97
THIGH: Final = 0.45
SHIN: Final = 0.39


def turned(points: Floats, angle: Floats | float, a: int, b: int) -> Floats:
    """Points rotated from axis `a` towards axis `b`. `angle` broadcasts against one coordinate."""
    result = points.copy()
    cos, sin = np.cos(angle), np.sin(angle)
    result[..., a] = cos * points[..., a] - sin * points[..., b]
    result[..., b] = sin * points[..., a] + cos * points[..., b]
    return result


def stride(actor: Actor, t: Floats) -> Floats:
    """The phase of walking, in radians: one turn is two steps."""
    return 2 * np.pi * actor.style.trait("strides a second", (0.8, 1.0)) * t + 0.3 * np.sin(0.9 * t)


def joints_in_room(actor: Actor, t: Floats) -> Floats:
    """(samples, 20, 3): right, up and forward from the floor where the person began."""
    style = actor.style
    right, forward, crouch, lean, tilt, turn, gait = actor.trunk.sample(t).T
    step = gait * np.sin(stride(actor, t))
    hands = {actor.side: actor.lead.sample(t), -actor.side: actor.other.sample(t)}
    joints = np.zeros((len(t), len(JOINTS), 3))
    back = style.trait("back", (0.38, 0.43), (0.35, 0.5))
    joints[:, :4] = (
        (0, -back, 0),
        (0, -0.84 * back, -0.03),
        (0, 0, 0),
        (0, style.trait("neck", (0.18, 0.2), (0.18, 0.25)), 0.02),
    )
    for side, name in ((1, "right"), (-1, "left")):
        hand = hands[side] + 0.004 * style.wander(t, 0.5, 3)
        hand[:, 2] -= 0.14 * side * step
        shoulder = JOINT_INDEX[f"shoulder_{name}"]
        joints[:, shoulder : shoulder + 4] = _arm(actor, hand, side)

    # The trunk goes a little way with the hands, and never stands quite still.
    sway = 0.008 * style.wander(t, 1.2, 3)
    lead = hands[actor.side] - actor.lead.home
    follow = style.trait("trunk follows", (0.05, 0.15), (0.0, 0.3))
    joints[..., 1] += back
    joints = turned(joints, (lean + sway[:, 0])[:, None], 1, 2)
    joints = turned(joints, (tilt + sway[:, 1] + 0.15 * follow * lead[:, 0])[:, None], 1, 0)
    joints = turned(joints, (sway[:, 2] + follow * lead[:, 0])[:, None], 2, 0)
    height = HIP_HEIGHT - 0.4 * crouch - 0.03 * step**2
    joints[..., 1] += height[:, None]
    for side, name in ((1, "right"), (-1, "left")):
        hip = JOINT_INDEX[f"hip_{name}"]
        joints[:, hip : hip + 4] = _leg(height, side * step, crouch, side)
    joints = turned(joints, turn[:, None], 2, 0) * style.trait("size", (0.88, 1.1), (0.75, 1.12))
    return joints + np.column_stack([right, np.zeros(len(t)), forward])[:, None]


def _arm(actor: Actor, hand: Floats, side: int) -> Floats:
    style = actor.style
    length = style.trait("arm", (0.56, 0.6), (0.52, 0.62))
    socket = np.array([side * style.trait("shoulders", (0.16, 0.18), (0.145, 0.2)), -0.11, 0])
    socket[1] += style.trait("square shoulders", (0.0, 0.01), (-0.01, 0.07))
    # The shoulder blade goes along with the arm, and trackers see only a part of that.
    shrug = (
        (hand - socket - (0, -length, 0)) * (0.12, 0.09, 0.2) * style.trait("shrug", (0.9, 1.1), (0.6, 1.3))
    )
    out = style.trait("elbows out", (0.3, 0.5), (0.1, 0.8))
    elbow, hand = _bend(socket + shrug, hand, 0.47 * length, 0.53 * length, np.array([side * out, -1, -0.2]))
    return np.stack([socket + 0.25 * shrug, elbow, elbow + 0.77 * (hand - elbow), hand], axis=1)


def _leg(height: Floats, step: Floats, crouch: Floats, side: int) -> Floats:
    across = np.full(len(height), side * 0.08)
    hip = np.column_stack([across, height - 0.07, np.zeros(len(height))])
    ankle = np.column_stack([across, 0.06 + 0.04 * step**2, 0.25 * step + 0.25 * crouch])
    knee, ankle = _bend(hip, ankle, THIGH, SHIN, np.array([0, 0, 1]))
    return np.stack([hip, knee, ankle, ankle + np.array([side * 0.02, -0.05, 0.08])], axis=1)


def _bend(root: Floats, target: Floats, upper: float, lower: float, towards: Floats) -> tuple[Floats, Floats]:
    """The middle and end joints of a limb that reaches for `target`, bending `towards` a direction."""
    wanted = np.linalg.norm(target - root, axis=1, keepdims=True)
    axis = (target - root) / wanted
    # A limb eases into its full length instead of hitting it.
    reach = -np.logaddexp(-60 * np.maximum(wanted, 0.12), -60 * (upper + lower)) / 60
    along = (upper**2 - lower**2 + reach**2) / (2 * reach)
    aside = towards - axis * (axis @ towards)[:, None]
    aside /= np.linalg.norm(aside, axis=1, keepdims=True)
    return root + axis * along + aside * np.sqrt(upper**2 - along**2), root + axis * reach
