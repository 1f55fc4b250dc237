"""Google's BlazePose: a detector finds people, and a second network finds the landmarks of one of them.

Sizes, anchors and thresholds are those of MediaPipe's `PoseLandmarkCpu` graph, which the weights expect.
"""

from functools import cached_property
from typing import Final

import cv2
import numpy as np
from numpy.typing import NDArray

from gesture_perception.camera import landmarks
from gesture_perception.camera.frames import Pixels
from gesture_perception.camera.landmarks import Pose
from gesture_perception.camera.network import Network
from gesture_perception.camera.weights import DETECTOR, LANDMARKER, read_weights
from gesture_perception.recording import Floats

_DETECTOR_SIDE: Final = 224
_ANCHORS_BY_STRIDE: Final = {8: 2, 16: 2, 32: 6}
_SAME_FACE_OVERLAP: Final = 0.3
_CROP_SIDE: Final = 256
_CROP_MARGIN: Final = 1.25
_HEAT_WINDOW: Final = np.arange(-3, 4)


class BlazePose:
    def __init__(self) -> None:
        cv2.setNumThreads(1)  # on images this small, its pool only spins on the other nodes' core
        self._detector = Network(read_weights(DETECTOR), ["Identity", "Identity_1"])
        self._landmarker = Network(
            read_weights(LANDMARKER), ["Identity", "Identity_1", "Identity_3", "Identity_4"]
        )

    def find_people(self, colour: Pixels) -> list[Floats]:
        """A rough region for each person whose face shows, the surest first."""
        rows, columns = colour.shape[:2]
        scale = max(rows, columns) / _DETECTOR_SIDE
        size = max(1, round(columns / scale)), max(1, round(rows / scale))
        left, top = ((_DETECTOR_SIDE - length) // 2 for length in size)
        square = np.zeros((_DETECTOR_SIDE, _DETECTOR_SIDE, 3), np.float32)
        square[top : top + size[1], left : left + size[0]] = cv2.resize(
            colour, size, interpolation=cv2.INTER_AREA
        )
        boxes, logits = self._detector(square / 127.5 - 1)

        likely = logits[:, 0] > 0
        boxes, anchors, scores = boxes[likely], self._anchors[likely], _sigmoid(logits[likely, 0])
        regions = (boxes[:, 4:8].reshape(-1, 2, 2) + anchors[:, None] - (left, top)) * scale
        faces = _same_faces(boxes[:, :2] + anchors, boxes[:, 2:4], scores)
        return [np.average(regions[face], axis=0, weights=scores[face]) for face in faces]

    def pose_in(self, colour: Pixels, region: Floats) -> Pose | None:
        """The person in a region from `find_people`, or from their pose in the previous frame."""
        centre, top = region
        down_x, down_y = (centre - top) * (2 * _CROP_MARGIN / _CROP_SIDE)
        turn = np.array([[down_y, down_x], [-down_x, down_y]])  # the crop shows the person upright
        corner = centre - turn.sum(axis=1) * (_CROP_SIDE / 2)
        crop = cv2.warpAffine(
            colour,
            np.column_stack([turn, corner]),
            (_CROP_SIDE, _CROP_SIDE),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        points, presence, heat, shape = self._landmarker(np.multiply(crop, np.float32(1 / 255)))
        if presence[0] < 0.5:
            return None

        points = points.reshape(-1, 5)  # x, y, z, and the logits of being visible and of being in the crop
        pixels = _sharpened(points[:, :2], heat) @ turn.T + corner
        body = slice(landmarks.COUNT)
        metres = shape.reshape(-1, 3)[body].astype(float)
        metres[:, :2] = metres[:, :2] @ (turn.T / np.hypot(down_x, down_y))
        inside = ((pixels[body] >= 0) & (pixels[body] < colour.shape[1::-1])).all(axis=1)
        visibility = _sigmoid(points[body, 3]) * inside
        return Pose(pixels[body], metres, visibility, pixels[landmarks.COUNT :][:2])

    @cached_property
    def _anchors(self) -> Floats:
        layers = []
        for stride, count in _ANCHORS_BY_STRIDE.items():
            steps = np.arange(stride / 2, _DETECTOR_SIDE, stride)
            layers.append(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2).repeat(count, axis=0))
        return np.concatenate(layers)


def _sigmoid(logits: NDArray[np.float32]) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits.astype(float) / 2)


def _same_faces(centres: Floats, sizes: NDArray[np.float32], scores: Floats) -> list[NDArray[np.intp]]:
    """Group the boxes that overlap the best one, then do so with the rest."""
    low, high, areas = centres - sizes / 2, centres + sizes / 2, sizes.prod(axis=1)
    faces, rest = [], np.argsort(-scores)
    while len(rest):
        best = rest[0]
        shared = (np.minimum(high[rest], high[best]) - np.maximum(low[rest], low[best])).clip(0).prod(axis=1)
        same = (shared > _SAME_FACE_OVERLAP * (areas[rest] + areas[best] - shared)) | (rest == best)
        faces.append(rest[same])
        rest = rest[~same]
    return faces


def _sharpened(points: NDArray[np.float32], heat: NDArray[np.float32]) -> Floats:
    """Move each point to the centre of the heat around it, where its heat map is sure."""
    side = len(heat)
    cell = _CROP_SIDE / side
    cells = (points // cell).astype(int)[:, :, None] + _HEAT_WINDOW
    on_map = (cells >= 0) & (cells < side)
    columns, rows = cells[:, 0, None, :], cells[:, 1, :, None]
    weights = _sigmoid(heat[rows % side, columns % side, np.arange(len(points))[:, None, None]])
    weights *= on_map[:, 0, None, :] & on_map[:, 1, :, None]
    sure = weights.max(axis=(1, 2)) >= 0.5
    moments = np.column_stack([(weights * columns).sum(axis=(1, 2)), (weights * rows).sum(axis=(1, 2))])
    sharp = points.astype(float)
    sharp[sure] = cell * moments[sure] / weights[sure].sum(axis=(1, 2))[:, None]
    return sharp
