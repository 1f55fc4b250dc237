"""Runs a node's callbacks.

rclpy's executors build two wait sets, two timers and a task for each message, which takes longer than any
of our callbacks; its experimental `EventsExecutor` crashes. This one keeps its wait set. In return, a
node's subscriptions, timers and services may be made and destroyed only on the thread that spins.
"""

from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from rclpy.exceptions import InvalidHandle
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.subscription import Subscription


class Spinner:
    """A service that takes long may return a `concurrent.futures.Future` of its response."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._sizes: tuple[int, ...] = ()
        self._wait_set: Any = None

    def spin_once(self, timeout_s: float) -> None:
        """Wait for work. Run the timers that are due, then one message a topic, in the order subscribed."""
        node = self._node
        subscriptions, guards, timers, clients, services = kinds = [
            list(kind) for kind in (node.subscriptions, node.guards, node.timers, node.clients, node.services)
        ]
        if (sizes := tuple(map(len, kinds))) != self._sizes:
            self._sizes = sizes
            self._wait_set = rclpy_implementation.WaitSet(*sizes, 0, node.context.handle)
        waiting = self._wait_set
        work = (
            ("timer", timers, waiting.add_timer, _ring),
            ("subscription", subscriptions, waiting.add_subscription, _deliver),
            ("guard_condition", guards, waiting.add_guard_condition, _notify),
            ("client", clients, waiting.add_client, _take_answer),
            ("service", services, waiting.add_service, _serve),
        )
        waiting.clear_entities()
        for _, entities, add, _ in work:
            for entity in entities:
                add(entity.handle)
        waiting.wait(round(timeout_s * 1e9))
        due = [
            (run, entity)
            for kind, entities, _, run in work
            if (ready := waiting.get_ready_entities(kind))
            for entity in entities
            if entity.handle.pointer in ready
        ]
        for run, entity in due:
            # An earlier callback may have destroyed it.
            with suppress(InvalidHandle), entity.handle:
                run(entity)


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
