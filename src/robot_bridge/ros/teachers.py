"""Whether anybody is teaching, from the latched `teaching` topic that each teacher publishes."""

from collections.abc import Callable

from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Bool

from gesture_perception.ros.node import StackNode

_EACH_TEACHERS_LAST = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Teachers:
    """Messages do not name their sender. So when one teacher stops or leaves, this subscribes afresh,
    and every teacher that is left repeats its last word."""

    def __init__(self, node: StackNode, on_change: Callable[[bool], None]) -> None:
        self._node, self._on_change = node, on_change
        self._subscription = self._subscribe()
        self._teaching = self._asking_again = self._confirmed = False
        self._publishers: set[bytes] = set()
        self._timer = node.every(0.5, self._review)
        self._timer.cancel()

    def _subscribe(self) -> object:
        return self._node.create_subscription(Bool, "teaching", self._on_message, _EACH_TEACHERS_LAST)

    def _on_message(self, message: Bool) -> None:
        if message.data:
            self._confirmed = True
            if not self._teaching:
                self._set(True)
        elif self._teaching and not self._asking_again:
            if len(self._publishers_now()) > 1:
                self._ask_again()
            else:
                self._set(False)

    def _review(self) -> None:
        if self._asking_again:
            self._asking_again = False
            if not self._confirmed:
                self._set(False)
        elif self._publishers - self._publishers_now():
            self._ask_again()
        else:
            self._publishers = self._publishers_now()

    def _ask_again(self) -> None:
        self._node.destroy_subscription(self._subscription)
        self._subscription = self._subscribe()
        self._asking_again, self._confirmed, self._publishers = True, False, self._publishers_now()
        self._timer.reset()

    def _set(self, teaching: bool) -> None:
        self._teaching, self._publishers = teaching, self._publishers_now()
        if teaching:
            self._timer.reset()
        else:
            self._timer.cancel()
        self._on_change(teaching)

    def _publishers_now(self) -> set[bytes]:
        found = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name("teaching"))
        return {bytes(publisher.endpoint_gid) for publisher in found}
