"""How Fast DDS is to carry our messages. The two profiles beside this file differ from its defaults so:

- No shared memory. A node that first writes to another's port may sleep a third of a second in that port's
  health check, which halts a moving robot. So a `ros2` command, or RViz starting, could halt it.
- A receive buffer that holds a camera's frame, where the system allows one.
- More announcements. A new node often misses an older one's answer, and must wait for its next announcement.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Final

RANGE: Final = "ROS_AUTOMATIC_DISCOVERY_RANGE"
PEER_VARIABLES: Final = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER")
# In Jazzy, and after it.
_PROFILE_VARIABLES: Final = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_PROFILES_IN_THE_FOLDER: Final = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")


def dds_environment(given: Mapping[str, str], middleware: str) -> dict[str, str]:
    """The variables to set before ROS starts. A user's own profile or middleware is left to do its job."""
    reach = given.get(RANGE) or "LOCALHOST"
    has_own_profile = any(map(given.get, _PROFILE_VARIABLES)) or any(
        Path(name).exists() for name in _PROFILES_IN_THE_FOLDER
    )
    if has_own_profile or not middleware.startswith("rmw_fastrtps"):
        return {RANGE: reach}
    if reach == "LOCALHOST" and not any(map(given.get, PEER_VARIABLES)):
        # ROS adds shared memory to any profile under LOCALHOST, so this one keeps to the host by itself.
        return {RANGE: "SYSTEM_DEFAULT", **_profile("localhost.xml")}
    return {RANGE: reach, **(_profile("network.xml") if reach == "SUBNET" else {})}


def _profile(name: str) -> dict[str, str]:
    return dict.fromkeys(_PROFILE_VARIABLES, str(Path(__file__).with_name(name)))
