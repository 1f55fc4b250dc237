"""A YAML file as text with line numbers, so that `no` and `010` stay names and faults have a place."""

import difflib
import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import yaml

from gesture_perception.errors import InputError
from gesture_perception.files.text import is_plain, read_text

MAX_BYTES: Final = 100_000
MAX_DEPTH: Final = 8
MAX_EXPANDED: Final = 5 * MAX_BYTES  # characters, with each alias written out
SWITCH: Final = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}

_REMARKS: Final = ("title", "name", "description", "note", "notes", "comment")
_TITLE: Final = re.compile(r"\A[^:{]*\n(?=[^:\n]*:)")  # the lines above the first key
_INDENT: Final = re.compile(r"^ {1,8}(?=\w)", re.MULTILINE)
_BRACES: Final = re.compile(r"\{[^{}\n]*\}")
_DECIMAL_COMMA: Final = re.compile(r"((?:^|: +)[-+]?(?:0(?=,)|\d+(?!\d|,\d{3}\b))),(?=\d)")  # but not `1,080`


def folded(name: str) -> str:
    """A name without the differences that typing makes."""
    return "_".join(unicodedata.normalize("NFKC", name).casefold().replace("-", " ").split())


def suggestion(word: str, known: Iterable[str]) -> str:
    names = {folded(name): name for name in known}
    if close := difflib.get_close_matches(folded(word), names, n=1):
        return f"Did you mean '{names[close[0]]}'?"
    return f"Choose from: {', '.join(names.values())}."


@dataclass(frozen=True)
class Entry:
    """One value of the file."""

    source: str
    node: yaml.Node

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.source}, line {self.node.start_mark.line + 1}: {cause}")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_empty(self) -> bool:
        return not self.node.value

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.fault("a single word or number belongs here.")
        if not is_plain(text := " ".join(self.node.value.split())):
            raise self.fault(f"{text[:40]!a} holds a character that is not text.")
        return text

    def word(self, known: Collection[str], kind: str) -> str:
        if folded(self.text()) not in known:
            raise self.fault(f"'{self.text()[:40]}' is not {kind}. {suggestion(self.text()[:40], known)}")
        return folded(self.text())

    def switch(self) -> bool:
        return SWITCH[self.word(SWITCH, "on or off")]

    def number(self, low: float, high: float, unit: str) -> float:
        try:
            value = float(_DECIMAL_COMMA.sub(r"\1.", self.text()))
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise self.fault(f"'{self.text()[:40]}' must be a bare number from {low:g} to {high:g} ({unit}).")
        return value

    def items(self, most: int) -> list["Entry"]:
        """The members of a list. Anything else is a list of one."""
        nodes = self.node.value if isinstance(self.node, yaml.SequenceNode) else [self.node]
        if not 1 <= len(nodes) <= most:
            raise self.fault(f"this list must have from 1 to {most} members.")
        return [Entry(self.source, node) for node in nodes]

    def pairs(self) -> list[tuple["Entry", "Entry"]]:
        if not self.is_mapping and not self.is_empty:
            raise self.fault("lines of the form `name: value` belong here.")
        return [(Entry(self.source, key), Entry(self.source, value)) for key, value in self.node.value]

    def fields(self, known: Collection[str], kind: str) -> dict[str, "Entry"]:
        found: dict[str, Entry] = {}
        for key, value in self.pairs():
            if key.text().isdigit():
                raise key.fault(f"',{key.text()}' may be decimals or thousands. Write it without a comma.")
            if folded(key.text()) not in _REMARKS:
                name = key.word(known, kind)
                if found.setdefault(name, value) is not value:
                    raise key.fault(f"'{name}' is given twice.")
        return found


def read_document(path: Path) -> Entry:
    return parse_document(read_text(path, MAX_BYTES), str(path))


def read_fields(path: Path, known: Collection[str], kind: str) -> dict[str, Entry]:
    """Of a file that the stack keeps for itself, and that need not exist yet."""
    return read_document(path).fields(known, kind) if path.exists() else {}


def parse_document(text: str, source: str) -> Entry:
    indent = min(map(len, _INDENT.findall(text)), default=2)
    text = text.expandtabs(indent).replace("\N{NO-BREAK SPACE}", " ").replace("\N{MINUS SIGN}", "-")
    text = _TITLE.sub(lambda title: "\n" * title[0].count("\n"), text)
    # In braces, YAML would end a value at its decimal comma.
    text = _BRACES.sub(lambda braces: _DECIMAL_COMMA.sub(r"\1.", braces[0]).replace(";", ","), text)
    try:
        check_bounds(text, source)
        node = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{source}, line {line}: is not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise InputError(f"{source}: holds a character that is not text.") from error
    start = yaml.Mark(source, 0, 0, 0, None, 0)
    return Entry(source, node or yaml.ScalarNode("", "", start))


def check_bounds(text: str, source: str) -> None:
    """Refuse YAML that would take long to walk. Raises YAMLError if it is none."""
    size = 0
    sizes: dict[str | None, int] = {}  # by anchor
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = (size := size + 1) - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        if len(opened) > MAX_DEPTH:
            raise InputError(f"{source}: is nested more than {MAX_DEPTH} levels deep.")
        if size > MAX_EXPANDED:
            raise InputError(f"{source}: its aliases expand past the limit of {MAX_EXPANDED:,} characters.")
