"""Expected against actual outcomes: the expectation file, the difference, and its JUnit report."""

from __future__ import annotations

import json
import math
import re
from collections import deque
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from gesture_bringup.replay.outcome import Outcome
from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.text import read_text

_COMPARED = ("fired", "gesture", "action")
_KNOWN = {*_COMPARED, "file", "start", "end", "confidence", "sensors"}


class Check(NamedTuple):
    name: str
    fault: str  # empty if it passed


def read_expected(path: Path) -> list[Outcome]:
    """One JSON object a line. Without the key `action`, any action passes."""
    outcomes = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        try:
            if line.strip():
                outcomes.append(outcome := json.loads(line))
                if not (math.isfinite(outcome["fired"]) and isinstance(outcome["gesture"], str)):
                    raise ValueError(line)
                if unknown := outcome.keys() - _KNOWN:
                    raise InputError(f"{path}: line {number} has the unknown key {min(unknown)!r}.")
        except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
            raise InputError(
                f'{path}: line {number} is not like {{"fired": 1.5, "gesture": "push"}}.'
            ) from error
    return outcomes


def write_expected(path: Path, outcomes: list[Outcome]) -> None:
    with atomic_write(path) as file:
        for outcome in outcomes:
            file.write(
                json.dumps({key: outcome[key] for key in _COMPARED}, ensure_ascii=False).encode() + b"\n"
            )


def compare(expected: list[Outcome], actual: list[Outcome], tolerance_s: float) -> list[Check]:
    wanted, found = (deque(sorted(side, key=lambda outcome: outcome["fired"])) for side in (expected, actual))
    checks = []
    while wanted or found:
        want_t, found_t = (side[0]["fired"] if side else math.inf for side in (wanted, found))
        want = wanted.popleft() if want_t <= found_t + tolerance_s else None
        got = found.popleft() if found_t <= want_t + tolerance_s else None
        same = want and got and all(want[key] == got[key] for key in ("gesture", "action") if key in want)
        fault = "" if same else f"expected {_words(want)}, but got {_words(got)}"
        checks.append(Check(f"at {min(want_t, found_t):.2f} s", fault))
    return checks or [Check("no gestures", "")]


def write_junit(path: Path, suite_name: str, checks: list[Check]) -> None:
    def legal(text: str) -> str:
        return re.sub(r"[\x00-\x1f\ud800-\udfff]", "?", text)  # XML has no escape for these

    failures = sum(bool(check.fault) for check in checks)
    suites = ElementTree.Element("testsuites")
    counts = {"tests": str(len(checks)), "failures": str(failures), "errors": "0"}
    suite = ElementTree.SubElement(suites, "testsuite", counts, name=legal(suite_name))
    for check in checks:
        case = ElementTree.SubElement(suite, "testcase", classname=legal(suite_name), name=check.name)
        if check.fault:
            ElementTree.SubElement(case, "failure", message=legal(check.fault))
    with atomic_write(path) as file:
        file.write(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))


def _words(outcome: Outcome | None) -> str:
    if outcome is None:
        return "nothing"
    return outcome["gesture"] + (f" ({outcome['action'] or 'no action'})" if "action" in outcome else "")
