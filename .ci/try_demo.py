"""Run the demo of an installed `gesture` until it has served its console and driven the robot."""

import re
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

signal.alarm(120)
with subprocess.Popen([sys.argv[1], "run"], stdout=subprocess.PIPE, text=True) as run:
    missing = {"console", "drive"}
    try:
        for line in run.stdout:
            print(line, end="")
            if address := re.search(r"http://(127\.0\.0\.1|localhost):\S+", line):
                with build_opener(ProxyHandler({})).open(address[0], timeout=30) as page:
                    missing -= {"console"} if b"<html" in page.read() else set()
            if (place := re.search(r"robot +at x (\S+) m", line)) and float(place[1]) > 0.1:
                missing -= {"drive"}
            if not missing:
                break
    finally:
        run.send_signal(signal.SIGINT)
    run.communicate()
if missing or run.returncode:
    sys.exit(f"the demo failed: status {run.returncode}, missing {missing or 'nothing'}")
