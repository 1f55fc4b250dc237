"""One file a robot. Its name is the robot's name, and its `DRIVER` is the driver's class."""

import pkgutil
from importlib import import_module
from typing import Final

from robot_bridge.hardware.driver import Driver

ROBOTS: Final = tuple(module.name for module in pkgutil.iter_modules(__path__))


def driver_class(robot: str) -> type[Driver]:
    return import_module(f"{__name__}.{robot}").DRIVER
