import math
import random
import unicodedata

import pytest

from gesture_perception.errors import InputError
from gesture_perception.performer import GESTURES
from robot_bridge.actions.files import SHIPPED, load_actions
from robot_bridge.actions.model import Cruise, Lamp, Move, Tool, Wait
from robot_bridge.actions.taught import CHOICES, check_action, write_action
from robot_bridge.motion import Speed
from robot_bridge.orders import Cycle, Tune
from support.rig import actions_from

CLEAN = "gestures:\n  push: {drive: 0.5, turn: -22.5}\n  café: stop\nlimits:\n  speed: 0.25\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "actions.yaml"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("{drive: -0.5}", [Move(-0.5, 0)]),
        ("{turn: 90}", [Move(0, math.pi / 2)]),
        ("{arc: -180, radius: 1}", [Move(math.pi, -math.pi)]),
        ("{cruise: back}", [Cruise(Speed(-1, 0))]),
        ("[{tool: on}, {wait: 2}, {lamp: red}]", [Tool("on"), Wait(2), Lamp("red")]),
        ("{tone: [440, 880], seconds: 0.5}", [Tune((440, 880), 0.5)]),
        ("[{drive: -0.1}, dock]", [Move(-0.1), Cycle("dock")]),
    ],
)
def test_an_action_means_what_it_says(tmp_path, text, steps):
    actions = actions_from(tmp_path, f"self_driving_seconds: 9\ngestures:\n  g: {text}")
    assert list(actions.gestures["g"].steps) == steps


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("  ", "\t", 1),
        CLEAN.replace(".", ",").replace("5, ", "5; "),
        CLEAN.replace(".", ","),
        "My robot's actions\n\n" + CLEAN.replace("\n", "  \n\n"),
        "# Note: mine\n---\n" + CLEAN + "description: for the lab\n",
        CLEAN.upper(),
        unicodedata.normalize("NFD", CLEAN).replace("-", "\N{MINUS SIGN}"),
        '{"limits": {"speed": 0.25},\n "gestures": {"café": "stop", "push": {"turn": -22.5, "drive": 0.5}}}',
    ],
)
def test_files_as_people_save_them_give_the_same_actions(file, text):
    file.write_text(CLEAN, encoding="utf-8")
    clean = load_actions(file, ["push", "café"])
    assert clean.gestures["push"].steps == (Move(0.5, math.radians(-22.5)),)
    file.write_bytes(text.encode())
    assert load_actions(file, ["push", "café"]) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("push: stop", "'push' is not a section"),
        ("limits: {speed: 0.1}", "`gestures:` is missing"),
        ("gestures:\n  psuh: stop", "line 2: the model has no gesture 'psuh'. Did you mean 'push'?"),
        ("gestures:\n  push: {driev: 1}", "Did you mean 'drive'?"),
        ("gestures:\n  push: stpo", "Did you mean 'stop'?"),
        ("gestures:\n  push: stop\n  Push: arm", "line 3: 'push' is given twice"),
        ("gestures:\n  push: drive 0.5", "as a name and a value"),
        ("gestures:\n  push:", "the action is missing"),
        ("gestures:\n  push: {drive: 500}", "from -10 to 10 (metres)"),
        ("gestures:\n  push: {drive: .nan}", "bare number"),
        ("gestures:\n  push: {drive: nan}", "bare number"),
        ("gestures:\n  push: {drive: 50 cm}", "bare number"),
        ("gestures:\n  push: {turn: 1,080}", "decimals or thousands"),
        ("gestures:\n  push: {drive: 1, tool: on}", "write a list"),
        ("gestures:\n  push: {arc: 90}", "incomplete"),
        ("gestures:\n  push: [{cruise: ahead}, {turn: 9}]", "nothing can follow"),
        ("gestures:\n  push: [arm, {turn: 9}]", "cannot be part of a sequence"),
        ("gestures:\n  push: dock", "off by default"),
        ("gestures: {push: stop}\nfense: {ahead: 1}", "Did you mean 'fence'?"),
        ("gestures: {push: stop}\nfence: {color: black}", "needs a robot with a colour sensor"),
        ("gestures: {push: stop}\nlimits: {speed: 1}", "above max_speed"),
        ("gestures: {push: stop}\nprofiles: {racing: {max_speed: 1}}", "cannot raise a maximum"),
        ("gestures: {push: stop}\nprofiles: {a: {}, A: {tool: on}}", "'A' is given twice"),
        ('gestures: {"\\UFFFFFFFF": stop}', "not text"),
        ('gestures: {"\\ud800": stop}', "not text"),
        ("gestures: {push: {drive: 1}", "not valid YAML"),
        ("gestures: &a {push: *a}", "'push' is not an action"),
        pytest.param("gestures: " + "[" * 50_000, "nested more than", id="deep"),
        pytest.param("#" * 200_000, "larger than the limit", id="large"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it_and_the_cause(file, text, cause):
    file.write_text(text)
    with pytest.raises(InputError) as refusal:
        load_actions(file, ["push", "wave"], robot="create2")
    assert str(refusal.value).startswith(str(file))
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_damaged_file_loads_or_is_refused_but_never_crashes(file):
    chance, shipped, refused = random.Random(0), SHIPPED.read_bytes(), 0
    for _ in range(300):
        at = chance.randrange(len(shipped))
        junk = bytes(chance.choices(b"{}[]:,-&*!?|>'\"%\n 0\x00\xff", k=chance.randrange(4)))
        file.write_bytes(shipped[:at] + junk + shipped[at + chance.randrange(12) :])
        try:
            load_actions(file)
        except InputError:
            refused += 1
    assert 0 < refused < 300


def test_names_that_yaml_would_convert_stay_names_and_case_can_tell_gestures_apart(file):
    file.write_text("gestures: {no: stop, 010: arm, a: {drive: 1}}")
    assert set(load_actions(file, ["no", "010", "a", "A"]).gestures) == {"no", "010", "a"}


def test_the_shipped_file_fits_any_model_and_lets_each_sensor_arm_stop_and_back_away():
    assert set(load_actions(None, ["push", "moonwalk"]).gestures) == {"push"}
    for gestures in GESTURES.values():
        texts = {action.text for action in load_actions(None, gestures).gestures.values()}
        assert {"arm", "stop", "disarm", "drive 0.5 m", "drive -0.25 m"} <= texts


def test_taught_actions_override_and_can_be_taken_back(file):
    file.touch()
    names = ["push", "no", "left; right: é"]
    for name, action in zip(names, ("{turn: 45}", "stop", "faster"), strict=True):
        write_action(file, name, action)
    write_action(file, "forgotten", "arm")
    texts = [action.text for action in load_actions(None, names, file).gestures.values()]
    assert texts == ["turn 45 deg", "stop", "faster"]
    write_action(file, "push", None)
    assert load_actions(None, names, file).gestures["push"].text == "drive 0.5 m"


def test_every_ready_choice_survives_being_written(file):
    for label, action in CHOICES.items():
        write_action(file, label, action)
    gestures = load_actions(None, list(CHOICES), file).gestures
    assert [gestures[label].text for label in CHOICES] == list(map(check_action, CHOICES.values()))


@pytest.mark.parametrize("action", ["", "fly", "{drive: 99}", "dock", "stop\nlimits: {}", "[" * 2000])
def test_a_bad_taught_action_leaves_the_file_alone(file, action):
    write_action(file, "push", "stop")
    before = file.read_bytes()
    with pytest.raises(InputError):
        write_action(file, "push", action)
    assert file.read_bytes() == before
