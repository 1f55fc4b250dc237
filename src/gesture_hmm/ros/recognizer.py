"""The recognizer node: both stages, from sensor topics to gestures and tasks."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from threading import Thread
from typing import Any, Final

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Joy
from std_srvs.srv import Trigger

from gesture_hmm.live.learner import Learner
from gesture_hmm.live.listener import Listener
from gesture_hmm.live.memory import recall_models
from gesture_hmm.live.models import Models
from gesture_hmm.model import Model
from gesture_hmm.ros.topics import RecognizerTopics, Rows
from gesture_hmm.spotting import Event, Progress
from gesture_hmm.spotting.judge import Judge
from gesture_hmm.tasks import TaskTracker
from gesture_perception.errors import InputError
from gesture_perception.feed import Item
from gesture_perception.messages import BUTTONS_TOPIC, SOURCES_TOPIC, buttons_of, notices_of, sample_of
from gesture_perception.recording import Sensor
from gesture_perception.ros.node import Health, StackNode, run_node
from gesture_perception.ros.sensors import NOTICES, SENSOR_TOPICS, SensorInput

HEARTBEAT_S: Final = 0.05


class RecognizerNode(StackNode):
    def __init__(self) -> None:
        super().__init__("recognizer")
        takes = self.setting("takes", "", "A gesture folder that refines the model; reload reads it again.")
        names = (
            self.setting("model", "builtin", "The gesture model: a file, or builtin."),
            self.setting("tasks", "builtin", "The task model: a file, or builtin."),
            takes,
        )
        sensitivity = self.setting("sensitivity", 0.5, "Higher finds sloppier gestures.", within=(0.0, 1.0))
        (self._model, tasks), keep = recall_models(*names)
        self._learner = Learner(names, partial(self.soon, self._use_judge))
        self._listener, self._tracker = Listener(self._model, sensitivity), TaskTracker(tasks)
        self._sim_time: bool = self.get_parameter("use_sim_time").value
        self._live: dict[Sensor, bool] = {}
        self._states: list[object] = []
        self._progress: Progress | None = None
        self._bad_message = ""
        self._event_count = 0

        self._out = RecognizerTopics(self)
        self._out.vocabulary(self._model)
        self._sensors = {
            sensor: SensorInput(self, kind, topic, partial(self._on_sample, sensor))
            for sensor, (kind, topic) in SENSOR_TOPICS.items()
        }
        self._buttons = SensorInput(self, Joy, BUTTONS_TOPIC, self._on_buttons)
        self.listen(DiagnosticArray, SOURCES_TOPIC, self._on_notices, NOTICES)
        self.create_service(Trigger, "reload", self._reload)
        self.every(HEARTBEAT_S, self._on_tick)
        self.every(1.0, self._check_live)
        Thread(target=self._prepare, args=(self._model, keep, bool(takes)), daemon=True).start()

    def health(self) -> Health:
        steady_s, channels = time.monotonic(), self._listener.channels
        states = {str(sensor): channel.sensing(steady_s) for sensor, channel in channels.items()}
        problems = [self._bad_message] if channels else [self._bad_message, "No sensor has been heard."]
        self._bad_message = ""
        for sensor in channels:
            topic = self.resolve_topic_name(SENSOR_TOPICS[sensor][1])
            if sensor not in self._model.sensors:
                problems.append(f"The model was not taught with the sensor on {topic}.")
            elif states[sensor] == "silent":
                problems.append(f"{topic} is silent or late.")
        counts = {
            "gestures": len(self._model.gestures),
            "events": self._event_count,
            "late_samples": self._listener.late_samples,
        }
        return Health(" ".join(filter(None, problems)), {**counts, **states})

    def close(self) -> None:
        self._learner.close()

    def _on_sample(self, sensor: Sensor, message: Any) -> None:
        self._hear(lambda: [sample_of(sensor, message, self.now_s())])
        self._listener.anticipate(sensor)

    def _on_buttons(self, message: Joy) -> None:
        self._hear(lambda: [buttons_of(message, self.now_s())])

    def _on_notices(self, message: DiagnosticArray) -> None:
        self._hear(lambda: notices_of(message))
        self._check_live()

    def _hear(self, decode: Callable[[], Iterable[Item]]) -> None:
        try:
            items = decode()
        except InputError as error:
            self._bad_message = f"Ignored: {error}."
            return
        steady_s = time.monotonic()
        for item in items:
            self._publish(self._listener.hear(item, self._pace_s(), steady_s), steady_s)

    def _on_tick(self) -> None:
        steady_s = time.monotonic()
        self._publish(self._listener.tick(steady_s), steady_s, heartbeat=True)
        if belief := self._tracker.tick(self._pace_s()):
            self._out.belief(belief)
        if self._out.progress_is_watched and (progress := self._listener.progress) != self._progress:
            self._progress = progress
            self._out.progress(progress)

    def _publish(self, events: list[Event], steady_s: float, *, heartbeat: bool = False) -> None:
        rows: Rows = []
        states: list[object] = []
        for sensor, channel in self._listener.channels.items():
            state = channel.sensing(steady_s)
            row = {"state": state, "live": self._live.get(sensor, False), "operator": channel.notice.operator}
            states.append(row)
            rows.append((sensor, {**row, "newest_t": channel.newest_t}))
        if heartbeat or states != self._states:
            self._states = states
            self._out.sensing(rows)
        for event in events:
            self._out.event(event, self._listener.channels[event.sensors[0]].notice)
            self._event_count += 1
            self.shortly(self._follow_task, event)

    def _follow_task(self, event: Event) -> None:
        self._out.belief(self._tracker.observe(event.gesture, event.confidence, self._pace_s()))

    def _check_live(self) -> None:
        """A bag replays a live source's notice too, so the node named there must be the only publisher."""
        for sensor, channel in self._listener.channels.items():
            publishers = [info.node_name for info in self._sensors[sensor].publishers()]
            self._live[sensor] = channel.notice.live and publishers == [channel.notice.node]

    def _pace_s(self) -> float:
        return self.now_s() if self._sim_time else time.monotonic()

    def _prepare(self, model: Model, keep: Callable[[], None], may_be_taught: bool) -> None:
        """Left to the first gesture, this would hold up the heartbeat, and the pilot would refuse it."""
        model.prepare()
        keep()
        if may_be_taught:
            self.soon(self._learner.start)

    def _reload(self, _request: Any, _response: Any) -> Future[Trigger.Response]:
        answer: Future[Trigger.Response] = Future()
        self._learner.learn(lambda learnt: self.soon(lambda: answer.set_result(self._use_learnt(learnt))))
        return answer

    def _use_learnt(self, learnt: Models | InputError) -> Trigger.Response:
        if isinstance(learnt, InputError):
            return Trigger.Response(message=f"{learnt} The model in use is unchanged.")
        self._tracker = TaskTracker(learnt[1])
        self._use(learnt[0])
        self._out.vocabulary(self._model)
        return Trigger.Response(success=True, message=f"{len(self._model.gestures)} gestures")

    def _use_judge(self, judge: Judge) -> None:
        self._use(replace(self._model, judge=judge))

    def _use(self, model: Model) -> None:
        self._model = model
        self._publish(self._listener.use(model), time.monotonic())


def main() -> None:
    run_node(RecognizerNode)


if __name__ == "__main__":
    main()
