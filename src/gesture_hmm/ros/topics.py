"""What the recognizer publishes."""

from diagnostic_msgs.msg import DiagnosticArray
from std_msgs.msg import String

from gesture_hmm.live.records import event_record
from gesture_hmm.model import Model
from gesture_hmm.spotting import Event, Progress
from gesture_hmm.tasks import Belief
from gesture_perception.feed import Notice
from gesture_perception.ros.audience import Listeners
from gesture_perception.ros.keyed import Row, keyed
from gesture_perception.ros.node import LATCHED, StackNode

Rows = list[Row]


class RecognizerTopics:
    def __init__(self, node: StackNode) -> None:
        self._node = node
        self._name = node.create_publisher(String, "gesture/name", 10)
        self._task = node.create_publisher(String, "task/name", 10)
        self._events = node.create_publisher(DiagnosticArray, "gesture/events", 10)
        self._listeners = Listeners(node, self._events)
        self._progress = node.create_publisher(DiagnosticArray, "gesture/progress", 1)
        self._sensing = node.create_publisher(DiagnosticArray, "gesture/sensing", 10)
        self._belief = node.create_publisher(DiagnosticArray, "task/belief", 10)
        self._vocabulary = node.create_publisher(DiagnosticArray, "gesture/vocabulary", LATCHED)

    def event(self, event: Event, source: Notice) -> None:
        values = {"file": source.file, "shift_s": source.shift_s, **event_record(event)}
        self._events.publish(self._keyed([(event.gesture, values)]))
        self._name.publish(String(data=event.gesture))

    @property
    def progress_is_watched(self) -> bool:
        return self._progress.get_subscription_count() > 0

    def progress(self, progress: Progress | None) -> None:
        rows: Rows = []
        if progress:
            values = {"share": round(progress.share, 2), "confidence": round(progress.confidence, 2)}
            rows = [(progress.gesture, values)]
        self._progress.publish(self._keyed(rows))

    def sensing(self, sensors: Rows) -> None:
        self._sensing.publish(self._keyed([("recognizer", {"heard_by": self._listeners.names()}), *sensors]))

    def belief(self, belief: Belief) -> None:
        summary = {"task": belief.task, "next_gesture": belief.next_gesture, "none": round(belief.none, 4)}
        shares: Rows = [(task, {"share": round(share, 4)}) for task, share in belief.shares.items()]
        self._task.publish(String(data=belief.task or ""))
        self._belief.publish(self._keyed([("belief", summary), *shares]))

    def vocabulary(self, model: Model) -> None:
        rows: Rows = [
            (gesture, {"sensors": " ".join(sensors)}) for gesture, sensors in model.vocabulary.items()
        ]
        self._vocabulary.publish(self._keyed(rows))

    def _keyed(self, rows: Rows) -> DiagnosticArray:
        return keyed(self._node.stamp(), rows)
