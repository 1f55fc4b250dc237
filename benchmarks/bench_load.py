"""The running stack's CPU and memory.

All processes of `gesture run` with `builtin`, while it hears a skeleton at 30 Hz and a phone at 60 Hz, with a
gesture every two seconds that turns a simulated Create 2. The simulator and the pose model are left out. The
samples come on topics, or the phone's over a WebSocket, batched as its page does.
Memory is proportional set size. Cores are the median of three rounds, with the least and the most: on a
shared host, the cost of waking a process varies from minute to minute.
"""

import asyncio
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from visualization_msgs.msg import MarkerArray

from gesture_perception.recording import Recording, Track
from live import LiveStack, scratch, swipes
from support.web import Visitor, loop_thread, session

MOTION = swipes(10)


def from_topics(stack: LiveStack) -> None:
    stack.play(MOTION)


def ten_times_the_samples(stack: LiveStack) -> None:
    def denser(track: Track) -> Track:
        t = np.linspace(track.t[0], track.t[-1], 10 * len(track))
        columns = [np.interp(t, track.t, column) for column in track.values.reshape(len(track), -1).T]
        return Track(t, np.column_stack(columns).reshape(-1, *track.values.shape[1:]))

    stack.play(Recording({sensor: denser(track) for sensor, track in MOTION.tracks.items()}))


def from_the_page(stack: LiveStack, cut: str, samples_a_report: int) -> None:
    async def send() -> None:
        track = MOTION.shifted(time.monotonic() - MOTION.start).tracks["phone"]
        rows = np.column_stack([track.t, track.values]).tolist()
        url = Visitor(stack.run.first("phone_url")).url("socket")
        async with session() as client, client.ws_connect(url) as link:
            reading = asyncio.create_task(drain(link))
            for first in range(0, len(rows), samples_a_report):
                samples = rows[first : first + samples_a_report]
                await asyncio.sleep((sent := samples[-1][0]) - time.monotonic())
                await link.send_json(
                    {"motion": {"sent": sent, "samples": samples, "cut": cut, "heldSince": None}}
                )
            reading.cancel()

    async def drain(link) -> None:
        async for _ in link:
            pass

    async def both() -> None:
        skeleton = Recording({"skeleton": MOTION.tracks["skeleton"]})
        await asyncio.gather(send(), asyncio.to_thread(stack.play, skeleton))

    with loop_thread() as call:
        call(both())


def watch_markers(stack: LiveStack) -> None:
    stack.ros.node.create_subscription(MarkerArray, "markers", lambda _: None, 1, raw=True)


def measured(
    play: Callable[[LiveStack], None], watch: Callable[[LiveStack], None] | None, *options: str
) -> tuple[float, float]:
    def busy_s() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in stack.processes())

    with scratch() as folder, LiveStack(folder, *(option.format(folder) for option in options)) as stack:
        if "--phone" in options:
            Visitor(stack.run.first("phone_url")).view()  # the first visitor loads the server
        if watch:
            watch(stack)
        before, began = busy_s(), time.monotonic()
        play(stack)
        return (busy_s() - before) / (time.monotonic() - began), stack.megabytes()


def main() -> None:
    page = ("--phone", "--host", "127.0.0.1", "--takes", "{}/takes")
    by_button, hands_free = (
        partial(from_the_page, cut=cut, samples_a_report=count)
        for cut, count in (("button", 3), ("spotter", 2))
    )
    cases = {
        "Both on topics": (from_topics, None),
        "The phone's page, with its button": (by_button, None, *page),
        "The phone's page, hands-free": (hands_free, None, *page),
        "Recording": (from_topics, None, "--record", "{}/bag"),
        "With the console open": (from_topics, LiveStack.open_console),
        "With markers for RViz": (from_topics, watch_markers),
        "Ten times the sample rates": (ten_times_the_samples, None),
    }
    rounds = np.array([[measured(*case) for case in cases.values()] for _ in range(3)])
    print("| | Cores | Memory | Goal |\n|---|--:|--:|---|")
    for (name, case), (cores, megabytes) in zip(cases.items(), rounds.transpose(1, 2, 0), strict=True):
        least, usual, most = sorted(cores)
        goal = "" if ten_times_the_samples in case else "0.25 cores, 600 MB"
        print(f"| {name} | {usual:.2f} ({least:.2f} to {most:.2f}) | {megabytes.max():.0f} MB | {goal} |")


if __name__ == "__main__":
    main()
