"""The robot's tool, lamp and voice."""

import math
from typing import Final

from robot_bridge.actions.model import Actions, Lamp, Profile, Tool
from robot_bridge.orders import Outputs, Tune

OBEYED: Final = Tune((1047.0,), 0.06)
REFUSED: Final = Tune((220.0, 220.0), 0.1)
ARMED: Final = Tune((523.0, 784.0), 0.1)
DISARMED: Final = Tune((784.0, 523.0), 0.1)
_FLASH_S: Final = 0.4


class Signals:
    def __init__(self) -> None:
        self.tunes: list[Tune] = []
        self._tool: bool | None = None  # None leaves it to the profile
        self._lamp = ""
        self._stopped = False
        self._flash, self._flash_ends_at = "", -math.inf

    def perform(self, step: Tool | Lamp | Tune, profile: Profile) -> None:
        if isinstance(step, Tool):
            self._tool = not self._tool_runs(profile) if step.state == "toggle" else step.state == "on"
        elif isinstance(step, Lamp):
            self._lamp = step.color
        else:
            self.tunes.append(step)

    def acknowledge(self, tune: Tune, actions: Actions, now: float) -> None:
        # A Create 1 plays one song at a time, so an action's own tune stands for the acknowledgement.
        if actions.acknowledge == "sound" and not self.tunes:
            self.tunes.append(tune)
        elif actions.acknowledge == "light":
            self._flash = "red" if tune in (REFUSED, DISARMED) else "green"
            self._flash_ends_at = now + _FLASH_S

    def stop_tool(self) -> None:
        """A profile's tool starts again with the next motion."""
        self._tool, self._stopped = None, True

    def resume_tool(self) -> None:
        self._stopped = False

    def outputs(self, actions: Actions, profile: Profile, now: float, *, armed: bool) -> Outputs:
        lamp = self._flash if now < self._flash_ends_at else self._lamp or profile.lamp or "off"
        return Outputs(armed and self._tool_runs(profile), lamp, actions.fence.color)

    def _tool_runs(self, profile: Profile) -> bool:
        return profile.tool and not self._stopped if self._tool is None else self._tool
