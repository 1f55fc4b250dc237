"""The values that the graph refers to, derived from the arguments."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any, Final

from gesture_bringup.graph.description import CONFIG, GRAPH
from gesture_bringup.teaching.home import default_takes
from gesture_hmm.model import BUILTIN
from gesture_perception.errors import InputError
from gesture_perception.files.bags import is_bag

Settings = dict[str, Any]

CAMERA_KINDS: Final = ("kinect", "rgbd", "rgb", "azure", "tf")
_NOT_CAMERAS: Final = ("demo", "phone", "topics")
_SIMULATOR_START_S: Final = 30.0


def derive(arguments: Settings, scratch: Path) -> Settings:
    s = dict(arguments)
    s["nodes"] = _chosen_nodes(s["nodes"])
    s["namespace"] = checked_namespace(s["namespace"])
    s["bridged"] = s["robot"] != "none"
    # A pilot whose bridge runs on another host cannot know that the robot there is simulated.
    s["simulated"] = s["bridged"] and not s["port"] and "bridge" in s["nodes"]
    if s["port"] and not s["bridged"]:
        raise InputError(f"port is {s['port']}, but robot none has no port: it takes cmd_vel.")
    s.update(_sensors(s))

    s["playing"] = s["demo"] or bool(s["bag"])
    s["own_clock"] = bool(s["bag"]) and (s["rate"] != 1 or is_bag(Path(s["bag"])))
    if s["rate"] != 1 and not s["bag"]:
        raise InputError("rate needs a bag or recording to play.")
    if s["own_clock"] and (s["phone"] or s["camera"]):
        raise InputError(f"{s['bag']}: plays on a clock of its own, which a live sensor cannot follow.")
    s["use_sim_time"] = s["use_sim_time"] or s["own_clock"]
    listeners = ["recognizer", "pilot", "monitor", *(["recorder"] if s["record"] else [])]
    s["listeners"] = " ".join(name for name in listeners if name in s["nodes"])

    if not s["takes"] and (s["phone"] or s["camera"]):
        s["takes"] = str(_usual_takes(s["model"]))
    s["takes"] = s["takes"] and str(Path(s["takes"]).absolute())  # `gesture record` may run elsewhere
    s["console_host"] = s["phone"] and s["host"]  # without the phone, nothing listens beyond loopback
    s["taught_actions"] = s["takes"] and str(Path(s["takes"]) / "actions.yaml")
    s["wait_for_port_s"] = _SIMULATOR_START_S if s["simulated"] else ""
    s["port"] = str(scratch / "robot") if s["simulated"] else s["port"]
    s["python"], s["rviz_file"] = sys.executable, str(CONFIG / "gesture.rviz")
    s["namespace_rule"] = f"__ns:={s['namespace']}"
    return s


def summary_of(s: Settings) -> str:
    """What drives what, in one line. Empty for a part of the stack, or for a program that reads JSON."""
    if s["json"] or s["nodes"] != list(GRAPH["nodes"]):
        return ""
    camera = f"camera {s['camera']}" if s["camera"].isdecimal() else s["camera"]
    sources = ["the synthetic performer" * s["demo"], s["bag"], camera, "the phone" * s["phone"]]
    robot = f"a simulated {s['robot']}" if s["simulated"] else f"the {s['robot']} on {s['port']}"
    advice = "" if any(sources) else " No sensor is started: name one, such as phone or a camera's number."
    return (
        f"Gestures from {' and '.join(filter(None, sources)) or 'the sensor topics'} "
        f"drive {robot if s['bridged'] else 'cmd_vel'}.{advice} Ctrl-C ends the run."
    )


def _sensors(s: Settings) -> Settings:
    chosen = [part for part in s["sensor"].split("+") if part]
    cameras = [part for part in chosen if part not in _NOT_CAMERAS]
    for camera in cameras:
        if not (
            camera.isdecimal()
            or camera in CAMERA_KINDS
            or camera.startswith("/dev/")
            or Path(camera).exists()
        ):
            kinds = ", ".join((*_NOT_CAMERAS, *CAMERA_KINDS))
            raise InputError(f"sensor {camera} is no file, no camera number and none of {kinds}.")
    if len(cameras) > 1 or ("demo" in chosen and (len(chosen) > 1 or s["bag"] or s["app"])):
        raise InputError(
            f"sensor {s['sensor']}: only one source can give each sensor, and the demo gives both."
        )
    # The performer appears unasked only where it can move nothing but a simulator.
    named = chosen or any(s[name] for name in ("bag", "model", "armed", "app", "takes"))
    unasked_demo = not named and s["simulated"] and s["nodes"] == list(GRAPH["nodes"])
    return {
        "demo": unasked_demo or "demo" in chosen,
        "loop": unasked_demo or s["loop"],
        "phone": "phone" in chosen or bool(s["app"]),
        "camera": cameras[0] if cameras else "",
    }


def _chosen_nodes(text: str) -> list[str]:
    names = text.replace(",", " ").split() or list(GRAPH["nodes"])
    if unknown := [name for name in names if name not in GRAPH["nodes"]]:
        raise InputError(f"there is no node {unknown[0]}. The nodes are {', '.join(GRAPH['nodes'])}.")
    return names


def checked_namespace(text: str) -> str:
    if not re.fullmatch(r"(/[A-Za-z_]\w*)*", path := f"/{text.strip('/')}".rstrip("/"), re.ASCII):
        raise InputError(f"namespace {text!r} may hold only letters, digits and _, and start with no digit.")
    return path or "/"


def _usual_takes(model: str) -> Path:
    """Takes that refined one model must not turn up in another."""
    usual = default_takes()
    return usual if model in ("", *BUILTIN) else usual.with_name(f"{usual.name}-{Path(model).stem}")
