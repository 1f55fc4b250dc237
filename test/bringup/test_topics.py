"""The running stack as other ROS programs see it."""

import signal

import numpy as np
import psutil
import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.duration import Duration
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from gesture_bringup.graph.description import CONFIG
from gesture_bringup.graph.supervisor import is_alive
from gesture_perception.files.recordings import write_recording
from gesture_perception.messages import rows_of, seconds_of
from gesture_perception.performer import Performer, synthetic_lessons
from gesture_perception.ros.node import LATCHED
from gesture_perception.ros.sensors import imu_message
from support.bags import EPOCH, messages_of, write_bag
from support.command import gesture_json, refusal
from support.ros import wait_until
from support.runs import Run, write_takes

pytestmark = pytest.mark.live
RVIZ_TYPES = {"MarkerArray": "visualization_msgs/msg/MarkerArray", "Odometry": "nav_msgs/msg/Odometry"}


def test_the_demo_shows_in_rviz_reports_its_health_and_keeps_to_its_namespace(ros, tmp_path):
    markers = ros.collect(MarkerArray, "markers")
    reports = ros.collect(DiagnosticArray, "/diagnostics")
    names = ros.collect(String, "gesture/name")
    neighbour = Run(
        ros, "--armed", "--nodes", "recognizer,pilot,bridge,monitor", namespace=f"{ros.namespace}/b"
    )
    neighbours_state = ros.collect(DiagnosticArray, "b/pilot/state")
    neighbour.wait_for(
        lambda: any(rows_of(m)[0][1]["armed"] == "true" for m in neighbours_state), "the neighbour"
    )
    run = Run(ros, "--picture", tmp_path / "path.png")

    def shown():
        return {m.ns: m for m in markers[-1].markers if m.action == Marker.ADD} if markers else {}

    run.wait_for(lambda: "path" in shown(), "the robot's path")
    assert {"bones", "joints", "hand_right_trail", "robot"} <= set(shown())
    assert shown()["armed"].text == "ARMED"
    run.wait_for(lambda: getattr(shown().get("gesture"), "text", "") == "push", "the gesture's marker")
    run.wait_for(lambda: names and names[-1].data == "push", "the gesture's name")

    manager = yaml.safe_load((CONFIG / "gesture.rviz").read_text())["Visualization Manager"]
    assert {marker.header.frame_id for marker in shown().values()} == {
        manager["Global Options"]["Fixed Frame"]
    }
    published = dict(ros.node.get_topic_names_and_types())
    for display in manager["Displays"][1:]:
        kind = RVIZ_TYPES[display["Class"].removeprefix("rviz_default_plugins/")]
        assert published[f"{ros.namespace}/{display['Topic']['Value']}"] == [kind]

    nodes = {
        f"{ros.namespace}/{name}"
        for name in ("player", "recognizer", "pilot", "bridge", "console", "monitor")
    }
    run.wait_for(lambda: nodes <= {s.name for r in list(reports) for s in r.status}, "every node's report")
    assert not ros.node.count_publishers(f"{ros.namespace}/cmd_vel")
    assert neighbour.gestures == []
    assert {rows_of(message)[0][1]["moving"] for message in list(neighbours_state)} == {"false"}
    assert "another run" in refusal("run", "--namespace", ros.namespace)

    run.process.send_signal(signal.SIGINT)
    assert run.finish().errors == []
    assert (tmp_path / "path.png").read_bytes().startswith(b"\x89PNG")


def test_a_looped_bag_gives_the_same_events_each_round_on_its_own_clock(ros, tmp_path):
    gestures = ["clap", "swipe_left", "draw_x"]
    bag = write_bag(tmp_path / "bag", messages_of(Performer(3).stream(gestures, "skeleton")[0]), "SQLITE3")
    clock = ros.collect(Clock, "clock")
    run = Run(ros, "--play", bag, "--rate", 100, "--loop", "--nodes", "player,recognizer,monitor")
    run.wait_for(lambda: len(run.events) >= 9, "three rounds")
    assert run.gestures[:9] == gestures * 3
    offline = [event["fired"] for event in gesture_json("replay", bag)]
    assert [event["fired"] for event in run.events[:9]] == pytest.approx(offline * 3, abs=0.04)
    run.wait_for(lambda: clock and clock[-1] != clock[0], "the clock to move")
    times = [seconds_of(message.clock) for message in list(clock)]
    assert times == sorted(times)
    assert EPOCH <= times[0] < times[-1] < EPOCH + 3600


