"""Command a robot by gesture. The arguments and nodes are those of config/graph.yaml."""

import atexit
from contextlib import ExitStack

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from gesture_bringup.graph.description import ARGUMENTS, PACKAGE
from gesture_bringup.graph.plan import make_plan


def start(context: LaunchContext) -> list[Action]:
    cleanup = ExitStack()
    atexit.register(cleanup.close)
    plan = make_plan({name: context.launch_configurations[name] for name in ARGUMENTS}, cleanup)
    plan.check()
    common = {"additional_env": plan.environment, "output": "screen"}
    programs = [
        ExecuteProcess(name=p.name, cmd=p.command, on_exit=None if p.optional else Shutdown(), **common)
        for p in plan.programs
    ]
    nodes = [
        Node(
            package=PACKAGE,
            executable=f"{node.name}_node",
            name=node.name,
            namespace=plan.namespace,
            parameters=[*plan.params_files, *filter(None, [node.parameters])],
            remappings=plan.remaps,
            on_exit=Shutdown(reason=f"the {node.name} node has ended"),
            **common,
        )
        for node in plan.nodes
    ]
    return [*[LogInfo(msg=plan.summary)] * bool(plan.summary), *programs, *nodes]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            a.name, default_value=a.default_text, description=a.about, choices=a.choices or None
        )
        for a in ARGUMENTS.values()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
