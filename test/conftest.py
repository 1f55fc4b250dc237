import os

import pytest

from gesture_perception.camera.weights import FOLDER_VARIABLE, weights_folder
from gesture_perception.ros.dds import PEER_VARIABLES
from support.isolation import claim_domain, claim_priority

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(claim_domain())
for variable in PEER_VARIABLES:
    os.environ.pop(variable, None)
os.environ[FOLDER_VARIABLE] = str(weights_folder())  # the one thing that tests take from the user's cache


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """Keep tests out of the user's takes, certificates and settings."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("DATA", "CONFIG", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("ROS_LOG_DIR", str(home / "log"))


@pytest.fixture
def ros(tmp_path):
    """A probe node in a namespace of its own, and the node processes that the test starts there."""
    from support.ros import Ros

    with Ros(tmp_path) as bench:
        yield bench


def pytest_runtest_setup(item):
    if item.get_closest_marker("live") and "PYTEST_XDIST_WORKER" in os.environ:  # which needs no terminal
        claim_priority()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("GESTURE_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("GESTURE_NO_SKIPS is set, and tests were skipped")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
