"""The `markers` topic. It costs nothing until somebody listens."""

import contextlib
import time
from functools import partial
from typing import Any, Final

from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from gesture_bringup.monitor.scene import Scene, Shape
from gesture_perception.errors import InputError
from gesture_perception.messages import phone_of, skeleton_of
from gesture_perception.recording import Sensor
from gesture_perception.ros.node import StackNode
from gesture_perception.ros.sensors import SENSOR_TOPICS, SensorInput

_DRAW_EVERY_S: Final = 0.1
_SHOWN_FOR_S: Final = 1.0  # after a sensor's last sample
_DEPTH: Final = {"skeleton": 10, "phone": 1}  # a phone leaves no trail, so its newest sample will do


class Markers:
    def __init__(self, node: StackNode, scene: Scene) -> None:
        self._node, self._scene = node, scene
        self._out = node.create_publisher(MarkerArray, "markers", 1)
        self._inputs: list[SensorInput] = []
        self._heard_at: dict[Sensor, float] = {}
        self._drawn: set[str] = set()
        node.every(_DRAW_EVERY_S, self._on_tick)

    def _on_tick(self) -> None:
        is_watched = self._out.get_subscription_count() > 0
        self._node.nap_s = _DRAW_EVERY_S / 2 if is_watched else 0.0
        if not is_watched:
            while self._inputs:
                self._inputs.pop().close()
            return
        self._inputs = self._inputs or [
            SensorInput(self._node, kind, topic, partial(self._on_sample, sensor), depth=_DEPTH[sensor])
            for sensor, (kind, topic) in SENSOR_TOPICS.items()
        ]
        for sensor, heard_at in self._heard_at.items():
            if time.monotonic() - heard_at > _SHOWN_FOR_S:
                self._scene.forget_sensor(sensor)
        header = Header(stamp=self._node.stamp(), frame_id="odom")
        markers = [_marker(shape, header) for shape in self._scene.shapes()]
        drawn = {marker.ns for marker in markers}
        markers += [Marker(header=header, ns=name, action=Marker.DELETE) for name in self._drawn - drawn]
        self._drawn = drawn
        self._out.publish(MarkerArray(markers=markers))

    def _on_sample(self, sensor: Sensor, message: Any) -> None:
        self._heard_at[sensor] = time.monotonic()
        if sensor == "phone":
            self._scene.see_phone(phone_of(message))
        else:
            with contextlib.suppress(InputError):  # the recognizer reports it
                self._scene.see_skeleton(skeleton_of(message))


def _marker(shape: Shape, header: Header) -> Marker:
    def named(keys: str, values: tuple[float, ...]) -> dict[str, float]:
        return dict(zip(keys, values, strict=True))

    return Marker(
        header=header,
        ns=shape.name,
        type=getattr(Marker, shape.kind.upper()),
        pose=Pose(
            position=Point(**named("xyz", shape.at)), orientation=Quaternion(**named("xyzw", shape.turn))
        ),
        scale=Vector3(**named("xyz", shape.scale)),
        color=ColorRGBA(**named("rgb", shape.colour), a=1.0),
        points=[Point(x=x, y=y, z=z) for x, y, z in shape.points],
        text=shape.text,
    )
