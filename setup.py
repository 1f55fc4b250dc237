from pathlib import Path

from setuptools import find_packages, setup

NAME = "gesture_bringup"
NODES = {
    "player_node": "gesture_bringup.ros.player",
    "phone_node": "gesture_bringup.ros.phone",
    "console_node": "gesture_bringup.ros.console",
    "monitor_node": "gesture_bringup.ros.monitor",
    "recorder_node": "gesture_bringup.ros.recorder",
    "skeleton_node": "gesture_perception.ros.skeleton",
    "recognizer_node": "gesture_hmm.ros.recognizer",
    "pilot_node": "robot_bridge.ros.pilot",
    "bridge_node": "robot_bridge.ros.bridge",
}
EXTRAS = {
    "ros": ["ros-jazzy-rclpy[fastrtps]", "ros-jazzy-common-interfaces", "ros-jazzy-rosgraph-msgs"],
    "nxt": ["nxt-python>=3.5"],
    "camera": ["opencv-python-headless>=4.6", "ai-edge-litert>=1.2", "flatbuffers", "pip"],
}


def files_in(folder: str) -> list[str]:
    return sorted(str(path) for path in Path(folder).iterdir() if path.is_file())


setup(
    name=NAME,
    version="0.1.0",
    description="Command a ROS 2 robot by gesture",
    license="Apache-2.0",
    python_requires=">=3.10",
    package_dir={"": "src"},
    packages=find_packages("src"),
    package_data={"": ["py.typed", "config/*", "static/*", "*.model", "*.html", "*.xml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/config", files_in("config")),
        (f"share/{NAME}/launch", files_in("launch")),
    ],
    install_requires=[
        "aiohttp>=3.9",
        "click>=8.1",
        "cryptography>=41",
        "joblib>=1.3",
        "matplotlib>=3.6",
        "numpy>=1.26",
        "psutil>=5.9",
        "pyserial>=3.5",
        "pyyaml>=6",
        "qrcode>=7.4",
        "rosbags>=0.11.9,<0.12",
        "scipy>=1.11",
        "setproctitle>=1.3",
    ],
    extras_require={
        **EXTRAS,
        "all": [package for extra in EXTRAS.values() for package in extra],
        "test": [
            "pytest",
            "pytest-timeout",
            "pytest-xdist",
            "hypothesis",
            "dtaidistance",
            "hmmlearn",
            "scikit-learn",
            "playwright",
        ],
        "lint": ["ruff", "mypy", "import-linter>=2.18", "types-PyYAML", "types-pyserial", "types-psutil"],
    },
    entry_points={
        "console_scripts": [
            "gesture = gesture_bringup.cli:main",
            *(f"{executable} = {module}:main" for executable, module in NODES.items()),
        ]
    },
)
