"""Runs the pose model on a frame, and publishes what it finds."""

from array import array

from sensor_msgs.msg import Image
from std_msgs.msg import Header

from gesture_perception.camera.frames import Frame
from gesture_perception.camera.overlay import overlay
from gesture_perception.camera.tracker import PoseTracker
from gesture_perception.ros.camera.output import Output
from gesture_perception.ros.node import StackNode
from gesture_perception.ros.sensors import stamp_at


class Poses:
    def __init__(self, node: StackNode, output: Output) -> None:
        self.output = output
        self._tracker = PoseTracker(output.operator)
        self._overlays = node.create_publisher(Image, "skeleton/overlay", 1)

    def track(self, frame: Frame) -> None:
        self.output.skeleton(frame.t, self._tracker.track(frame))
        if self._overlays.get_subscription_count():
            picture = overlay(frame.colour, self._tracker.pose, mirrored=self.output.operator.mirrored)
            height, width, channels = picture.shape
            image = Image(
                header=Header(stamp=stamp_at(frame.t), frame_id="camera_optical_frame"),
                height=height,
                width=width,
                encoding="rgb8",
                step=width * channels,
                data=array("B", picture.tobytes()),  # rclpy checks any other type byte by byte
            )
            self._overlays.publish(image)
