"""The skeleton node: a camera, a video or another tracker in; the operator's skeleton out."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from gesture_perception.camera.extraction import camera_extra, is_named_mirrored
from gesture_perception.camera.operator import Operator
from gesture_perception.feed import USUAL_SILENCE_S
from gesture_perception.messages import MAX_SILENCE_S
from gesture_perception.ros.audience import Audience
from gesture_perception.ros.camera.output import Output
from gesture_perception.ros.camera.trackers import AzureInput, TfInput
from gesture_perception.ros.node import Health, StackNode, run_node


class SkeletonNode(StackNode):
    def __init__(self) -> None:
        super().__init__("skeleton")
        about = "A camera's number or device, a video file, kinect, rgbd, rgb, azure or tf."
        source = self.setting("source", "0", about)
        mirrored = self.setting("mirrored", False, "The source shows a mirror image.")
        silence_s = self.setting(
            "max_silence_s",
            USUAL_SILENCE_S,
            "How long the operator may go unseen; at least 3 frames.",
            within=(0.05, MAX_SILENCE_S),
        )
        operator = Operator(mirrored=mirrored or is_named_mirrored(Path(source)))
        self._output = Output(self, operator, silence_s)
        self._on_close = ExitStack()
        if source == "azure":
            topic = self.setting("markers_topic", "body_tracking_data", "The Azure Kinect driver's markers.")
            AzureInput(self, self._output, topic)
        elif source == "tf":
            TfInput(self, self._output)
        else:
            self._open_camera(source)

    def health(self) -> Health:
        return self._output.health()

    def close(self) -> None:
        self._on_close.close()

    def _open_camera(self, source: str) -> None:
        with camera_extra(f"camera {source}"):
            from gesture_perception.camera.sources.kinect import Kinect
            from gesture_perception.camera.sources.video import Video
            from gesture_perception.camera.sources.webcam import webcam_frames
            from gesture_perception.ros.camera.devices import DeviceInput, VideoInput
            from gesture_perception.ros.camera.images import ImageInput
            from gesture_perception.ros.camera.poses import Poses

        poses = Poses(self, self._output)
        if source in ("rgb", "rgbd"):
            colour = self.setting("colour_topic", "camera/color/image_raw", "With camera_info beside it.")
            depth = self.setting("depth_topic", "camera/depth/image_raw", "Registered to the colour image.")
            ImageInput(self, poses, colour, depth if source == "rgbd" else "")
        elif source == "kinect":
            tilt = self.setting(
                "tilt", 0.0, "The Kinect's motor, in degrees above level.", within=(-27.0, 27.0)
            )
            raw_depth = self.setting(
                "raw_depth", False, "Unregistered 11-bit depth, for fakenect before 0.6."
            )
            self._on_close.callback(DeviceInput(self, poses, Kinect(tilt, raw_depth=raw_depth).frames).close)
        elif source.isdecimal() or source.startswith("/dev/v"):
            self._on_close.callback(DeviceInput(self, poses, partial(webcam_frames, source)).close)
        else:
            names = self.setting("wait_for", "", "Nodes that a video waits for, separated by spaces.").split()
            audience = Audience(self, names, ["skeleton"])
            self._on_close.callback(VideoInput(self, poses, Video(Path(source)), audience).close)


def main() -> None:
    run_node(SkeletonNode)


if __name__ == "__main__":
    main()
