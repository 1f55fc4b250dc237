"""Cameras, videos and other skeleton trackers in; one operator's skeleton out."""

import os

# OpenCV and FFmpeg would print their own complaints beside our one plain message.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
