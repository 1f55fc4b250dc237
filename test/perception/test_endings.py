import subprocess
import sys

# Python puts back the default handlers before it drops the module's objects.
INTERRUPTED_WHILE_EXITING = """
import signal
from gesture_perception.endings import catch_endings

class Last:
    def __del__(self, interrupt=signal.raise_signal, number=signal.SIGINT):
        interrupt(number)
        print("ended in order")

catch_endings()
last = Last()
"""


def test_a_repeated_ctrl_c_does_not_kill_a_process_that_is_exiting():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_WHILE_EXITING], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "ended in order\n")
