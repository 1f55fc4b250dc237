"""The processes that a set of arguments asks for."""

from __future__ import annotations

import fcntl
import os
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gesture_bringup.graph.checks import check_inputs
from gesture_bringup.graph.description import GRAPH, Value, parse_arguments
from gesture_bringup.graph.settings import Settings, derive, summary_of
from gesture_perception.errors import InputError
from gesture_perception.ros.dds import PEER_VARIABLES, RANGE


@dataclass(frozen=True)
class PlannedNode:
    name: str
    module: str
    parameters: dict[str, Value]
    ends_the_run: bool  # its clean exit is the run's normal end


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    optional: bool  # the run goes on without it


@dataclass(frozen=True)
class Plan:
    nodes: list[PlannedNode]
    programs: list[Program]
    namespace: str
    remaps: list[tuple[str, str]]
    params_files: list[str]
    environment: dict[str, str]
    scratch: Path
    summary: str  # for the user
    check: Callable[[], None]  # of the files and devices that it names; to be called before anything starts


def make_plan(given: Mapping[str, Value], cleanup: ExitStack) -> Plan:
    """Close `cleanup` when the run is over."""
    scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="gesture-")))
    settings = derive(parse_arguments(given), scratch)
    plan = _plan_of(settings, scratch)
    if not plan.nodes:
        raise InputError(f"these arguments need none of the nodes {', '.join(settings['nodes'])}.")
    for node in plan.nodes:
        _claim(plan.namespace, node.name, cleanup)
    return plan


def _plan_of(settings: Settings, scratch: Path) -> Plan:
    def value(word: Any) -> Any:
        return settings[word[1:]] if isinstance(word, str) and word.startswith("$") else word

    def wanted(entry: Mapping[str, Any]) -> bool:
        return bool(value(entry.get("when", True)))

    def parameters(node: Mapping[str, Any]) -> dict[str, Value]:
        words = {"use_sim_time": "$use_sim_time", **node["parameters"]}
        return {name: value(word) for name, word in words.items() if value(word)}

    environment = {
        RANGE: "SUBNET",
        "OPENBLAS_NUM_THREADS": "1",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": os.environ.get("RCUTILS_CONSOLE_OUTPUT_FORMAT", "{name}: {message}"),
    }
    if not settings["network"]:  # a sourced ROS sets SUBNET by itself, so the environment is no request
        environment |= {RANGE: "LOCALHOST", **dict.fromkeys(PEER_VARIABLES, "")}
    nodes = [
        PlannedNode(name, node["module"], parameters(node), node.get("ends_the_run", False))
        for name, node in GRAPH["nodes"].items()
        if wanted(node) and name in settings["nodes"]
    ]
    return Plan(
        nodes=nodes,
        programs=[
            Program(name, [value(word) for word in program["command"]], program.get("optional", False))
            for name, program in GRAPH["programs"].items()
            if wanted(program)
        ],
        namespace=settings["namespace"],
        remaps=[(remap["from"], remap["to"]) for remap in GRAPH["remaps"] if wanted(remap)],
        params_files=[settings["params_file"]] if settings["params_file"] else [],
        environment=environment,
        scratch=scratch,
        summary=summary_of(settings),
        check=partial(check_inputs, settings, [node.name for node in nodes]),
    )


def _claim(namespace: str, node: str, cleanup: ExitStack) -> None:
    """Two stacks in one namespace share their topics: a demo would drive the other's robot."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    path = Path(tempfile.gettempdir()) / quote(f"gesture-{domain}{namespace}-{node}.lock", safe="")
    # Linux refuses O_CREAT on another user's file in /tmp, even for reading.
    lock = os.open(path, os.O_RDONLY if path.exists() else os.O_RDONLY | os.O_CREAT, 0o444)
    cleanup.callback(os.close, lock)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"another run on this machine has a {node} node in namespace {namespace}. "
            "End it, or give this run a namespace of its own."
        ) from None
