"""`gesture record` against a running recognizer."""

import subprocess
import time

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool

from gesture_perception.files.folders import read_lessons
from gesture_perception.messages import rows_of
from gesture_perception.performer import Performer
from gesture_perception.ros.node import LATCHED
from gesture_perception.ros.sensors import buttons_message
from support.command import GESTURE, gesture, refusal
from support.ros import wait_until
from support.sensing import LiveSensor


@pytest.mark.live
def test_a_terminal_teaches_the_running_stack(ros, tmp_path):
    takes, performer = tmp_path / "takes", Performer(1)
    takes.mkdir()
    vocabulary = ros.collect(DiagnosticArray, "gesture/vocabulary", LATCHED)
    teaching = ros.collect(Bool, "teaching", LATCHED)
    ros.start("gesture_hmm.ros.recognizer", takes=takes)
    buttons = ros.publisher(Joy, "phone/buttons")

    def record(*arguments, cue="", perform=None, status=0):
        command = [*GESTURE, "record", *arguments, "--namespace", ros.namespace, "--countdown", "0"]
        process = ros.spawn(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        said = ""
        for line in process.stdout:
            said += line
            if perform and cue in line:
                perform()
        assert process.wait() == status, said
        return said

    def hold():
        time.sleep(0.2)
        buttons.publish(buttons_message(time.time(), hold=True, stop=False))
        phone.play(performer.take("swipe_up", "phone"))
        buttons.publish(buttons_message(time.time(), hold=False, stop=False))

    with LiveSensor(ros, "phone") as phone:
        wave = lambda: phone.play(performer.take("circle_clockwise", "phone"))  # noqa: E731
        said = record("round", "--task", "--seconds", "0.5", cue="Perform", perform=wave)
        assert f"Takes are in {takes}" in said
        assert (takes / "tasks.csv").read_text().split()[1] == "round,circle_clockwise"

        said = record("lift", "--button", "--count", "2", "--action", "{turn: 45}", cue="hold", perform=hold)
        assert "take 2" in said
        assert "Give 1 more take." in said
        assert "not in use" not in said
        assert "turn: 45" in (takes / "actions.yaml").read_text()
        wait_until(lambda: vocabulary and "lift" in dict(rows_of(vocabulary[-1])))
        wait_until(lambda: any(flag.data for flag in teaching), "word that a teacher is at work")

        record("--idle", "--seconds", "1")

        said = record("still", "--seconds", "0.8", status=1)
        assert said.count("still, 1 of 3") == 3
        assert not (takes / "still").exists()
    first = min((takes / "lift").iterdir())
    record("lift", "--delete", "1")
    lessons = read_lessons(takes)
    assert (first.exists(), len(lessons.takes["lift"]), len(lessons.idle)) == (False, 1, 1)


def test_a_bad_action_is_refused_before_anything_is_recorded():
    assert "fly" in refusal("record", "lift", "--action", "{fly: 3}")


def test_a_task_needs_a_name():
    assert gesture("record", "--task").returncode == 2
