import numpy as np

from gesture_bringup.monitor.trip import Trip
from robot_bridge.motion import Pose


def path_of(moves):
    trip, pose = Trip(), Pose()
    trip.move(pose)
    for metres, radians in moves:
        trip.move(pose := pose.after(metres, radians))
    return np.array(trip.path)


def test_a_straight_drive_is_one_line_and_a_turn_or_a_reversal_its_end():
    ahead, back = [(0.02, 0)] * 500, [(-0.02, 0)] * 100
    path = path_of([*ahead, (0, np.pi / 2), *ahead, *back])
    np.testing.assert_allclose(path, [(0, 0), (10, 0), (10, 10), (10, 8)], atol=1e-9)


def test_a_gentle_arc_keeps_its_shape():
    radius = 3
    path = path_of([(0.02, 0.02 / radius)] * 900)
    middles = (path[1:] + path[:-1]) / 2
    assert len(path) < 100
    np.testing.assert_allclose(np.hypot(*(middles - (0, radius)).T), radius, atol=0.01)
