"""Whether this computer has ROS, a network and a camera that the stack can use. No camera is switched on."""

import os
import subprocess
import sys
from collections.abc import Iterator
from ctypes.util import find_library
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from gesture_bringup.web.address import EVERYWHERE, LOOPBACK, public_name
from gesture_perception.camera.weights import has_weights
from robot_bridge.workshop.search import Finding

_KINECT_CAMERA: Final = ("045e", "02ae")  # USB vendor and product
_IMPORT_ROS: Final = "import rclpy, diagnostic_msgs, geometry_msgs, nav_msgs, sensor_msgs, std_srvs"
_GET_ROS: Final = "Run `source /opt/ros/jazzy/setup.bash`, or in the checkout `pip install -e '.[ros]'`."


def check_ros() -> Iterator[Finding]:
    try:
        trial = subprocess.run(
            [sys.executable, "-c", _IMPORT_ROS], capture_output=True, text=True, timeout=60
        )
        last_words = trial.stderr.strip().rpartition("\n")[2] or "it crashed"
        failure = last_words if trial.returncode else ""
    except subprocess.TimeoutExpired:
        failure = "it took more than a minute"
    if failure:
        yield Finding("ros", False, f"ROS 2 cannot be imported: {failure}.", _GET_ROS)
        return
    distro, domain = os.environ.get("ROS_DISTRO", "from PyPI"), os.environ.get("ROS_DOMAIN_ID", "0")
    yield Finding("ros", True, f"ROS 2 ({distro}), domain {domain}.")
    if distro in ("foxy", "galactic", "humble"):
        yield Finding(
            "ros", False, f"ROS 2 {distro} is too old for the safety checks.", "Use Jazzy or newer."
        )


def check_network() -> Iterator[Finding]:
    if (address := public_name(EVERYWHERE)) == LOOPBACK:
        advice = "For a phone, join its Wi-Fi or its hotspot."
        yield Finding("network", False, "This computer is on no network.", advice)
    else:
        yield Finding("network", True, f"This computer is {address}.", "To use a phone: gesture run --phone")


def check_cameras(root: Path = Path("/")) -> Iterator[Finding]:
    cameras = [*_webcams(root), *_kinects(root)]
    yield from cameras or [Finding("camera", False, "No camera was found.", "Plug one in, or use --phone.")]
    if missing := [module for module in ("cv2", "ai_edge_litert") if not find_spec(module)]:
        advice = "For cameras, in the checkout: pip install -e '.[camera]'"
        yield Finding("pose model", False, f"Python lacks {' and '.join(missing)}.", advice)
    elif has_weights():
        yield Finding("pose model", True, "The pose model is in place.")
    else:
        yield Finding(
            "pose model", False, "The pose model is missing.", "For cameras: gesture fetch-pose-model"
        )


def _webcams(root: Path) -> Iterator[Finding]:
    for folder in sorted(root.glob("sys/class/video4linux/video*")):
        if _fact(folder / "index") not in ("0", ""):  # a camera's further devices carry no pictures
            continue
        what, number = f"/dev/{folder.name}: {_fact(folder / 'name')}", folder.name.removeprefix("video")
        if os.access(root / "dev" / folder.name, os.R_OK | os.W_OK):
            yield Finding("camera", True, f"{what}.", f"To use it: gesture run --camera {number}")
        else:
            advice = "Run `sudo usermod -aG video $USER`, then log in again."
            yield Finding("camera", False, f"{what} cannot be opened.", advice)


def _kinects(root: Path) -> Iterator[Finding]:
    for folder in root.glob("sys/bus/usb/devices/*"):
        if (_fact(folder / "idVendor"), _fact(folder / "idProduct")) == _KINECT_CAMERA:
            if find_library("freenect"):
                yield Finding("camera", True, "A Kinect.", "To use it: gesture run --camera kinect")
            else:
                yield Finding(
                    "camera", False, "A Kinect lacks its driver.", "sudo apt install libfreenect-dev"
                )


def _fact(file: Path) -> str:
    return file.read_text(errors="replace").strip() if file.exists() else ""
