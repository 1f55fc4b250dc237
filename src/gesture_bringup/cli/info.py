from pathlib import Path

import click
import numpy as np

from gesture_bringup.cli.output import emit, json_option
from gesture_perception.files.recordings import read_stretches


@click.command("info")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
def command(files: tuple[str, ...], as_json: bool) -> None:
    """Say what each FILE holds: a recording, a phone app's export or a bag."""
    for file in files:
        stretches = read_stretches(Path(file))
        sensors = list(dict.fromkeys(sensor for part in stretches for sensor in part.sensors))
        times = (np.concatenate([track.t for track in part.tracks.values()]) for part in stretches)
        samples = sum(len(np.unique(t)) for t in times)
        seconds = round(sum(part.seconds for part in stretches), 4)
        text = f"{file}: {' and '.join(sensors)}, {samples} samples, {seconds:.2f} s"
        mean_accel = None
        if accels := [part.tracks["phone"].values[:, :3] for part in stretches if "phone" in part.tracks]:
            mean_accel = np.nanmean(np.concatenate(accels), axis=0).round(4).tolist()
            text += ", mean acceleration ({:.2f}, {:.2f}, {:.2f}) m/s²".format(*mean_accel)
        record = {"file": file, "sensors": sensors, "samples": samples, "seconds": seconds}
        emit(as_json, {**record, "mean_accel": mean_accel}, text)
