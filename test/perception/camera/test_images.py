import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, RegionOfInterest

from gesture_perception.camera.frames import Lens
from gesture_perception.camera.sources.images import ImagePairs, colour_of, depth_of, lens_of
from gesture_perception.camera.sources.kinect import depth_of_raw
from gesture_perception.errors import InputError
from gesture_perception.messages import seconds_of
from support.camera import image_message

R, G, B = 200, 100, 50
Y, U, V = 122, 91, 175  # the same colour in BT.601
TILES = {
    "rgb8": [[[R, G, B]]],
    "bgr8": [[[B, G, R]]],
    "rgba8": [[[R, G, B, 9]]],
    "bgra8": [[[B, G, R, 9]]],
    "yuv422": [[[U, Y], [V, Y]]],
    "yuv422_yuy2": [[[Y, U], [Y, V]]],
    "bayer_rggb8": [[[R], [G]], [[G], [B]]],
    "bayer_bggr8": [[[B], [G]], [[G], [R]]],
    "bayer_gbrg8": [[[G], [B]], [[R], [G]]],
    "bayer_grbg8": [[[G], [R]], [[B], [G]]],
}


@pytest.mark.parametrize("padding", [0, 5])
@pytest.mark.parametrize("encoding", TILES)
def test_colour_encodings_give_rgb(encoding, padding):
    pixels = np.tile(np.uint8(TILES[encoding]), (4, 6, 1))
    colour = colour_of(image_message(pixels, encoding, padding=padding))
    assert colour.shape == (*pixels.shape[:2], 3)
    assert abs(colour - np.array([R, G, B])).max() <= 2


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(
    ("encoding", "kind", "unit"),
    [("16UC1", "<u2", 1000), ("16UC1", ">u2", 1000), ("32FC1", "<f4", 1), ("32FC1", ">f4", 1)],
)
def test_depth_encodings_give_metres(encoding, kind, unit, padding):
    metres = np.arange(12).reshape(3, 4) / 4
    depth = depth_of(image_message((metres * unit).astype(kind), encoding, padding=padding))
    assert depth.image * depth.metres_per_unit == pytest.approx(metres)


@pytest.mark.parametrize(
    ("field", "value"), [("encoding", "jpeg"), ("height", 5), ("height", 0), ("step", 11), ("width", 0)]
)
def test_a_malformed_image_is_refused(field, value):
    image = image_message(np.zeros((4, 4, 3), np.uint8), "rgb8")
    setattr(image, field, value)
    with pytest.raises(InputError):
        colour_of(image)


def test_the_lens_follows_binning_and_cropping():
    k = [1000.0, 0, 639.5, 0, 1010.0, 479.5, 0, 0, 1]
    info, colour = CameraInfo(width=1280, height=960, k=list(map(float, k))), np.zeros((480, 640, 3))
    assert lens_of(info, colour) == pytest.approx((500, 505, 319.5, 239.5))
    info.roi = RegionOfInterest(x_offset=100, y_offset=50, width=640, height=480)
    assert lens_of(info, colour) == pytest.approx((1000, 1010, 539.5, 429.5))
    assert lens_of(CameraInfo(), colour) == lens_of(None, colour) == Lens.usual(colour)


@pytest.mark.parametrize(
    ("arrivals", "expected"),
    [
        ("c0 d0 c33 d33", [(0, 0), (33, 33)]),
        ("d0 c0 d33 c33", [(0, 0), (33, 33)]),
        ("c0 c33 c66 d33 d66", [(33, 33), (66, 66)]),  # depth is slow, and one is lost
        ("d0 c10 d33 c43 d66", [(10, 0), (43, 33)]),  # two free-running cameras
        ("c0 d900 c900", [(900, 900)]),
        ("c900 d900 c0 d0", [(900, 900), (0, 0)]),  # a bag starts again
    ],
)
def test_colour_is_paired_with_the_nearest_depth(arrivals, expected):
    pairs, taken = ImagePairs(), []
    for arrival in arrivals.split():
        image = image_message(np.zeros((1, 1), np.uint8), "mono8", t=int(arrival[1:]) / 1000)
        (pairs.colours if arrival[0] == "c" else pairs.depths).append(image)
        if pair := pairs.take():
            taken.append(tuple(round(1000 * seconds_of(image.header.stamp)) for image in pair))
    assert taken == expected


def test_raw_kinect_depth_becomes_metres():
    raw = np.full((480, 640), 759, np.uint16)
    raw[:, :300] = 2047
    metres = depth_of_raw(raw).image
    assert metres[240, 400] == pytest.approx(1.0, abs=0.001)
    assert metres[240, 200] <= 0
