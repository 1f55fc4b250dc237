"""What a skeleton tracker and a phone's motion sensors make of the performer."""

from typing import Final

import numpy as np

from gesture_perception.joints import JOINT_INDEX, JOINTS
from gesture_perception.performer.actor import TRUNK, Actor
from gesture_perception.performer.body import joints_in_room, stride, turned
from gesture_perception.performer.style import Style
from gesture_perception.recording import GRAVITY, Floats, Track

DEPTH_CAMERA_HZ: Final = 30.0
WEBCAM_HZ: Final = 15.0
PHONE_HZ: Final = 60.0

_NECK: Final = JOINT_INDEX["shoulder_center"]
_LOOSENESS: Final = {"elbow": 0.6, "wrist": 0.9, "hand": 1.0, "foot": 1.0}
_LOOSE: Final = np.array([[_LOOSENESS.get(name.split("_")[0], 0.0)] for name in JOINTS])


def track_skeleton(actor: Actor, seconds: float) -> Track:
    style = actor.style
    camera = style.variant("camera", ("depth",) * 4 + ("webcam", "laptop"))
    webcam = camera != "depth"
    rate = WEBCAM_HZ if webcam else DEPTH_CAMERA_HZ
    t = np.arange(int(seconds * rate) + 1) / rate
    joints = joints_in_room(actor, t)
    joints = turned(joints, style.habit("facing", (-0.15, 0.15), (-0.25, 0.25)), 2, 0)
    joints += (
        style.habit("stands right", (-0.3, 0.3)),
        -style.trait("camera height", (0.8, 1.3)),
        -style.habit("stands back", (2.2, 3.0)),
    )
    if webcam:
        joints = _with_guessed_depth(style, t, joints)
    else:
        joints = turned(joints, style.trait("camera pitch", (-0.05, 0.05), (-0.15, 0.15)), 1, 2)
    jitter = style.trait("tracker jitter", (0.001, 0.002), (0.001, 0.003)) * (1 + 1.5 * _LOOSE)
    joints += jitter * style.wander(t, 0.06, 3 * len(JOINTS)).reshape(joints.shape)
    # A tracker loses its grip on limbs that move, and on hands that hide each other.
    speed = np.linalg.norm(np.diff(joints, axis=0, prepend=joints[:1]), axis=2, keepdims=True) * rate
    apart = joints[:, JOINT_INDEX["hand_right"]] - joints[:, JOINT_INDEX["hand_left"]]
    hidden = (np.clip(0.5 - 5 * apart[:, 0], 0, 1) * (np.abs(apart[:, 1]) < 0.2))[:, None, None]
    slip = (
        style.trait("tracker slip", (0.002, 0.004), (0.002, 0.014))
        * _LOOSE
        * (np.minimum(speed, 1.5) + 2 * hidden)
    )
    joints += slip * style.wander(t, 0.12, 3 * len(JOINTS)).reshape(joints.shape)
    if camera == "laptop":
        edge = joints[:, _NECK, 1].mean() - style.trait("picture's edge", (0.28, 0.45))
        joints[joints[..., 1] < edge] = np.nan
    return Track(t, joints * (1, 1, -1))


def _with_guessed_depth(style: Style, t: Floats, joints: Floats) -> Floats:
    """A network that sees one flat picture draws arms towards a usual depth, and makes up the hips."""
    neck = joints[:, _NECK, None]
    body = joints - neck
    doubt = style.trait("depth doubt", (0.2, 0.6)) * _LOOSE[:, 0]
    body[..., 2] += doubt * (0.3 * _LOOSE[:, 0] - body[..., 2])
    body[..., 2] += (
        0.03 * _LOOSE[:, 0] * (style.wander(t, 0.4, len(JOINTS)) + style.rng.normal(size=len(JOINTS)))
    )
    for name in ("hip_center", "spine", "hip_left", "hip_right"):
        body[:, JOINT_INDEX[name]] = body[0, JOINT_INDEX[name]] * (1, 1, 0)
    return body + neck + style.wander(t, 1.0, 1)[:, None] * (0, 0, 0.06)


