"""Starts a plan's processes, and ends them all when one ends or the user does.

Nodes are forked from this process, so that NumPy, the cores and ROS's messages are imported once, not once a
node. A fork is safe only without threads, so rclpy, whose tracing library starts some, is left to the nodes.
"""

from __future__ import annotations

import contextlib
import ctypes
import json
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from multiprocessing.process import BaseProcess
from typing import Final

import psutil
from setproctitle import setproctitle

from gesture_bringup.graph.plan import Plan, PlannedNode
from gesture_perception.endings import catch_endings
from gesture_perception.errors import InputError

_POLL_S: Final = 0.05
_GRACE_S: Final = 8.0  # to halt the robot, close a bag and draw a picture
_PR_SET_PDEATHSIG: Final = 1
_FORKS: Final = multiprocessing.get_context("fork")


def supervise(plan: Plan) -> None:
    """Returns when the run has ended well. If a node dies, the error names it."""
    os.environ.update(plan.environment)
    # Checking a video starts threads too.
    with ProcessPoolExecutor(1, _FORKS) as aside:
        checked = aside.submit(plan.check)
        import_module("gesture_bringup.ros.common")
        checked.result()
    if plan.summary:
        print(plan.summary, flush=True)
    endings = catch_endings()
    nodes: dict[str, BaseProcess] = {}
    programs: dict[str, BaseProcess] = {}
    try:
        for program in plan.programs:
            programs[program.name] = _start(partial(os.execvp, program.command[0], program.command))
        for node in plan.nodes:
            nodes[node.name] = _start(partial(_be_node, node, _ros_arguments(node, plan)))
        needed = {program.name: programs[program.name] for program in plan.programs if not program.optional}
        needed |= {f"{name} node": process for name, process in nodes.items()}
        may_end = [f"{node.name} node" for node in plan.nodes if node.ends_the_run]
        while not endings:
            for name, process in needed.items():
                status = process.exitcode
                if status == -signal.SIGPIPE or (status == 0 and name in may_end):
                    return
                if status is not None:
                    raise InputError(f"the {name} {_fate(status)}, so the run has ended.")
            time.sleep(_POLL_S)
    finally:
        _end(nodes.values())
        _end(programs.values())


def _ros_arguments(node: PlannedNode, plan: Plan) -> list[str]:
    own_file = plan.scratch / f"{node.name}.yaml"
    full_name = f"{plan.namespace.rstrip('/')}/{node.name}"
    # JSON is YAML in which all text is quoted: ROS would read a bare `0` or `no` as a number or a truth.
    content = json.dumps({full_name: {"ros__parameters": node.parameters}}, ensure_ascii=False)
    own_file.write_text(content, encoding="utf-8")
    arguments = ["--ros-args", "-r", f"__ns:={plan.namespace}"]
    for source, target in plan.remaps:
        arguments += ["-r", f"{source}:={target}"]
    for file in [*plan.params_files, *([str(own_file)] if node.parameters else [])]:
        arguments += ["--params-file", file]
    return arguments


def _be_node(node: PlannedNode, ros_arguments: list[str]) -> None:
    os.environ["SPT_NOENV"] = "1"  # else the title would overwrite the environment that /proc shows
    setproctitle(f"{node.name}_node {node.module}")
    sys.argv = [node.module, *ros_arguments]
    import_module(node.module).main()


def _start(job: Callable[[], object]) -> BaseProcess:
    def run() -> None:
        os.setsid()  # so that Ctrl-C reaches the supervisor alone, which ends things in order
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        job()

    process = _FORKS.Process(target=run)
    process.start()
    return process


def _end(processes: Collection[BaseProcess]) -> None:
    """Ask first, then kill. What a process started, such as a bridge's keeper, is waited for too."""
    heads = [psutil.Process(process.pid) for process in processes if process.exitcode is None]
    family = [member for head in heads for member in (head, *head.children(recursive=True))]
    for head in heads:
        head.terminate()
        head.resume()
    deadline = time.monotonic() + _GRACE_S
    while time.monotonic() < deadline and any(map(is_alive, family)):
        time.sleep(_POLL_S)
    for member in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
    for process in processes:
        process.join()


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _fate(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
