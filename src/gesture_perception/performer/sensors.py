"""What a skeleton tracker and a phone's motion sensors make of the performer."""

from typing import Final

import numpy as np

from gesture_perception.joints import JOINTS
from gesture_perception.performer.actor import TRUNK, Actor
from gesture_perception.performer.body import joints_in_room, stride, turned
from gesture_perception.recording import GRAVITY, Floats, Track

SKELETON_HZ: Final = 30.0
PHONE_HZ: Final = 60.0
_SHAKINESS: Final = np.array([2.5 if name.startswith(("hand", "wrist", "foot")) else 1 for name in JOINTS])


def track_skeleton(actor: Actor, seconds: float) -> Track:
    style = actor.style
    t = np.arange(int(seconds * SKELETON_HZ) + 1) / SKELETON_HZ
    joints = joints_in_room(actor, t)
    joints = turned(joints, style.habit("facing", (-0.15, 0.15), (-0.35, 0.35)), 2, 0)
    joints += (
        style.habit("stands right", (-0.3, 0.3)),
        -style.trait("camera height", (0.8, 1.3)),
        -style.habit("stands back", (2.2, 3.0)),
    )
    joints = turned(joints, style.trait("camera pitch", (-0.05, 0.05), (-0.15, 0.15)), 1, 2) * (1, 1, -1)
    noise = style.wander(t, 0.06, 3 * len(JOINTS)).reshape(joints.shape) * _SHAKINESS[:, None]
    return Track(t, joints + style.trait("tracker noise", (0.001, 0.002), (0.001, 0.004)) * noise)


def track_phone(actor: Actor, seconds: float) -> Track:
    style = actor.style
    # Two more samples at each end, for the differences.
    t = np.arange(-2, int(seconds * PHONE_HZ) + 3) / PHONE_HZ
    trunk = dict(zip(TRUNK, actor.trunk.sample(t).T, strict=True))
    hand, phase = actor.lead.sample(t), stride(actor, t)
    moved = hand - actor.lead.home
    swing = trunk["gait"] * np.sin(phase) * np.clip(-0.2 - hand[:, 1], 0.02, 0.4)
    bounce = trunk["gait"] * (0.016 * np.cos(2 * phase) + 0.001 * np.cos(4 * phase + 1))
    place = hand + np.column_stack([0.012 * trunk["gait"] * np.cos(phase), bounce, 0.4 * swing])
    place += 0.002 * style.wander(t, 0.3, 3)

    # The phone turns with the forearm that carries it.
    follows = style.habit("phone follows", (0.5, 0.9), (0.1, 1.8))
    pitch, roll, yaw = (actor.wrist.sample(t) + 0.012 * style.wander(t, 0.35, 3)).T
    pitch = pitch + style.habit("grip pitch", (0.8, 1.1), (0.0, 1.55)) + follows * moved[:, 1] + swing
    roll = roll + style.habit("grip roll", (-0.1, 0.1), (-0.3, 0.3))
    roll = roll + style.habit("phone rolls", (0.0, 0.3), (-0.4, 1.0)) * moved[:, 0]
    yaw = yaw + style.habit("grip yaw", (-0.1, 0.1), (-0.3, 0.3)) - follows * moved[:, 0]

    def rate(values: Floats) -> Floats:
        return np.gradient(values, 1 / PHONE_HZ, axis=0)

    # Device axes, lying flat: x right, y forward, z up. It is yawed, then pitched, then rolled.
    force = rate(rate(place))[:, [0, 2, 1]] + (0, 0, GRAVITY)
    force = turned(turned(turned(force, -yaw, 0, 1), -pitch, 1, 2), -roll, 2, 0)
    spin = turned(np.outer(rate(yaw - trunk["turn"]), (0, 0, 1)), -pitch, 1, 2) + np.outer(
        rate(pitch), (1, 0, 0)
    )
    spin = turned(spin, -roll, 2, 0) + np.outer(rate(roll), (0, 1, 0))
    noise = style.rng.normal(0, style.trait("tremor", (0.03, 0.06), (0.02, 0.15)), (len(t), 6))
    values = np.hstack([force, spin]) + noise * (1, 1, 1, 0.2, 0.2, 0.2)
    return Track(t[2:-2], values[2:-2])
