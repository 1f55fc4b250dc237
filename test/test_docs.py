import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from gesture_bringup.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [
        pytest.param(block, id=page.name) for page in PAGES for block in pattern.findall(page.read_text())
    ]


@pytest.mark.parametrize("example", blocks("python"))
def test_python_examples_run(example, tmp_path):
    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    "call",
    sorted(
        {
            call
            for block in blocks(r"(?:sh|bash|console)")
            for call in re.findall(
                r"^(?:\$ )?(?:\S*/)?gesture (\w.*)", block.values[0].replace("\\\n", " "), re.MULTILINE
            )
        }
    ),
)
def test_commands_take_the_options_shown(call):
    words, command, context = (
        shlex.split(re.split(r" [>|&]", call)[0], comments=True),
        main,
        click.Context(main),
    )
    while isinstance(command, click.Group):
        command = command.get_command(context, words.pop(0))
    assert command.make_context("gesture", words).params


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
