"""Runs a node's callbacks.

rclpy's executors build two wait sets, two timers and a task for each message, which takes longer than any
of our callbacks; its experimental `EventsExecutor` crashes. This one keeps its wait set. In return, a
node's subscriptions, timers and services may be made and destroyed only on the thread that spins.
"""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, Final

from rclpy.exceptions import InvalidHandle
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.subscription import Subscription

MOST_WAITING: Final = 2000  # messages of one topic, after a nap


class Spinner:
    """A service that takes long may return a `concurrent.futures.Future` of its response."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._wait_set: Any = None
        self._additions: list[Callable[[], object]] = []
        self._work: dict[str, dict[int, tuple[Callable[[Any], None], Any]]] = {}  # by kind and address
        node.executor = self

    def add_node(self, _node: Node) -> bool:
        """This and `wake` are what a node asks of its executor."""
        return True

    def wake(self) -> None:
        """The node has made or destroyed something."""
        self._wait_set = None
        self._additions, self._work = [], {}

    def spin_once(self, timeout_s: float) -> bool:
        """Run the timers that are due, then one message a topic, in the order subscribed. False if none."""
        waiting = self._wait_set or self._gather()
        waiting.clear_entities()
        for add in self._additions:
            add()
        waiting.wait(round(timeout_s * 1e9))
        due = [work[ready] for kind, work in self._work.items() for ready in waiting.get_ready_entities(kind)]
        for run, entity in due:
            with suppress(InvalidHandle), entity.handle:  # an earlier callback may have destroyed it
                run(entity)
        return bool(due)

    def catch_up(self) -> None:
        """Run all that has come in, but return even in a flood."""
        for _ in range(MOST_WAITING):
            if not self.spin_once(0.0):
                return

    def _gather(self) -> Any:
        node = self._node
        kinds = {
            "timer": (_ring, list(node.timers)),
            "subscription": (_deliver, list(node.subscriptions)),
            "guard_condition": (_notify, list(node.guards)),
            "client": (_take_answer, list(node.clients)),
            "service": (_serve, list(node.services)),
        }
        sizes = (
            len(kinds[kind][1]) for kind in ("subscription", "guard_condition", "timer", "client", "service")
        )
        self._wait_set = rclpy_implementation.WaitSet(*sizes, 0, node.context.handle)
        for kind, (run, entities) in kinds.items():
            add = getattr(self._wait_set, f"add_{kind}")
            self._additions += [partial(add, entity.handle) for entity in entities]
            self._work[kind] = {entity.handle.pointer: (run, entity) for entity in entities}
        return self._wait_set


def _ring(timer: Any) -> None:
    if timer.handle.is_timer_ready():  # else it has been cancelled or reset
        timer.handle.call_timer()
        timer.callback()


def _deliver(subscription: Any) -> None:
    if taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
        wants_info = subscription._callback_type is Subscription.CallbackType.WithMessageInfo
        subscription.callback(*taken[: 1 + wants_info])


def _notify(guard: Any) -> None:
    guard.callback()


def _take_answer(client: Any) -> None:
    header, response = client.handle.take_response(client.srv_type.Response)
    if header is not None:
        with suppress(KeyError):  # the caller has given up
            client.get_pending_request(header.request_id.sequence_number).set_result(response)


def _serve(service: Any) -> None:
    request, header = service.handle.service_take_request(service.srv_type.Request)
    if header is None:
        return
    response = service.callback(request, service.srv_type.Response())
    if isinstance(response, Future):
        response.add_done_callback(lambda done: service.send_response(done.result(), header))
    else:
        service.send_response(response, header)