def track_phone(actor: Actor, seconds: float) -> Track:
    style = actor.style
    # Two more samples at each end, for the differences.
    t = np.arange(-2, int(seconds * PHONE_HZ) + 3) / PHONE_HZ
    trunk = dict(zip(TRUNK, actor.trunk.sample(t).T, strict=True))
    hand = actor.lead.sample(t)
    moved = hand - actor.lead.home
    swing = trunk["gait"] * np.sin(stride(actor, t)) * np.clip(-0.2 - hand[:, 1], 0.02, 0.4)
    place = hand + np.outer(swing, (0, 0, 0.4)) + 0.002 * style.wander(t, 0.3, 3)

    # The phone turns with the forearm that carries it.
    follows = style.habit("phone follows", (0.5, 0.9), (0.1, 2.2))
    pitch, roll, yaw = (actor.wrist.sample(t) + 0.012 * style.wander(t, 0.35, 3)).T
    pitch = pitch + style.habit("grip pitch", (0.8, 1.1), (0.25, 1.8)) + follows * moved[:, 1] + swing
    roll = roll + style.habit("grip roll", (-0.1, 0.1), (-0.3, 0.3))
    roll = roll + style.habit("phone rolls", (0.0, 0.3), (-0.4, 1.0)) * moved[:, 0]
    yaw = yaw + style.habit("grip yaw", (-0.1, 0.1), (-0.3, 0.3)) - follows * moved[:, 0]

    # Device axes, lying flat: x right, y forward, z up. It is yawed, then pitched, then rolled.
    force = _rate(_rate(place)) + trunk["gait"][:, None] * _footfalls(actor, t) + (0, GRAVITY, 0)
    force = turned(turned(turned(force[:, [0, 2, 1]], -yaw, 0, 1), -pitch, 1, 2), -roll, 2, 0)
    spin = turned(np.outer(_rate(yaw - trunk["turn"]), (0, 0, 1)), -pitch, 1, 2) + np.outer(
        _rate(pitch), (1, 0, 0)
    )
    spin = turned(spin, -roll, 2, 0) + np.outer(_rate(roll), (0, 1, 0))

    if actor.holds_button:
        force[:, 2] -= style.habit("tap", (2, 14)) * np.exp(-(((t - 0.04) / 0.018) ** 2))
    effort = 1 + 4 * np.linalg.norm(_rate(hand), axis=1) + 3 * trunk["gait"]
    tremor = style.trait("tremor", (0.02, 0.04), (0.03, 0.3)) * effort[:, None] * style.wander(t, 0.04, 6)
    noise = (tremor + style.rng.normal(0, 0.03, (len(t), 6))) * (1, 1, 1, 0.25, 0.25, 0.25)
    return Track(t[2:-2], (np.hstack([force, spin]) + noise)[2:-2])


def _footfalls(actor: Actor, t: Floats) -> Floats:
    """The acceleration of walking, right, up and forward: a jolt for each step, a sway for each two."""
    style, phase = actor.style, stride(actor, t)
    sharpness = style.habit("heel strike", (0.2, 0.5), (0.0, 0.8))
    up = np.cos(2 * phase) + sharpness * np.cos(4 * phase + 0.4) + 0.25 * np.cos(phase + 1)
    steps = np.column_stack([0.4 * np.cos(phase), up, 0.4 * np.sin(2 * phase)])
    uneven = steps * (1 + 0.2 * style.wander(t, 0.6, 3)) + 0.2 * style.wander(t, 0.2, 3)
    return style.habit("bounce", (1.8, 2.8), (1.2, 4.2)) * uneven


def _rate(values: Floats) -> Floats:
    return np.gradient(values, 1 / PHONE_HZ, axis=0)
