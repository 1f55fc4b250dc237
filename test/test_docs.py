"""The manual's examples run, and its links and tables are true.

A block's first line says what is done with it. Each page's blocks share one empty folder, in order.

    ```python            runs, in a process and a folder of its own
    ```sh                runs, and each line must succeed unless its comment is `# exits with 1`
    ```sh needs=robot    needs what tests lack, so only its options, arguments and targets are checked
    ```text output       the block before printed these lines; times and percentages may differ
    ```yaml, ```csv      go through the real reader; with `file=NAME` they are saved under that name
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from pathlib import Path

import click
import pytest
import yaml

from gesture_bringup.cli import COMMANDS, main
from gesture_bringup.graph.description import ARGUMENTS, GRAPH, parse_arguments
from gesture_bringup.graph.plan import make_plan
from gesture_hmm.tasks import train_tasks
from gesture_perception.files.recordings import read_recording
from robot_bridge.actions.files import load_actions
from robot_bridge.hardware.settings_file import saved_settings, settings_path
from robot_bridge.hazards import Hazard
from robot_bridge.sim.create import CreateQuirks
from robot_bridge.sim.nxt import NxtQuirks
from support.command import GESTURE
from support.manual import PAGES, ROOT, anchors_of, blocks_of, calls_in, links_of, prose_of
from support.ros import wait_until

BLOCKS = [block for page in PAGES for block in blocks_of(page)]
PROGRAMS = {"gesture": GESTURE, "python": [sys.executable]}
OUTPUT = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}


def examples(*languages):
    chosen = [pytest.param(block, id=block.page.name) for block in BLOCKS if block.language in languages]
    return pytest.mark.parametrize("block", chosen)


def runs(block):
    return block.language == "sh" and not block.mark.startswith("needs=")


def pages_that_run():
    for page in PAGES:
        if script := "".join(block.text for block in blocks_of(page) if runs(block)):
            is_live = "gesture run" in script or "&\n" in script
            yield pytest.param(page, id=page.name, marks=[pytest.mark.live] * is_live)


@contextmanager
def running(command):
    """Until Ctrl-C, which must end it well."""
    with subprocess.Popen(command, **OUTPUT) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            last_words = process.stdout.read()
    assert process.returncode == 0, last_words


def run_until_ready(command):
    """A stack that would run for ever."""
    is_phone, said = "--phone" in command, ""
    with running(command + ["--host", "127.0.0.1"] * is_phone) as stack:
        for line in stack.stdout:
            said += line
            if re.search("robot +(Dis)?armed", said) and ("Scan this" in said) == is_phone:
                return said
        pytest.fail(said)


def run_line(line, background):
    """What the line prints."""
    [(program, *words)] = calls_in(line)
    command = [*PROGRAMS[program], *words]
    assert not re.search("--network|--app|/dev/", line), "a test reaches no device or host: mark it `needs=`"
    if words[-1] == "&":  # a simulator
        background.enter_context(running(command[:-1]))
        wait_until(Path(words[words.index("--link") + 1]).exists, "the simulator's port")
        return ""
    if words[0] == "run" and ("--play" not in words or "--loop" in words):
        return run_until_ready(command)
    done = subprocess.run(command, **OUTPUT)
    assert done.returncode == line.endswith("# exits with 1"), f"{line}\n{done.stdout}"
    return done.stdout


def steady(text):
    """The lines, without the numbers that change with the clock or the libraries."""
    return re.sub(r"[\d.]+(?=%| s\b| to )", "N", text).splitlines()


@pytest.mark.parametrize("page", list(pages_that_run()))
def test_shell_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as background:
        for block in blocks_of(page):
            if block.mark.startswith("file="):
                Path(block.mark.removeprefix("file=")).write_text(block.text, encoding="utf-8")
            elif runs(block):
                said = "".join(run_line(line, background) for line in block.lines)
            elif block.mark == "output":
                assert [line for line in steady(block.text) if line not in steady(said)] == [], said


@examples("python")
def test_python_examples_run(block, tmp_path):
    subprocess.run([sys.executable, "-c", block.text], cwd=tmp_path, check=True)


@examples("yaml")
def test_yaml_examples_load(block, tmp_path):
    content, path = yaml.safe_load(block.text), tmp_path / "example.yaml"
    path.write_text(block.text, encoding="utf-8")
    if block.text.startswith("/"):
        with ExitStack() as cleanup:
            make_plan({"params_file": str(path), "namespace": f"docs_{os.getpid()}"}, cleanup)
        nodes = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("src/*/ros/*.py"))
        names = [name for node in content.values() for name in node["ros__parameters"]]
        assert [name for name in names if f'"{name}"' not in nodes] == []  # ROS passes over such a name
    elif block.mark == "file=robots.yaml":
        settings_path().parent.mkdir(parents=True)
        path.rename(settings_path())
        for robot, ports in content.items():
            for port, values in ports.items():
                assert values.items() <= vars(saved_settings(robot, port)).items()
    else:
        path.write_text(block.text + "gestures: {push: stop}" * ("gestures" not in content), encoding="utf-8")
        assert load_actions(path).gestures


@examples("csv")
def test_csv_examples_load(block, tmp_path):
    (path := tmp_path / "example.csv").write_text(block.text, encoding="utf-8")
    assert train_tasks(path).tasks if block.text.startswith("task") else read_recording(path).tracks


def command_named(words):
    """The command that the words start with, and the rest of them."""
    command = main
    while isinstance(command, click.Group) and words:
        command, words = command.get_command(click.Context(main), words[0]), words[1:]
    assert command is not None
    return command, words


@examples("sh")
def test_every_call_takes_the_words_shown(block):
    setup, makefile = ((ROOT / name).read_text(encoding="utf-8") for name in ("setup.py", "Makefile"))
    for call in (call for line in block.lines for call in calls_in(line)):
        match call:
            case ["gesture", *words]:
                command, words = command_named(words)
                command.make_context("gesture", words)
            case ["ros2", "launch", "gesture_bringup", file, *words]:
                given = dict(word.split(":=") for word in words if word != "--show-args")
                assert (ROOT / "launch" / file).exists()
                assert given.keys() <= parse_arguments(given).keys()
            case ["ros2", "run", "gesture_bringup", node, *_]:
                assert node.removesuffix("_node") in GRAPH["nodes"]
            case ["make", target, *variables]:
                assert f"\n{target}:" in makefile
                assert all(f"{variable.partition('=')[0]} ?=" in makefile for variable in variables)
            case ["pip", "install", *_, package] if package.startswith(".["):
                assert f'"{package[2:-1]}":' in setup


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_options_in_the_prose_exist(page):
    commands = [command_named([name])[0] for name in COMMANDS]
    commands += [below for command in commands for below in getattr(command, "commands", {}).values()]
    known = {
        flag for one in commands for option in one.params for flag in option.opts + option.secondary_opts
    }
    for code in re.findall(r"`((?:gesture |--)[^`]*)`", prose_of(page)):
        assert set(re.findall(r"--[a-z-]+", code)) <= {*known, "--help", "--name"}, code
    for code in re.findall(r"`((?:\w+:=\S+ ?)+)`", prose_of(page)):
        assert set(re.findall(r"(\w+):=", code)) <= {*ARGUMENTS, "name"}, code


def test_every_block_is_of_a_kind_that_is_tested():
    kinds = r"python|sh( needs=\w+)?|text( output)?|(yaml|csv)( file=\S+)?"
    assert [b for b in BLOCKS if not re.fullmatch(kinds, f"{b.language} {b.mark}".strip())] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in links_of(page):
        assert file.exists()
        assert not anchor or anchor in anchors_of(file), file


def test_the_readme_links_every_page():
    assert set(PAGES[1:]) <= {file for file, _ in links_of(PAGES[0])}


@pytest.mark.parametrize(
    ("page", "entries"),
    [
        ("commands", [f"| `gesture {name}` |" for name in COMMANDS]),
        ("safety", [f"| {hazard.limit.value} | {hazard.advice} |" for hazard in Hazard]),
        ("simulators", [f"| `{quirk.name}` |" for quirk in (*fields(CreateQuirks), *fields(NxtQuirks))]),
    ],
)
def test_tables_are_complete(page, entries):
    text = prose_of(ROOT / "docs" / f"{page}.md")
    assert [entry for entry in entries if entry not in text] == []