def test_a_bag_recorded_at_a_high_rate_replays_alike(ros, tmp_path):
    gestures, bag = ["clap", "push", "swipe_left"], tmp_path / "bag"
    write_recording(played := tmp_path / "played.csv", Performer(3).stream(gestures, "skeleton")[0])
    run = Run(
        ros, "--play", played, "--rate", 20, "--record", bag, "--nodes", "player,recognizer,monitor,recorder"
    )
    assert run.finish().gestures == [event["gesture"] for event in gesture_json("replay", bag)] == gestures


def test_the_recorder_keeps_all_of_a_burst(ros, tmp_path):
    """An app may deliver a second or more of samples at once."""
    reports = ros.collect(DiagnosticArray, "/diagnostics")
    recorder = ros.start("gesture_bringup.ros.recorder", bag=tmp_path / "bag")
    phone, sample = ros.publisher(Imu, "phone/imu", 1000), np.array([0, 0, 9.8, 0, 0, 0])

    def reported():
        return sum(name == f"{ros.namespace}/recorder" for r in list(reports) for name, _ in rows_of(r))

    wait_until(lambda: reported() >= 2, "the recorder to have settled")
    for message in [imu_message(EPOCH + index / 400, sample) for index in range(1000)]:
        phone.publish(message)
    assert phone.wait_for_all_acked(Duration(seconds=30))
    recorder.terminate()
    assert recorder.wait(30) == 0
    assert gesture_json("info", tmp_path / "bag")[0]["samples"] == 1000


def test_a_misspelt_parameter_is_refused(ros, capfd):
    assert ros.start("gesture_hmm.ros.recognizer", sensitivty=0.6).wait(60) == 1
    assert (
        capfd.readouterr().err == "Error: recognizer has no parameter sensitivty. Did you mean sensitivity?\n"
    )


def test_a_recognizer_alone_is_remapped_hears_best_effort_and_reloads(ros, tmp_path):
    takes, reports = tmp_path / "takes", ros.collect(DiagnosticArray, "/diagnostics")
    names, vocabulary = (
        ros.collect(String, "gesture/name"),
        ros.collect(DiagnosticArray, "gesture/vocabulary", LATCHED),
    )
    recognizer = ros.start("gesture_hmm.ros.recognizer", "-r", "phone/imu:=wrist", takes=takes)
    ros.node.create_publisher(String, "skeleton", 1)

    def reported(words):
        mine = (s for r in list(reports) for s in r.status if s.name == f"{ros.namespace}/recognizer")
        return any(words in status.message for status in mine)

    wait_until(lambda: reported("sends std_msgs/msg/String"), "the wrong type to be reported")
    wait_until(lambda: reported("No sensor has been heard"), "the silence to be reported")
    wrist = ros.publisher(Imu, "wrist", qos_profile_sensor_data)
    sensing = ros.collect(DiagnosticArray, "gesture/sensing")
    track = Performer(0).stream(["square"], "phone")[0].tracks["phone"]

    def hear(t, values):
        wrist.publish(imu_message(t, values))
        return sensing and float(dict(rows_of(sensing[-1])).get("phone", {}).get("newest_t", 0)) >= EPOCH

    wait_until(lambda: hear(EPOCH + track.t[0], track.values[0]), "a first sample to be heard")
    ros.node.destroy_publisher(wrist)
    write_recording(played := tmp_path / "square.csv", Performer(0).stream(["square"], "phone")[0])
    player = ros.start(
        "gesture_bringup.ros.player", "-r", "phone/imu:=wrist", file=played, wait_for="recognizer"
    )
    assert player.wait(60) == 0
    assert [name.data for name in wait_until(lambda: names, "the gesture's name")] == ["square"]

    write_takes(takes, {"salute": synthetic_lessons("skeleton", ["draw_x"]).takes["draw_x"]})
    assert ros.call("reload").success
    wait_until(lambda: vocabulary and "salute" in dict(rows_of(vocabulary[-1])), "the new gesture")
    (takes / "salute/bad.csv").write_text("no recording")
    refused = ros.call("reload")
    assert (refused.success, "bad.csv" in refused.message) == (False, True)

    (learner,) = psutil.Process(recognizer.pid).children()
    recognizer.kill()
    wait_until(lambda: not is_alive(learner), "the learner to end with its node")
