"""Real nodes in real processes, and a probe that talks to them."""

import contextlib
import os
import secrets
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest.mock import patch

import rclpy
import yaml
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

PROFILE = Path(__file__).with_name("probe.xml")
ASK_AGAIN_S = 3.0


def wait_until(condition, what="the condition", seconds=30.0):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


class Ros:
    def __init__(self, folder):
        self.namespace = f"/test_{secrets.token_hex(4)}"
        self._folder, self._processes, self._done = folder, [], threading.Event()
        self._context, self._clients = rclpy.Context(), {}
        with patch.dict(os.environ, FASTRTPS_DEFAULT_PROFILES_FILE=str(PROFILE)):  # not for the nodes
            rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
            self.node = rclpy.create_node("probe", namespace=self.namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._spinner = threading.Thread(target=self._spin, daemon=True)
        self._spinner.start()

    def start(self, module, *ros_arguments, **parameters):
        """Start a node's module in this namespace."""
        file = self._folder / f"parameters_{len(self._processes)}.yaml"
        plain = {key: os.fspath(v) if isinstance(v, os.PathLike) else v for key, v in parameters.items()}
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": {"use_sim_time": False, **plain}}}))
        arguments = ["--ros-args", "-r", f"__ns:={self.namespace}", "--params-file", file, *ros_arguments]
        return self.spawn([sys.executable, "-m", module, *arguments])

    def spawn(self, command, **options):
        """Start a process that, with its process group, ends with the test."""
        self._processes.append(subprocess.Popen(list(map(str, command)), start_new_session=True, **options))
        return self._processes[-1]

    def collect(self, kind, topic, qos=100):
        """A list that grows with each message on the topic."""
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def publisher(self, kind, topic, qos=100):
        """A publisher that somebody is listening to."""
        publisher = self.node.create_publisher(kind, topic, qos)
        wait_until(publisher.get_subscription_count, f"a listener on {topic}")
        return publisher

    def call(self, service, kind=Trigger, **fields):
        """Asks again after a while, since a server drops its answer to a client that it has not yet found."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        client = self._clients[service]
        wait_until(client.service_is_ready, f"the {service} service")
        futures, began = [], time.monotonic()

        def answer():
            if time.monotonic() - began >= ASK_AGAIN_S * len(futures):
                futures.append(client.call_async(kind.Request(**fields)))
            return next((future.result() for future in futures if future.done()), None)

        return wait_until(answer, f"the answer of {service}")

    def _spin(self):
        while not self._done.is_set():
            self._executor.spin_once(timeout_sec=0.05)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.send_signal(signal.SIGCONT)
            process.terminate()
        for process in self._processes:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._done.set()
        self._spinner.join()
        self.node.destroy_node()
        rclpy.shutdown(context=self._context)
