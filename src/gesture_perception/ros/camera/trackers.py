"""People whom another tracker has found."""

from functools import partial
from typing import Any, Final

from rclpy.qos import DurabilityPolicy, QoSProfile
from visualization_msgs.msg import MarkerArray

from gesture_perception.camera.sources import azure
from gesture_perception.camera.sources.tf import TfBodies
from gesture_perception.errors import InputError
from gesture_perception.messages import seconds_of
from gesture_perception.ros.camera.output import Output
from gesture_perception.ros.node import StackNode
from gesture_perception.ros.sensors import SensorInput

_TF_PERIOD_S: Final = 1 / 30


class AzureInput:
    def __init__(self, node: StackNode, output: Output, topic: str) -> None:
        self._node, self._output = node, output
        self._delay_s: float | None = None
        SensorInput(node, MarkerArray, topic, self._on_markers, depth=1)

    def _on_markers(self, array: MarkerArray) -> None:
        now_s = self._node.now_s()
        if array.markers:
            t = seconds_of(array.markers[0].header.stamp) or now_s
            self._delay_s = now_s - t
            self._output.people(t, azure.people_of(array.markers))
        elif self._delay_s is not None:  # an empty room has no stamp
            self._output.people(now_s - self._delay_s, [])


class TfInput:
    def __init__(self, node: StackNode, output: Output) -> None:
        try:
            from tf2_msgs.msg import TFMessage
        except ImportError as error:
            raise InputError("The source tf needs tf2_msgs, which only a full ROS 2 install has.") from error
        self._output, self._bodies = output, TfBodies()
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.listen(TFMessage, "/tf", self._on_transforms, 100)
        node.listen(TFMessage, "/tf_static", partial(self._on_transforms, static=True), latched)
        node.every(_TF_PERIOD_S, self._send)

    def _on_transforms(self, message: Any, *, static: bool = False) -> None:
        for transform in message.transforms:
            self._bodies.hear(transform, static=static)

    def _send(self) -> None:
        if news := self._bodies.take():
            self._output.people(*news)
