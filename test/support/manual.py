"""The manual's pages, and the examples and links in them."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCED = re.compile(r"^```(\w*) ?(.*)\n((?s:.*?))^```", re.MULTILINE)


class Block(NamedTuple):
    page: Path
    language: str
    mark: str  # what follows the language
    text: str

    @property
    def lines(self):
        """Of a shell block, with continued lines joined."""
        return re.sub(r"\\\n|(?<=\|)\n", " ", self.text).splitlines()


def blocks_of(page):
    return [Block(page, *parts) for parts in _FENCED.findall(page.read_text(encoding="utf-8"))]


def prose_of(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))


def calls_in(line):
    """The words of each command on a shell line, without the variables that it sets first."""
    return [
        words
        for call in re.split(r" (?:&&|\|) ", line)
        if (words := shlex.split(re.sub(r"^(\w+=\S+ )+", "", call), comments=True))
    ]


def links_of(page):
    """Each link within the project: its file, and its anchor or ""."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
