"""The running stack's CPU and memory.

All processes of `gesture run` with `builtin`, while it hears a skeleton at 30 Hz and a phone at 60 Hz, with a
gesture every two seconds that turns a simulated Create 2. The simulator and the pose model are left out. The
samples come on topics, or the phone's over a WebSocket, batched as its page does.
Memory is proportional set size.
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
) -> str:
    def busy_s() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in stack.processes())

    with scratch() as folder, LiveStack(folder, *(option.format(folder) for option in options)) as stack:
        if "--phone" in options:
            Visitor(stack.run.first("phone_url")).view()  # the first visitor loads the server
        if watch:
            watch(stack)
        before, began = busy_s(), time.monotonic()
        play(stack)
        return f"{(busy_s() - before) / (time.monotonic() - began):.2f} | {stack.megabytes():.0f} MB"


def main() -> None:
    page = ("--phone", "--host", "127.0.0.1", "--takes", "{}/takes")
    goal = "0.25 cores, 600 MB"
    print("| | Cores | Memory | Goal |\n|---|--:|--:|---|")
    print(f"| Both on topics | {measured(from_topics, None)} | {goal} |")
    for name, cut, samples in (("with its button", "button", 3), ("hands-free", "spotter", 2)):
        play = partial(from_the_page, cut=cut, samples_a_report=samples)
        print(f"| The phone's page, {name} | {measured(play, None, *page)} | {goal} |")
    print(f"| Recording | {measured(from_topics, None, '--record', '{}/bag')} | {goal} |")
    print(f"| With the console open | {measured(from_topics, LiveStack.open_console)} | {goal} |")
    print(f"| With markers for RViz | {measured(from_topics, watch_markers)} | {goal} |")
    print(f"| Ten times the sample rates | {measured(ten_times_the_samples, None)} | |")


if __name__ == "__main__":
    main()
