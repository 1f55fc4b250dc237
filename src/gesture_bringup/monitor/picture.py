"""The robot's path as a picture."""

import math
from pathlib import Path

from matplotlib.figure import Figure

from gesture_bringup.monitor.trip import Trip, in_words
from gesture_perception.files.atomic import atomic_write

_PATH, _ROBOT = "#2563eb", "#c2410c"
_SAME_PLACE_M = 0.1


def save_picture(path: Path, trip: Trip) -> None:
    figure = Figure(figsize=(6.4, 5.6), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.set(title="The robot's path, and where each gesture was made", xlabel="x (m)", ylabel="y (m)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.3)
    axes.grid(alpha=0.3)
    if trip.pose:
        x, y, heading = trip.pose
        axes.plot(*zip(*trip.path, (x, y), strict=True), color=_PATH, linewidth=2.5)
        axes.quiver(x, y, math.cos(heading), math.sin(heading), color=_ROBOT, scale=12, zorder=3)
        axes.plot(x, y, "o", color=_ROBOT, markersize=11, label=f"end: {in_words(trip.pose)}")
        axes.legend(loc="lower right")
    labels: dict[tuple[float, float], list[str]] = {}
    for number, (gesture, pose) in enumerate(trip.gestures, start=1):
        near = (place for place in labels if math.dist(place, pose[:2]) < _SAME_PLACE_M)
        labels.setdefault(next(near, pose[:2]), []).append(f"{number}. {gesture}")
    middle = sum(axes.get_xlim()) / 2
    for place, lines in labels.items():
        label = "\n".join(lines)
        axes.plot(*place, "o", color=_PATH)
        shift, side = ((-7, 7), "right") if place[0] > middle else ((7, 7), "left")  # so it stays inside
        axes.annotate(label, place, shift, textcoords="offset points", ha=side, fontsize=9, parse_math=False)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
