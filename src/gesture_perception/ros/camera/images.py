"""Frames from any ROS camera driver."""

from collections import deque
from functools import partial

from sensor_msgs.msg import CameraInfo, Image

from gesture_perception.camera.frames import Frame
from gesture_perception.camera.sources.images import ImagePairs, colour_of, depth_of, lens_of
from gesture_perception.errors import InputError
from gesture_perception.messages import seconds_of
from gesture_perception.ros.camera.poses import Poses
from gesture_perception.ros.node import StackNode
from gesture_perception.ros.sensors import SensorInput


class ImageInput:
    """Colour images, the `camera_info` beside them, and registered depth if `depth_topic` is given."""

    def __init__(self, node: StackNode, poses: Poses, colour_topic: str, depth_topic: str = "") -> None:
        self._node, self._poses = node, poses
        self._pairs = ImagePairs()
        self._info: CameraInfo | None = None
        self._info_topic = node.resolve_topic_name(colour_topic).rpartition("/")[0] + "/camera_info"
        SensorInput(node, CameraInfo, self._info_topic, self._on_info, depth=1)
        if depth_topic:
            SensorInput(node, Image, colour_topic, partial(self._pair, self._pairs.colours), depth=1)
            SensorInput(node, Image, depth_topic, partial(self._pair, self._pairs.depths), depth=1)
        else:
            SensorInput(node, Image, colour_topic, self._send, depth=1)

    def _on_info(self, info: CameraInfo) -> None:
        self._info = info

    def _pair(self, waiting: deque[Image], image: Image) -> None:
        waiting.append(image)
        if pair := self._pairs.take():
            self._poses.output.doubt = self._doubt(*(image.header.frame_id for image in pair))
            self._send(*pair)

    def _doubt(self, colour_frame: str, depth_frame: str) -> str:
        if colour_frame != depth_frame:
            return f"Depth is in {depth_frame}, but colour in {colour_frame}. Is the depth registered?"
        return "" if self._info else f"{self._info_topic} is silent, so the lens is guessed."

    def _send(self, colour_image: Image, depth_image: Image | None = None) -> None:
        try:
            colour = colour_of(colour_image)
            depth = depth_of(depth_image) if depth_image else None
        except InputError as error:
            self._poses.output.gone(str(error))
            return
        t = seconds_of(colour_image.header.stamp) or self._node.now_s()
        self._poses.track(Frame(t, colour, lens_of(self._info, colour), depth))
