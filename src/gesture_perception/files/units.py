"""Does the data fit the units that it is taken to have? A silent misread is the worst outcome."""

from typing import Final

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.joints import BOTH_HANDS, JOINT_INDEX
from gesture_perception.recording import Floats, Track

SLOWEST_STEP_S: Final = 0.9  # a count of frames steps by 1
FASTEST_HZ: Final = 5000
FOREARM_M: Final = 0.29  # elbow to hand
_LATEST_S: Final = 1e11  # Unix time ends well before, and a float still tells samples apart
_ELBOWS: Final = [JOINT_INDEX["elbow_left"], JOINT_INDEX["elbow_right"]]


def check_rate(name: str, t: Floats) -> None:
    """`t` is in order, without repeats."""
    step = _middle(np.diff(t)) if len(t) > 2 else 0
    if step > SLOWEST_STEP_S or len(t) > FASTEST_HZ * (t[-1] - t[0]) + 10:
        raise InputError(
            f"{name}: time goes in steps of {step:.4g}, which does not look like seconds between samples. "
            "If it is in milliseconds, name the column 't (ms)'."
        )
    if (furthest := max(-t[0], t[-1])) > _LATEST_S:
        raise InputError(f"{name}: has the time {furthest:.4g}, which no clock gives in seconds.")


def check_sizes(name: str, values: Floats, largest: float = 1e9) -> None:
    """No sensor reads more, and squares of it stay finite."""
    if values.size and max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None)) > largest:
        raise InputError(f"{name}: holds a number beyond {largest:g}, which no sensor gives.")


def check_acceleration(name: str, accel: Floats) -> None:
    """For columns that do not state their unit."""
    accel = _some(accel)
    sizes = np.sort(np.linalg.norm(accel, axis=1))
    low, size = sizes[len(sizes) // 10], sizes[len(sizes) // 2]
    # Gravity in g leaves a mean or, in a hand that turns, a floor. Without gravity there is neither.
    if size > 60 or (0.6 < size < 5 and (np.linalg.norm(accel.mean(axis=0)) > 0.35 * size or low > 0.5)):
        raise InputError(
            f"{name}: acceleration is about {size:.3g}, where m/s² with gravity would be about 9.8. "
            "If it is in g, name the columns 'ax (g)' and so on; if it is in m/s², 'ax (m/s2)'."
        )


def check_turning(name: str, gyro: Floats, accel: Floats) -> None:
    """For columns that do not state their unit.

    Phones' gyroscopes end at 35 rad/s. Below that, no hand turns fast without shaking the accelerometer:
    in recordings of people, rad/s stay under 1.5 times its spread in m/s².
    """
    if not len(gyro):
        return
    speeds = np.sort(np.abs(_some(gyro)).max(axis=1))
    fastest = speeds[int(0.95 * len(speeds))]
    spread = np.linalg.norm(_some(accel).std(axis=0)) if len(accel) else np.inf
    if fastest > 36 or fastest > max(6, 4 * spread):
        raise InputError(
            f"{name}: the gyroscope reaches {fastest:.0f}, which is too fast for rad/s. "
            "If it is in degrees, name the columns 'gx (deg/s)' and so on; if not, 'gx (rad/s)'."
        )


def to_metres(joints: Floats) -> float:
    """The factor that gives these joints a human size: 1 if they have one. The forearm is the ruler."""
    some = _some(joints)
    lengths = np.linalg.norm(some[:, BOTH_HANDS] - some[:, _ELBOWS], axis=2)
    lengths = lengths[lengths > 1e-6]
    if not len(lengths) or 0.15 < (forearm := _middle(lengths)) < 0.6:
        return 1.0
    return next((unit for unit in (0.01, 0.001) if 0.2 < forearm * unit < 0.42), FOREARM_M / forearm)


class LinearTrack(Track):
    """A phone's track whose file says that gravity was taken out."""


def lacks_gravity(phone: Track) -> bool:
    """Was gravity taken out? Without it, acceleration averages to little and often comes near zero."""
    accel = _some(phone.values[:, :3])
    low = np.sort(np.linalg.norm(accel, axis=1))[len(accel) // 10]
    return isinstance(phone, LinearTrack) or bool(np.linalg.norm(accel.mean(axis=0)) + low < 4.5)


def _some(values: Floats) -> Floats:
    return values[:: len(values) // 1000 + 1]


def _middle(values: Floats) -> float:
    """The median, near enough, without the slow import that `np.median` makes."""
    return float(np.sort(_some(values))[len(_some(values)) // 2])
