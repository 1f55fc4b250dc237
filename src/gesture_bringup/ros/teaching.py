"""What any teacher needs of ROS: the `teaching` flag, the services, and the samples."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Final

from rcl_interfaces.srv import GetParameters
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from gesture_perception.errors import InputError
from gesture_perception.feed import Sample
from gesture_perception.messages import sample_of
from gesture_perception.recording import SENSORS, Sensor
from gesture_perception.ros.node import LATCHED, StackNode
from gesture_perception.ros.sensors import SENSOR_TOPICS, SensorInput
from gesture_perception.ros.spinner import MOST_WAITING

SERVERS: Final = {"arm": "pilot", "disarm": "pilot", "reload": "recognizer"}
FIND_S: Final = 2.0
ANSWER_S: Final = 30.0
_AGAIN_S: Final = 1.0


class TeachingNode(StackNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._teaching = self.create_publisher(Bool, "teaching", LATCHED)
        self._triggers: dict[str, Any] = {name: self.create_client(Trigger, name) for name in SERVERS}
        self._recognizer = self.create_client(GetParameters, "recognizer/get_parameters")

    def teach(self, teaching: bool) -> None:
        self._teaching.publish(Bool(data=teaching))

    def ask(self, service: str) -> None:
        client, server = self._triggers[service], SERVERS[service]
        answer = self._answer_of(client, Trigger.Request(), server, may_repeat=service == "disarm")
        if not answer.success:
            raise InputError(answer.message)

    def model_in_use(self) -> str:
        return self.recognizers("model", patience_s=0.0)

    def recognizers(self, parameter: str, patience_s: float) -> str:
        """The value of one of the recognizer's parameters, or "" if none is found in time."""
        if not self._recognizer.wait_for_service(patience_s):
            return ""
        request = GetParameters.Request(names=[parameter])
        answer = self._answer_of(self._recognizer, request, "recognizer", may_repeat=True)
        return "".join(value.string_value for value in answer.values)

    def _answer_of(self, client: Any, request: Any, server: str, *, may_repeat: bool) -> Any:
        """Call a service and wait, on any thread but the one that spins.

        A server drops its answer to a client that it has not yet discovered, so a request is repeated where
        that does no harm. A second `arm` could undo a disarming.
        """
        if not client.wait_for_service(FIND_S):
            raise InputError(f"The {server} is not running.")
        deadline = time.monotonic() + ANSWER_S
        while not self.finished and (now_s := time.monotonic()) < deadline:
            if answer := self._call(client, request, until_s=now_s + _AGAIN_S if may_repeat else deadline):
                return answer
        raise InputError(f"The {server} does not answer.")

    def _call(self, client: Any, request: Any, until_s: float) -> Any | None:
        future, answered = client.call_async(request), threading.Event()
        future.add_done_callback(lambda _: answered.set())
        while not (answered.wait(0.1) or future.done()):
            if self.finished or time.monotonic() > until_s:
                client.remove_pending_request(future)
                return None
        return future.result()

    def hear_samples(self, callback: Callable[[Sample, float], None]) -> list[SensorInput]:
        """`callback` gets each sample of each sensor, and when it arrived."""

        def heard(sensor: Sensor, message: Any) -> None:
            arrived_s = self.now_s()
            try:
                callback(sample_of(sensor, message, arrived_s), arrived_s)
            except InputError as error:
                self.get_logger().warning(str(error), once=True)

        return [
            SensorInput(self, *SENSOR_TOPICS[sensor], partial(heard, sensor), depth=MOST_WAITING)
            for sensor in SENSORS
        ]
