"""`gesture extract`."""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from gesture_bringup.cli.options import PATH
from gesture_bringup.cli.output import emit, json_option
from gesture_perception.camera.extraction import camera_extra, extract, is_named_mirrored, is_video
from gesture_perception.errors import InputError
from gesture_perception.files.recordings import write_recording


@click.command()
@click.argument("video", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="CSV", help="The recording to write.")
@click.option("--mirrored", is_flag=True, help="The video is a mirror image: writing in it reads backwards.")
@json_option
def command(video: Path, out: Path, mirrored: bool, as_json: bool) -> None:
    """Turn a video into a recording of the skeleton of the person in it."""
    with camera_extra(str(video)):
        from gesture_perception.camera.sources.video import Video

    source = Video(video)
    if is_video(out) or (out.exists() and out.samefile(video)):
        raise InputError(f"{out}: is a video's name, and the recording is a CSV file. Choose another --out.")
    # Without a terminal, the bar would print an empty line before any error.
    bar = click.progressbar(source, length=source.stated_frames or None, file=sys.stderr, show_pos=True)
    with bar if sys.stderr.isatty() else nullcontext(source) as frames:
        recording = extract(frames, str(video), mirrored=mirrored or is_named_mirrored(video))
    write_recording(out, recording)

    seen, read = len(recording.tracks["skeleton"]), source.frames_read
    if source.seconds_read < 0.9 * source.stated_seconds:
        readable = f"{source.seconds_read:.1f} of its {source.stated_seconds:.1f} s"
        click.echo(f"Warning: {video}: only {readable} can be read.", err=True)
    record = {"file": str(video), "out": str(out), "frames": read, "seen": seen, "seconds": recording.seconds}
    emit(as_json, record, f"{out}: {recording.seconds:.1f} s. The person is seen in {seen} of {read} frames.")
