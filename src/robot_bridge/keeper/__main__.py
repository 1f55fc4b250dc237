"""Started by a bridge node, which passes its pipes as arguments and the job on standard input."""

import os
import pickle
import sys

from robot_bridge.keeper.pipes import Pipes
from robot_bridge.keeper.process import keep

# In a group of its own, it outlives a kill or a Ctrl-Z of the node's group. And if the node dies
# while it is frozen, the kernel wakes it, as it does every orphaned group.
os.setpgrp()
keep(pickle.load(sys.stdin.buffer), Pipes(int(sys.argv[1]), int(sys.argv[2])))
