"""Starts a plan's processes, and ends them all when one ends or the user does."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Collection
from typing import Final

import psutil

from gesture_bringup.graph.plan import Plan, PlannedNode
from gesture_perception.errors import InputError

_POLL_S: Final = 0.02
_GRACE_S: Final = 8.0  # to halt the robot, close a bag and draw a picture
_PR_SET_PDEATHSIG: Final = 1

Process = subprocess.Popen[bytes]


def supervise(plan: Plan) -> None:
    """Returns when the run has ended well. If a node dies, the error names it."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))
    nodes: dict[str, Process] = {}
    programs: dict[str, Process] = {}
    try:
        for program in plan.programs:
            programs[program.name] = _start(program.command, plan)
        for node in plan.nodes:
            nodes[node.name] = _start(_command_of(node, plan), plan)
        needed = {program.name: programs[program.name] for program in plan.programs if not program.optional}
        needed |= {f"{name} node": process for name, process in nodes.items()}
        may_end = [f"{node.name} node" for node in plan.nodes if node.ends_the_run]
        while not signals:
            for name, process in needed.items():
                if process.poll() == -signal.SIGPIPE or (process.returncode == 0 and name in may_end):
                    return
                if process.returncode is not None:
                    raise InputError(f"the {name} {_fate(process.returncode)}, so the run has ended.")
            time.sleep(_POLL_S)
    finally:
        _end(nodes.values())
        _end(programs.values())


def _command_of(node: PlannedNode, plan: Plan) -> list[str]:
    own_file = plan.scratch / f"{node.name}.yaml"
    full_name = f"{plan.namespace.rstrip('/')}/{node.name}"
    # JSON is YAML in which all text is quoted: ROS would read a bare `0` or `no` as a number or a truth.
    content = json.dumps({full_name: {"ros__parameters": node.parameters}}, ensure_ascii=False)
    own_file.write_text(content, encoding="utf-8")
    command = [sys.executable, "-m", node.module, "--ros-args", "-r", f"__ns:={plan.namespace}"]
    for source, target in plan.remaps:
        command += ["-r", f"{source}:={target}"]
    for file in [*plan.params_files, *([str(own_file)] if node.parameters else [])]:
        command += ["--params-file", file]
    return command


def _start(command: list[str], plan: Plan) -> Process:
    """In a session of its own, so that Ctrl-C reaches the supervisor alone, which ends things in order."""
    return subprocess.Popen(
        command,
        env=os.environ | plan.environment,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=_end_with_parent if sys.platform == "linux" else None,
    )


def _end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _end(processes: Collection[Process]) -> None:
    """Ask first, then kill. What a process started, such as a bridge's keeper, is waited for too."""
    family = [member for process in processes if process.poll() is None for member in _family(process.pid)]
    for process in processes:
        process.terminate()
        process.send_signal(signal.SIGCONT)
    deadline = time.monotonic() + _GRACE_S
    while time.monotonic() < deadline and any(map(is_alive, family)):
        time.sleep(_POLL_S)
    for member in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
    for process in processes:
        process.wait()


def _family(pid: int) -> list[psutil.Process]:
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _fate(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
