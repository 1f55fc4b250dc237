"""How a robot is built and connected. Each field is a parameter of the bridge."""

from dataclasses import dataclass, field
from typing import Any, Final

from gesture_perception.errors import InputError

MOTORS: Final = ("A", "B", "C")


def _setting(default: Any, about: str, **limits: Any) -> Any:
    return field(default=default, metadata={"about": about, **limits})


@dataclass(frozen=True)
class Settings:
    wheel_diameter: float = _setting(0.0432, "Metres.", within=(0.01, 0.5))
    track: float = _setting(0.112, "Metres between the wheels.", within=(0.03, 2.0))
    baud: int = _setting(115200, "Of a serial port.", within=(9600, 4_000_000))
    left_motor: str = _setting("B", "NXT: the left motor's port.", choices=MOTORS)
    right_motor: str = _setting("C", "NXT: the right motor's port.", choices=MOTORS)
    left_reversed: bool = _setting(False, "NXT: positive power turns the left wheel backwards.")
    right_reversed: bool = _setting(False, "NXT: positive power turns the right wheel backwards.")
    touch_port: int = _setting(1, "NXT: the bumper's port, or 0 for none.", within=(0, 4))
    color_port: int = _setting(3, "NXT: the colour sensor's port, or 0 for none.", within=(0, 4))
    ultrasonic_port: int = _setting(4, "NXT: the ultrasonic sensor's port, or 0 for none.", within=(0, 4))
    obstacle_distance: float = _setting(0.25, "NXT: metres at which an echo halts it.", within=(0.05, 2.0))

    def __post_init__(self) -> None:
        if self.left_motor == self.right_motor:
            raise InputError(f"left_motor and right_motor are both {self.left_motor}.")
        ports = [port for port in (self.touch_port, self.color_port, self.ultrasonic_port) if port]
        if len(set(ports)) < len(ports):
            raise InputError("touch_port, color_port and ultrasonic_port must differ. Use 0 for none.")
